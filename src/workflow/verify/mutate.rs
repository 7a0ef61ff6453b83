//! Small changes to a source file, found in its syntax tree: the slips that a student might make.

use crate::language::syntax::{Parsed, children, line};
use std::ops::Range;
use tree_sitter::Node;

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

#[rustfmt::skip]
const HAS_OPERATOR: [&str; 8] = [
    "binary_expression", "comparison_operator", "boolean_operator", "binary_operator", "range_expression",
    "assignment_expression", "compound_assignment_expr", "augmented_assignment",
];

/// One changed file.
pub struct Mutation {
    pub line: u32,
    /// The lines that it touches, before and after, each less its indentation and all joined by spaces.
    pub was: String,
    pub now: String,
    pub text: String,
}

pub fn mutations(language: &str, text: String) -> Vec<Mutation> {
    let Some(parsed) = Parsed::new(language, text) else {
        return Vec::new();
    };
    let apply = |(node, with): (Node, String)| {
        let (text, Range { start, end }) = (&parsed.text, node.byte_range());
        let (from, to) = (
            text[..start].rfind('\n').map_or(0, |at| at + 1),
            text[end..].find('\n').map_or(text.len(), |at| end + at),
        );
        let tidy = |lines: &str| lines.lines().map(str::trim).collect::<Vec<_>>().join(" ");
        let now = tidy(&format!("{}{with}{}", &text[from..start], &text[end..to]));
        Mutation {
            line: line(node),
            was: tidy(&text[from..to]),
            now,
            text: format!("{}{with}{}", &text[..start], &text[end..]),
        }
    };
    parsed
        .nodes()
        .flat_map(|node| changes(language, &parsed, node))
        .map(apply)
        .collect()
}

/// Nodes at or just below `node`, each with what to put in its place.
fn changes<'a>(language: &str, parsed: &Parsed, node: Node<'a>) -> Vec<(Node<'a>, String)> {
    let (kind, text, is_python) = (node.kind(), parsed.of(node), language == "python");
    let mut changes = Vec::new();
    for operator in children(node)
        .into_iter()
        .filter(|child| HAS_OPERATOR.contains(&kind) && !child.is_named())
    {
        let others = SWAPS
            .iter()
            .filter(|(own, _)| *own == operator.kind())
            .flat_map(|(_, others)| others.iter());
        changes.extend(others.map(|other| (operator, other.to_string())));
    }
    let is_branch = ["if_", "while_", "do_", "elif_", "conditional_"]
        .iter()
        .any(|start| kind.starts_with(start));
    if let Some(condition) = node
        .child_by_field_name("condition")
        .filter(|condition| is_branch && !condition.kind().starts_with("let_"))
    {
        let old = parsed.of(condition);
        let in_brackets =
            matches!(language, "c" | "cpp" | "java") && kind != "conditional_expression";
        changes.push((
            condition,
            if is_python {
                format!("not ({old})")
            } else if in_brackets {
                format!("(!{old})")
            } else {
                format!("!({old})")
            },
        ));
    }
    let truths = [
        ("true", "false"),
        ("false", "true"),
        ("True", "False"),
        ("False", "True"),
    ];
    match kind {
        "number_literal" | "integer_literal" | "integer" | "decimal_integer_literal" => {
            let near = text.parse::<i64>().into_iter().flat_map(|number| {
                [
                    number.checked_add(1),
                    (number != 0).then(|| number.saturating_sub(1)),
                ]
            });
            changes.extend(near.flatten().map(|number| (node, number.to_string())));
        }
        "true" | "false" => changes.extend(
            truths
                .iter()
                .filter(|(own, _)| *own == text)
                .map(|(_, other)| (node, other.to_string())),
        ),
        "expression_statement"
        | "break_statement"
        | "continue_statement"
        | "delete_statement"
        | "raise_statement" => {
            let is_docstring = node
                .named_child(0)
                .is_some_and(|child| child.kind() == "string");
            if !is_docstring && text != ";" && (is_python || text.ends_with(';')) {
                changes.push((node, if is_python { "pass" } else { ";" }.into()));
            }
        }
        _ => {}
    }
    changes
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_language_gets_each_kind_of_change_and_comments_get_none() {
        let c = "// a < b\nvoid f(int a) { if (a < 2) g(\"1 < 2\"); }";
        let cases = [
            ("c", c, "(!(a < 2))", ") ; }"),
            ("cpp", c, "(!(a < 2))", ") ; }"),
            (
                "rust",
                "// a < b\nfn f(a: u8) { if a < 2 { g(\"1 < 2\"); } }",
                "!(a < 2)",
                "{ ; }",
            ),
            (
                "python",
                "# a < b\nif a < 2: g('1 < 2')",
                "not (a < 2)",
                ": pass",
            ),
        ];
        for (language, text, negated, dropped) in cases {
            let made: Vec<String> = super::mutations(language, text.into())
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
