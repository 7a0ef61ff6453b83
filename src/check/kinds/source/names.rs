//! Finds the types and the words that a file uses.

use super::Breach;
use crate::language::syntax::{Parsed, children, line};
use crate::results::Verdict;
use crate::support::text;
use std::collections::HashSet;
use tree_sitter::Node;

/// Names that the grammars call types, though they are primitives or stand for the type at hand.
const BUILT_IN: [&str; 13] = [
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

/// The names that a file gives to anything. Variables count too: `a * b;` parses as if `a` were a type.
pub fn defined<'a>(parsed: &'a Parsed) -> Vec<&'a str> {
    let names = |node: Node<'a>| -> Vec<Node<'a>> {
        let kind = node.kind();
        let names_a_type = ["_item", "_declaration", "_definition", "_def", "enumerator"]
            .iter()
            .any(|end| kind.ends_with(end))
            || (kind.ends_with("_specifier") && node.child_by_field_name("body").is_some());
        let mut found: Vec<Node> = node
            .children_by_field_name("declarator", &mut node.walk())
            .collect();
        // Of `Outer::Inner`, the last part is what is defined.
        found.extend(
            std::iter::successors(Some(node), |node| node.child_by_field_name("name"))
                .skip(1)
                .last()
                .filter(|_| names_a_type),
        );
        if kind.contains("type_parameter")
            || [
                "const_parameter",
                "reference_declarator",
                "parenthesized_declarator",
            ]
            .contains(&kind)
        {
            found.extend(children(node));
        }
        found
    };
    parsed
        .nodes()
        .flat_map(names)
        .filter(|node| node.child_count() == 0)
        .map(|node| parsed.of(node))
        .collect()
}

pub fn check_types(parsed: &Parsed, allowed: &[String], defined: &HashSet<&str>) -> Option<Breach> {
    let permitted = |name: &str| {
        BUILT_IN.contains(&name)
            || defined.contains(name)
            || allowed
                .iter()
                .any(|own| own.rsplit([':', '.']).next() == Some(name))
    };
    let foreign = |node: &Node| match node.kind() {
        "type_identifier" => !permitted(parsed.of(*node)) && !parsed.of(*node).is_empty(),
        _ => false,
    };
    // What a `use`, a trait, a package path, a friend or a bare `class A;` names is not a type of data.
    let skip = |node: Node| {
        let is_trait = |parent: Node| parent.child_by_field_name("trait") == Some(node);
        let is_only_named = || node.next_sibling().is_some_and(|next| next.kind() == ";");
        node.is_error()
            || (node.kind() == "friend_declaration" && !parsed.of(node).contains('('))
            || (node.kind().ends_with("_specifier")
                && node.child_by_field_name("body").is_none()
                && is_only_named())
            || matches!(node.kind(), "trait_bounds" | "import_declaration")
            || (node.kind().contains("type") && node.parent().is_some_and(is_trait))
    };
    // Of `java.util.List` only the last name counts, and of `vector<int>::iterator` only the first.
    let is_part = |node: Node| {
        let whole = node.parent().filter(|parent| {
            ["scoped_type_identifier", "qualified_identifier"].contains(&parent.kind())
        });
        let scope = whole.and_then(|whole| whole.child_by_field_name("scope"));
        [Some(node), whole]
            .into_iter()
            .flatten()
            .any(|path| path.next_sibling().is_some_and(|next| next.kind() == "."))
            || scope.is_some_and(|scope| {
                scope.kind() == "template_type" || defined.contains(parsed.of(scope))
            })
    };
    let node = parsed
        .walk(parsed.root(), skip)
        .find(|node| foreign(node) && !is_part(*node))?;
    let rule = text::list(
        ["primitives", "pointers", "arrays", "your own types"]
            .into_iter()
            .chain(allowed.iter().map(String::as_str)),
    );
    let verdict = Verdict::wrong(format!(
        "the type {} is not allowed",
        text::clip(parsed.of(node), 60)
    ));
    Some((line(node), verdict.text(format!("Allowed here: {rule}."))))
}

pub fn check_words<'a>(parsed: &'a Parsed, forbidden: &[String]) -> Option<Breach> {
    let is_code = |node: &Node| {
        node.child_count() == 0
            && !["string", "char", "escape"]
                .iter()
                .any(|word| node.is_named() && node.kind().contains(word))
    };
    // The body of a C macro is one token, so it is split here, less its strings and its comment.
    let words = |node: Node<'a>| {
        let code = parsed
            .of(node)
            .split("//")
            .next()
            .unwrap_or_default()
            .split('"')
            .step_by(2);
        code.flat_map(pieces).map(move |word| (word, node))
    };
    let is_declared_gone = |node: Node| {
        matches!(
            node.kind(),
            "delete_method_clause" | "default_method_clause"
        )
    };
    let tokens: Vec<Node> = parsed
        .walk(parsed.root(), is_declared_gone)
        .filter(is_code)
        .collect();
    let code: Vec<(&str, Node)> = tokens.iter().copied().flat_map(words).collect();
    let first_use = |name: &String| {
        let wanted: Vec<&str> = pieces(name).collect();
        let is_it = |run: &&[(&str, Node)]| run.iter().map(|(word, _)| word).eq(&wanted);
        // An operator is one token, and no run of others that spell it.
        match name.contains(is_in_word) {
            true => code.windows(wanted.len()).find(is_it).map(|run| run[0].1),
            false => tokens.iter().copied().find(|node| parsed.of(*node) == name),
        }
    };
    let uses = forbidden
        .iter()
        .filter_map(|name| Some((line(first_use(name)?), name)));
    uses.min().map(|(line, name)| {
        (
            line,
            Verdict::wrong(format!("`{}` may not be used", text::escape(name))),
        )
    })
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Each word, and each other character but space.
fn pieces(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let word = rest.find(|c| !is_in_word(c)).unwrap_or(rest.len());
        let piece;
        (piece, rest) = rest.split_at(word.max(rest.chars().next()?.len_utf8()));
        Some(piece)
    })
}
