//! The rule on which types a file may name. It reads the kinds of node that the grammars share.

use super::breach::Breach;
use crate::language::syntax::{Grammar, OwnCode, Parsed, Sort, bindings, children, line};
use crate::results::{SourceMistake, Verdict};
use crate::support::text;
use std::collections::HashSet;
use tree_sitter::Node;

/// Names that the grammars call types, though they are primitives or stand for the type at hand.
const ALWAYS_ALLOWED: [&str; 13] = [
    "Self",
    "wchar_t",
    "char8_t",
    "__int128",
    "__int128_t",
    "__uint128_t",
    "_Bool",
    "var",
    "size_t",
    "ptrdiff_t",
    "nullptr_t",
    "_",
    "default",
];

/// The names that a file gives to anything. Variables count too: `a * b;` parses as if `a` were a
/// type.
pub fn defined_names(parsed: &Parsed) -> Vec<&str> {
    let mut names = Vec::new();
    for node in parsed.nodes().flat_map(defined_by) {
        if node.child_count() == 0 {
            names.push(parsed.text_of(node));
        }
    }
    names
}

/// Those of the names that can be called, or be given template arguments, or hold other names.
pub fn defined_types<'a>(grammar: &dyn Grammar, parsed: &'a Parsed) -> Vec<&'a str> {
    let mut found = bindings(grammar, parsed);
    found.retain(|it| {
        let is_template_parameter = it.token.kind() == "type_identifier";
        is_template_parameter || !matches!(it.sort, Sort::Variable | Sort::Parameter)
    });
    found.into_iter().map(|binding| binding.name).collect()
}

fn defined_by(node: Node) -> Vec<Node> {
    let kind = node.kind();
    let mut found: Vec<Node> = node
        .children_by_field_name("declarator", &mut node.walk())
        .collect();

    let defines_its_name = ["_item", "_declaration", "_definition", "_def", "enumerator"]
        .iter()
        .any(|end| kind.ends_with(end))
        || (kind.ends_with("_specifier") && node.child_by_field_name("body").is_some());
    if defines_its_name {
        // Of `Outer::Inner`, the last part is what is defined.
        let names = std::iter::successors(node.child_by_field_name("name"), |name| {
            name.child_by_field_name("name")
        });
        found.extend(names.last());
    }

    let wraps_a_name = kind.contains("type_parameter")
        || matches!(
            kind,
            "const_parameter" | "reference_declarator" | "parenthesized_declarator"
        );
    if wraps_a_name {
        found.extend(children(node));
    }
    found
}

pub fn check(
    grammar: &dyn Grammar,
    parsed: &Parsed,
    allowed: &[String],
    own: &OwnCode,
) -> Option<Breach> {
    let mut nodes = parsed.walk(parsed.root(), |node| names_no_data(parsed, node));
    let foreign = nodes.find(|&node| {
        let is_type =
            node.kind() == "type_identifier" || grammar.is_type_in_expression(parsed, node);
        is_type
            && !is_allowed(parsed.text_of(node), allowed)
            && !is_students(parsed, node, own)
            && !is_lesser_part(parsed, node, &own.names)
    })?;

    let always = ["primitives", "pointers", "arrays", "your own types"];
    let rule = text::list(always.into_iter().chain(allowed.iter().map(String::as_str)));
    let name = text::clip(parsed.text_of(foreign), 60);
    let verdict = Verdict::of(SourceMistake::Type { name }).text(format!("Allowed here: {rule}."));
    Some(Breach {
        line: line(foreign),
        verdict,
    })
}

fn is_allowed(name: &str, allowed: &[String]) -> bool {
    // The parser puts in an empty name where one is missing.
    name.is_empty()
        || ALWAYS_ALLOWED.contains(&name)
        || allowed
            .iter()
            .any(|path| path.rsplit([':', '.']).next() == Some(name))
}

/// A name of the student's does not excuse the library's type of that name, as in
/// `std::map<int, int> map;` or `using map = std::map<int, int>;`.
fn is_students(parsed: &Parsed, word: Node, own: &OwnCode) -> bool {
    let name = parsed.text_of(word);
    if parsed.text[..word.start_byte()].ends_with("std::") {
        return false;
    }

    let has_arguments = word
        .next_sibling()
        .is_some_and(|next| next.kind().contains("argument"));
    if has_arguments {
        own.types.contains(name)
    } else {
        own.names.contains(name)
    }
}

/// What an import, a trait, a friend or a bare `class A;` names is not a type of data.
fn names_no_data(parsed: &Parsed, node: Node) -> bool {
    match node.kind() {
        _ if node.is_error() => true,
        "trait_bounds" | "import_declaration" => true,
        "friend_declaration" => !parsed.text_of(node).contains('('),
        kind if kind.ends_with("_specifier") => {
            node.child_by_field_name("body").is_none() && is_followed_by(node, ";")
        }
        kind if kind.contains("type") => node
            .parent()
            .is_some_and(|parent| parent.child_by_field_name("trait") == Some(node)),
        _ => false,
    }
}

/// Of `java.util.List` only the last name counts, and of `vector<int>::iterator` only the first.
fn is_lesser_part(parsed: &Parsed, node: Node, defined: &HashSet<&str>) -> bool {
    if is_followed_by(node, ".") {
        return true;
    }
    let Some(path) = node.parent() else {
        return false;
    };
    if !matches!(
        path.kind(),
        "scoped_type_identifier" | "qualified_identifier"
    ) {
        return false;
    }

    let scope = path.child_by_field_name("scope");
    is_followed_by(path, ".")
        || scope.is_some_and(|scope| {
            scope.kind() == "template_type" || defined.contains(parsed.text_of(scope))
        })
}

fn is_followed_by(node: Node, token: &str) -> bool {
    node.next_sibling().is_some_and(|next| next.kind() == token)
}
