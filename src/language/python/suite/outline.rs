//! The functions, classes and constants of a Python test file.

use crate::language::framework::{Definition, comments_before, end_with_comment};
use crate::language::python::grammar::PythonGrammar;
use crate::language::syntax::{Grammar, Parsed, children};
use regex::Regex;
use std::sync::LazyLock;
use tree_sitter::Node;

/// Names that a framework looks for.
static HOOK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)^(?:__|(?:async)?(?:set_?up|tear_?down)|pytest|load_tests$|maxDiff$|run$)")
        .expect("a valid pattern")
});

const SET_UP: [&str; 4] = ["setUp", "setUpClass", "setup_method", "setup_class"];

pub fn definitions(name: &str, text: &str) -> Option<Vec<Definition>> {
    if !name.ends_with(".py") {
        return None;
    }
    let parsed = PythonGrammar.parse(text.to_owned())?;

    let mut found = Vec::new();
    add_members(&parsed, parsed.root(), &[], &mut found);
    Some(found)
}

fn add_members(parsed: &Parsed, block: Node, outer: &[String], found: &mut Vec<Definition>) {
    let mut constants = Vec::new();
    for statement in children(block) {
        let inner = statement.child_by_field_name("definition");
        let inner = inner.unwrap_or(statement);
        let Some(name) = name_of(parsed, inner)
            .or_else(|| changed_by(parsed, inner).filter(|name| constants.contains(name)))
        else {
            continue;
        };
        if inner.kind() == "expression_statement" {
            constants.push(name);
        }

        let decorators = &parsed.text[statement.start_byte()..inner.start_byte()];
        let names = [outer, &[name.to_owned()]].concat();
        found.push(Definition {
            names: names.clone(),
            bytes: statement.start_byte()..end_with_comment(statement),
            comments_from: comments_before(statement),
            is_used_unnamed: HOOK.is_match(name)
                || decorators.contains("autouse")
                || decorators.contains("name="),
            is_set_up: SET_UP.contains(&name) || decorators.contains("fixture"),
            stub: if outer.is_empty() { "" } else { "pass" },
        });

        if let ("class_definition", Some(body)) = (inner.kind(), inner.child_by_field_name("body"))
        {
            add_members(parsed, body, &names, found);
        }
    }
}

/// A docstring has the name `__doc__`.
fn name_of<'a>(parsed: &'a Parsed, statement: Node) -> Option<&'a str> {
    if statement.kind().starts_with("import_") {
        return only_name_imported(parsed, statement);
    }
    if statement.kind() != "expression_statement" {
        let is_definition = statement.kind().ends_with("_definition");
        return is_definition.then(|| parsed.field(statement, "name"))?;
    }

    let expression = statement.named_child(0)?;
    if expression.kind() == "string" {
        return Some("__doc__");
    }
    let target = expression.child_by_field_name("left")?;
    let is_constant = expression.kind() == "assignment" && target.kind() == "identifier";
    is_constant.then(|| parsed.text_of(target))
}

/// The one variable that a statement, or each statement of a loop, adds to.
fn changed_by<'a>(parsed: &'a Parsed, statement: Node<'a>) -> Option<&'a str> {
    if statement.kind() == "for_statement" {
        let mut body = children(statement.child_by_field_name("body")?);
        body.retain(|node| node.kind() != "comment");
        let first = changed_by(parsed, *body.first()?);
        return first.filter(|_| body.iter().all(|it| changed_by(parsed, *it) == first));
    }

    // It is the first word of `rows += …`, `rows[0] = …` and `rows.append(…)`.
    let words = parsed.tokens(statement, |_| false);
    let is_a_change = matches!(words.get(1), Some(&("+=" | "|=" | "[" | ".")));
    (statement.kind() == "expression_statement" && is_a_change).then(|| words[0])
}

fn only_name_imported<'a>(parsed: &'a Parsed, import: Node) -> Option<&'a str> {
    let mut cursor = import.walk();
    let [only] = Vec::from_iter(import.children_by_field_name("name", &mut cursor))[..] else {
        return None;
    };
    let name = parsed.field(only, "alias").unwrap_or(parsed.text_of(only));
    (!name.contains('.')).then_some(name)
}
