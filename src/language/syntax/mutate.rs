//! Small changes to a source file, found in its syntax tree: the slips that a student might make.

use super::grammar::Grammar;
use super::parsed::{Parsed, children, line};
use tree_sitter::Node;

/// Each operator, and those that are put in its place.
const SWAPS: [(&str, &[&str]); 18] = [
    ("<", &["<=", ">"]),
    ("<=", &["<", ">"]),
    (">", &[">=", "<"]),
    (">=", &[">", "<"]),
    ("==", &["!="]),
    ("!=", &["=="]),
    ("&&", &["||"]),
    ("||", &["&&"]),
    ("and", &["or"]),
    ("or", &["and"]),
    ("+", &["-"]),
    ("-", &["+"]),
    ("*", &["+"]),
    ("/", &["%"]),
    ("+=", &["-="]),
    ("-=", &["+="]),
    ("..", &["..="]),
    ("..=", &[".."]),
];

const OPERATIONS: [&str; 8] = [
    "binary_expression",
    "comparison_operator",
    "boolean_operator",
    "binary_operator",
    "range_expression",
    "assignment_expression",
    "compound_assignment_expr",
    "augmented_assignment",
];

const NUMBERS: [&str; 4] = [
    "number_literal",
    "integer_literal",
    "integer",
    "decimal_integer_literal",
];

const STATEMENTS: [&str; 5] = [
    "expression_statement",
    "break_statement",
    "continue_statement",
    "delete_statement",
    "raise_statement",
];

/// One changed file.
pub struct Mutation {
    pub line: u32,
    /// The lines that it touches, each less its indentation and all joined by spaces.
    pub was: String,
    /// The same lines after the change.
    pub now: String,
    pub text: String,
}

/// A node, and what to put in its place.
struct Change<'a> {
    node: Node<'a>,
    with: String,
}

pub fn mutations(grammar: &dyn Grammar, text: String) -> Vec<Mutation> {
    let Some(parsed) = grammar.parse(text) else {
        return Vec::new();
    };

    let mut changes = Vec::new();
    for node in parsed.nodes() {
        changes.extend(swapped_operators(node));
        changes.extend(negated_condition(grammar, &parsed, node));
        changes.extend(other_constants(&parsed, node));
        changes.extend(dropped_statement(grammar, &parsed, node));
    }
    changes
        .iter()
        .map(|change| apply(&parsed.text, change))
        .collect()
}

fn apply(text: &str, Change { node, with }: &Change) -> Mutation {
    let (before, after) = (&text[..node.start_byte()], &text[node.end_byte()..]);
    let start_of_line = before.rsplit('\n').next().unwrap_or_default();
    let rest_of_line = after.split('\n').next().unwrap_or_default();

    Mutation {
        line: line(*node),
        was: on_one_line(&[start_of_line, &text[node.byte_range()], rest_of_line].concat()),
        now: on_one_line(&[start_of_line, with, rest_of_line].concat()),
        text: [before, with, after].concat(),
    }
}

fn on_one_line(lines: &str) -> String {
    lines.lines().map(str::trim).collect::<Vec<_>>().join(" ")
}

fn swapped_operators(operation: Node) -> Vec<Change> {
    let mut changes = Vec::new();
    if !OPERATIONS.contains(&operation.kind()) {
        return changes;
    }

    for node in children(operation) {
        if !node.is_named()
            && let Some((_, others)) = SWAPS.iter().find(|(operator, _)| *operator == node.kind())
        {
            changes.extend(others.iter().map(|other| Change {
                node,
                with: other.to_string(),
            }));
        }
    }
    changes
}

fn negated_condition<'a>(
    grammar: &dyn Grammar,
    parsed: &Parsed,
    branch: Node<'a>,
) -> Option<Change<'a>> {
    let is_branch = ["if_", "while_", "do_", "elif_", "conditional_", "ternary_"]
        .iter()
        .any(|start| branch.kind().starts_with(start));
    let condition = branch.child_by_field_name("condition")?;
    // A pattern, as in `if let`, has no opposite.
    if !is_branch || condition.kind().starts_with("let_") {
        return None;
    }
    Some(Change {
        node: condition,
        with: grammar.negated(branch, parsed.text_of(condition)),
    })
}

fn other_constants<'a>(parsed: &Parsed, node: Node<'a>) -> Vec<Change<'a>> {
    let text = parsed.text_of(node);
    let mut others = Vec::new();

    if NUMBERS.contains(&node.kind())
        && let Ok(number) = text.parse::<i64>()
    {
        others.extend(number.checked_add(1).map(|next| next.to_string()));
        if number != 0 {
            others.push(number.saturating_sub(1).to_string());
        }
    } else if matches!(node.kind(), "true" | "false") {
        others.extend(opposite(text).map(String::from));
    }
    others
        .into_iter()
        .map(|with| Change { node, with })
        .collect()
}

fn opposite(truth: &str) -> Option<&'static str> {
    match truth {
        "true" => Some("false"),
        "false" => Some("true"),
        "True" => Some("False"),
        "False" => Some("True"),
        _ => None,
    }
}

fn dropped_statement<'a>(
    grammar: &dyn Grammar,
    parsed: &Parsed,
    node: Node<'a>,
) -> Option<Change<'a>> {
    let is_docstring = node
        .named_child(0)
        .is_some_and(|child| child.kind() == "string");
    if !STATEMENTS.contains(&node.kind()) || is_docstring {
        return None;
    }
    Some(Change {
        node,
        with: grammar.blank_for(parsed.text_of(node))?.into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Language;

    #[test]
    fn each_language_gets_each_kind_of_change_and_comments_get_none() {
        let c = "// a < b\nvoid f(int a) { if (a < 2) g(\"1 < 2\"); }";
        let rust = "// a < b\nfn f(a: u8) { if a < 2 { g(\"1 < 2\"); } }";
        let java = "// a < b\nclass A { void f(int a) { if (a < 2) g(\"1 < 2\"); } }";
        let cases = [
            ("c", c, "(!(a < 2))", ") ; }"),
            ("cpp", c, "(!(a < 2))", ") ; }"),
            ("java", java, "(!(a < 2))", ") ; }"),
            ("rust", rust, "!(a < 2)", "{ ; }"),
            (
                "python",
                "# a < b\nif a < 2: g('1 < 2')",
                "not (a < 2)",
                ": pass",
            ),
        ];

        for (language, text, negated, dropped) in cases {
            let grammar = Language::named(language).grammar().unwrap();
            let made: Vec<String> = mutations(grammar, text.into())
                .into_iter()
                .map(|mutation| mutation.now)
                .collect();
            assert_eq!(made.len(), 6, "{made:?}");
            for wanted in ["a <= 2", "a > 2", "a < 3", "a < 1", negated, dropped] {
                assert!(
                    made.iter().any(|line| line.contains(wanted)),
                    "{language} lacks {wanted}: {made:?}"
                );
            }
        }
    }
}
