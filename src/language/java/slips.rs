//! Beginners' mistakes that javac lets pass.

use crate::language::syntax::{Parsed, Slip, compares_a_literal, empty_body, line};
use crate::results::Bug;
use std::collections::HashMap;
use tree_sitter::Node;

pub fn slips(parsed: &Parsed) -> Vec<Slip> {
    let mut slips = Vec::new();
    // By each name, the type with which it was last declared.
    let mut types: HashMap<&str, &str> = HashMap::new();

    for node in parsed.nodes() {
        if let Some((name, of_type)) = declared(parsed, node) {
            types.insert(name, of_type);
        }
        slips.extend(empty_body(parsed, node));

        let line = line(node);
        if compares_a_literal(parsed, node).is_some() || compares_strings(parsed, node, &types) {
            let bug = Bug::ComparesStrings {
                with: "equals".into(),
            };
            slips.push(Slip { bug, line });
        } else if assigns_in_condition(node) {
            let bug = Bug::AssignsInCondition;
            slips.push(Slip { bug, line });
        }
    }
    slips
}

fn declared<'a>(parsed: &'a Parsed, node: Node) -> Option<(&'a str, &'a str)> {
    let typed = match node.kind() {
        "formal_parameter" | "enhanced_for_statement" => node,
        "variable_declarator" => node.parent()?,
        _ => return None,
    };
    Some((parsed.field(node, "name")?, parsed.field(typed, "type")?))
}

fn compares_strings(parsed: &Parsed, node: Node, types: &HashMap<&str, &str>) -> bool {
    let is_test = matches!(parsed.field(node, "operator"), Some("==" | "!="));
    let mut sides = ["left", "right"].into_iter();
    is_test
        && sides.all(|side| {
            let side = node.child_by_field_name(side);
            side.is_some_and(|it| is_string(parsed, it, types))
        })
}

fn is_string(parsed: &Parsed, node: Node, types: &HashMap<&str, &str>) -> bool {
    const MAKE_STRINGS: [&str; 5] = [
        "substring",
        "toLowerCase",
        "toUpperCase",
        "trim",
        "toString",
    ];
    let is_of_type =
        |name: Option<&str>, wanted| name.and_then(|it| types.get(it)) == Some(&wanted);
    match node.kind() {
        "identifier" => is_of_type(Some(parsed.text_of(node)), "String"),
        "array_access" => is_of_type(parsed.field(node, "array"), "String[]"),
        "method_invocation" => MAKE_STRINGS.contains(&parsed.field(node, "name").unwrap_or("")),
        _ => false,
    }
}

fn assigns_in_condition(node: Node) -> bool {
    let condition = node.child_by_field_name("condition");
    let inner = condition.and_then(|it| it.named_child(0));
    let assignment = inner.filter(|it| it.kind() == "assignment_expression");
    let value = assignment.and_then(|it| it.child_by_field_name("right"));
    value.is_some_and(|it| matches!(it.kind(), "true" | "false"))
}

#[cfg(test)]
mod tests {
    use super::super::grammar::JavaGrammar;
    use super::*;
    use crate::language::syntax::Grammar;

    #[test]
    fn a_slip_is_told_from_code_that_looks_like_it() {
        for (code, count) in [
            ("if (word == \"yes\") n++;", 1),
            ("if (words[n] != word.trim()) n++;", 1),
            ("if (word == null || n == words.length) n++;", 0),
            ("if (done = true) n++;", 1),
            ("if (n > 0); { n--; }", 1),
            ("while (n-- > 0);\nreturn;", 0),
        ] {
            let text = format!("class A {{ void f(String word, String[] words) {{\n{code} }} }}");
            let parsed = JavaGrammar.parse(text).unwrap();
            assert_eq!(slips(&parsed).len(), count, "{code}");
        }
    }
}
