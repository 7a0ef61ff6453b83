//! Gathers all that is suspect in one file.

use super::variables::{Shape, Variable, call_of, variables};
use super::{formats, input, unset};
use crate::language::syntax::{
    MainFunction, Parsed, Slip, Suspects, compares_a_literal, empty_body, line,
};
use crate::results::Bug;
use crate::support::text::clip;
use std::collections::HashMap;
use tree_sitter::Node;

pub fn of(parsed: &Parsed, is_cpp: bool) -> Suspects {
    let mut found = Suspects {
        unterminated: input::unterminated(parsed),
        ..Suspects::default()
    };
    let mut known = HashMap::new();

    for node in parsed.nodes() {
        known.extend(variables(parsed, node).into_iter().map(|it| (it.name, it)));
        if node.kind() == "function_definition" {
            found.unset.extend(unset::uses_in(parsed, node, is_cpp));
            found.main = found.main.or_else(|| main_function(parsed, node, is_cpp));
        }

        found.line_loops.extend(input::line_loop(parsed, node));
        let slips = [
            empty_body(parsed, node),
            assigns_in_condition(parsed, node),
            formats::misfit(parsed, node, &known),
            input::asks_too_soon(parsed, node),
            compares_strings(parsed, node, &known, is_cpp),
        ];
        found.slips.extend(slips.into_iter().flatten());
    }
    found
}

/// As in `if (n = 0)`. Brackets of its own, or a call on its right, show that it is meant.
fn assigns_in_condition(parsed: &Parsed, node: Node) -> Option<Slip> {
    if !matches!(
        node.kind(),
        "if_statement" | "while_statement" | "do_statement"
    ) {
        return None;
    }
    let condition = node.child_by_field_name("condition")?.named_child(0)?;
    if parsed.field(condition, "operator") != Some("=") {
        return None;
    }
    let value = condition.child_by_field_name("right")?;

    let first = parsed
        .walk(value, |_| false)
        .find(|it| it.child_count() == 0)?;
    let mut kinds = parsed.walk(value, |_| false).map(|it| it.kind());
    let is_meant = match (first.kind(), node.kind()) {
        ("number_literal" | "'", _) => false,
        (_, "if_statement") => kinds.any(|it| it == "call_expression"),
        _ => value.kind() != "identifier",
    };
    (!is_meant).then_some(Slip {
        bug: Bug::AssignsInCondition,
        line: line(condition),
    })
}

fn compares_strings(
    parsed: &Parsed,
    node: Node,
    known: &HashMap<&str, Variable>,
    is_cpp: bool,
) -> Option<Slip> {
    let other = compares_a_literal(parsed, node)?;
    let variable = known.get(parsed.text_of(other));
    let is_plain_string = variable.is_some_and(|it| it.base == "char" && it.shape != Shape::Plain);
    let is_letter = variable.is_some_and(|it| it.shape == Shape::Plain)
        || other.kind() == "subscript_expression";

    let with = "strcmp".into();
    (is_plain_string || !(is_cpp || is_letter)).then_some(Slip {
        bug: Bug::ComparesStrings { with },
        line: line(node),
    })
}

fn main_function(parsed: &Parsed, function: Node, is_cpp: bool) -> Option<MainFunction> {
    let declarator = function.child_by_field_name("declarator")?;
    if parsed.field(declarator, "declarator") != Some("main") {
        return None;
    }
    let body = function.child_by_field_name("body")?;

    let mut returns = Vec::new();
    for node in parsed.walk(body, |it| it.kind() == "lambda_expression") {
        if let ("return_statement", Some(value)) = (node.kind(), node.named_child(0)) {
            let value = parsed.text_of(value).trim_matches(['(', ')', ' ']);
            returns.push((clip(value, 40), line(node)));
        }
    }

    let mut statements = Vec::from_iter(body.named_children(&mut body.walk()));
    statements.retain(|it| !it.is_extra());
    let ends_with_return = statements
        .last()
        .is_some_and(|it| it.kind() == "return_statement");
    let mut calls = parsed.nodes().filter_map(|it| call_of(parsed, it));
    Some(MainFunction {
        line: line(declarator),
        is_void: parsed.field(function, "type") == Some("void"),
        open_end: (!is_cpp && !ends_with_return).then_some(body.end_position().row as u32 + 1),
        returns,
        may_exit: calls.any(|(name, arguments)| {
            name == "exit" && arguments.iter().any(|it| parsed.text_of(*it) != "0")
        }),
    })
}

