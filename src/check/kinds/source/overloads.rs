//! Tells from the shapes of a call's arguments whether a function can be the one that is called.

use crate::language::syntax::{Parsed, around, children};
use tree_sitter::Node;

/// A list of parameters or of arguments, and the file that it is in.
#[derive(Clone, Copy)]
pub struct List<'a> {
    pub file: &'a Parsed,
    pub node: Node<'a>,
}

pub fn takes(parameters: List, arguments: List) -> bool {
    let (listed, given) = (parameters.file.compact(parameters.node), arguments.texts());
    let is_generic = around(parameters.node).any(|outer| outer.kind() == "template_declaration");
    let is_given_an_iterator = given.first().is_some_and(|it| it.ends_with(".begin()"));
    if is_given_an_iterator && !is_generic && listed.contains(['*', '[']) {
        return false;
    }
    if is_range(&given) && starts_with_sequence_and_number(parameters) {
        return false;
    }

    let has_fixed_count = !listed.contains('=') && !listed.contains("...");
    let count = if listed == "(void)" {
        0
    } else {
        parameters.items().len()
    };
    !has_fixed_count || count == given.len()
}

/// Whether the first two arguments are as in `a, a + n`, `&a[0], &a[n]` or `begin(a), end(a)`.
fn is_range(arguments: &[String]) -> bool {
    let [first, second, ..] = arguments else {
        return false;
    };
    let start = first.split('+').next().unwrap_or_default();

    let is_offset = second.starts_with(&format!("{start}+"));
    let is_its_end = start.contains("begin(") && *second == start.replace("begin(", "end(");
    is_offset || is_its_end || (first.starts_with('&') && second.starts_with('&'))
}

/// As `(int *a, int n)` does. The end of a range is no number.
fn starts_with_sequence_and_number(parameters: List) -> bool {
    let [first, second, ..] = parameters.items()[..] else {
        return false;
    };
    let first_text = parameters.file.compact(first);
    let is_sequence = first_text.contains(['*', '[']) || first_text.contains("vector<");

    let second_type = second.child_by_field_name("type").map(|it| it.kind());
    let is_number = matches!(second_type, Some("primitive_type" | "sized_type_specifier"))
        && !parameters.file.compact(second).contains(['*', '[']);
    is_sequence && is_number
}

impl<'a> List<'a> {
    fn items(self) -> Vec<Node<'a>> {
        let mut items = children(self.node);
        items.retain(|item| item.is_named() && !item.kind().contains("comment"));
        items
    }

    fn texts(self) -> Vec<String> {
        let items = self.items().into_iter();
        items.map(|item| self.file.compact(item)).collect()
    }
}
