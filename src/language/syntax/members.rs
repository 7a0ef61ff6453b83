//! Finding the members in a type's body, which the grammars all lay out in much the same way.

use super::grammar::{Grammar, Member};
use super::parsed::Parsed;
use tree_sitter::Node;

/// Whether a node in a type's body declares a field or a method.
pub fn is_member(node: Node) -> bool {
    let kind = node.kind();
    let declares = ["declaration", "definition", "_item"]
        .iter()
        .any(|end| kind.ends_with(end));
    let is_no_member = ["friend", "static_assert", "decorated", "attribute"]
        .iter()
        .any(|start| kind.starts_with(start));
    declares && !is_no_member
}

/// What lies directly in `body`, or in a node there whose kind starts with one of `wrappers`.
pub fn nodes_of_body<'a>(
    parsed: &'a Parsed,
    body: Node<'a>,
    wrappers: &'static [&str],
) -> impl Iterator<Item = Node<'a>> {
    parsed.walk(body, move |node| {
        let Some(parent) = node.parent() else {
            return false;
        };
        let is_wrapped = wrappers
            .iter()
            .any(|wrapper| parent.kind().starts_with(wrapper));
        node != body && parent != body && !is_wrapped
    })
}

/// Those of `nodes` that are members with a public signature.
pub fn members_of<'a>(
    grammar: &dyn Grammar,
    parsed: &Parsed,
    owner: &str,
    nodes: impl IntoIterator<Item = Node<'a>>,
) -> Vec<Member<'a>> {
    let mut members = Vec::new();
    for node in nodes {
        if is_member(node)
            && let Some(signature) = grammar.signature(parsed, node, owner)
        {
            members.push(Member { node, signature });
        }
    }
    members
}