#[cfg(test)]
mod tests {
    use super::super::super::grammar::CGrammar;
    use super::*;
    use crate::language::syntax::Grammar;

    fn suspects(source: &str) -> Suspects {
        CGrammar::C.suspects(&CGrammar::C.parse(source.into()).unwrap())
    }

    #[test]
    fn a_slip_is_told_from_code_that_looks_like_it() {
        for (code, words) in [
            ("if (n = 3) n++;", "a condition has `=`"),
            ("if (n = 1 || g(x)) n++;", "a condition has `=`"),
            (
                "for (;;) { if (feof(f)) break; n = getc(f); x++; }",
                "before it reads",
            ),
            ("if ((n = 3)) n++; while (n = getchar()) ;", ""),
            ("for (n = 0; n < 3; n++); { x++; }", "body of the `for`"),
            ("if (n);\n  x++;", "body of the `if`"),
            ("while (getchar() != 7);\n  x++;", ""),
            ("for (n = 0; s[n]; n++);\nx++;", ""),
            ("scanf(\"%d\", n);", "`n` without `&`"),
            ("scanf(\"%*d %d\", a[n]);", "`a[n]` without `&`"),
            ("scanf(\"%s %d %lf %s\", s, a, &x, rows[n]);", ""),
            ("scanf(\"%f\", &x);", "`%f` does not fit `x`"),
            ("printf(\"%% %*d\", n, x);", "`%*d` does not fit `x`"),
            ("printf(\"%.2f %d %s\", x, s[n], rows[n]);", ""),
            ("if (s == \"end\") n++;", "compares where strings are"),
            (
                "while (!feof(stdin)) { scanf(\"%d\", &n); x += n; }",
                "before it reads",
            ),
            ("while (!feof(stdin)) { x += n; scanf(\"%d\", &n); }", ""),
        ] {
            let head = "void f(int n, double x) { int a[3]; char s[9], rows[2][9];";
            let slips = suspects(&format!("{head}\n{code}\n}}")).slips;
            let said = String::from_iter(slips.iter().map(|it| it.bug.to_string()));
            assert!(
                said.contains(words) && said.is_empty() == words.is_empty(),
                "{code}: {said}"
            );
        }
    }

    #[test]
    fn an_exit_code_is_explained_only_where_one_cause_is_left() {
        for (source, words) in [
            ("void main() { }", "`void`"),
            ("int main() { if (n) return 2; }", "without `return`"),
            ("int main() { if (n) return 2; return (3); }", "returns `3`"),
            ("int main() { return total; }", "returns `total`"),
            ("int main() { if (n) return 3; return 3; }", ""),
            ("void f() { exit(3); } int main() { f(); }", ""),
        ] {
            let cause = suspects(source).main.unwrap().cause_of_exit(3);
            let said = cause.map(|it| it.bug.to_string()).unwrap_or_default();
            assert!(
                said.contains(words) && said.is_empty() == words.is_empty(),
                "{source}"
            );
        }
    }

    #[test]
    fn a_loop_and_a_string_are_suspect_unless_they_are_ended() {
        let reading = |test: &str, end: &str| {
            suspects(&format!(
                "int main() {{ char s[9]; int c, n = 0;\n\
                 while ((c = getchar()) != '\\n' {test}) s[n++] = c; {end}\nputs(s); }}"
            ))
        };
        let (open, ended) = (reading("", ""), reading("&& c != EOF", "s[n] = 0;"));
        assert_eq!((open.line_loops, open.unterminated[0].line), (vec![2], 3));
        assert_eq!((ended.line_loops, ended.unterminated), (vec![], vec![]));
    }
}
