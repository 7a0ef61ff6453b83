//! Compares a file's public interface with the starter's. Parameter names, bodies and mere spelling
//! are free.

use super::breach::Breach;
use crate::language::syntax::{Declaration, Grammar, Parsed, children, is_member, line};
use crate::results::{SourceMistake, Verdict};
use crate::support::text;
use tree_sitter::Node;

/// A type, a public member of one, or a free function.
struct Item<'a> {
    /// `None` for a free function.
    owner: Option<&'a str>,
    /// `None` for the type itself.
    signature: Option<String>,
    node: Node<'a>,
}

impl Item<'_> {
    fn is_among(&self, items: &[Item]) -> bool {
        items
            .iter()
            .any(|other| other.owner == self.owner && other.signature == self.signature)
    }
}

pub fn check(grammar: &dyn Grammar, parsed: &Parsed, starter: &Parsed) -> Option<Breach> {
    let own = items(grammar, parsed);
    let given = items(grammar, starter);

    // Students may add types and functions of their own. What does not parse is the compiler's to
    // explain.
    let added = own.iter().find(|item| {
        let is_of_given_type =
            item.owner.is_some() && given.iter().any(|other| other.owner == item.owner);
        is_of_given_type && !item.is_among(&given) && !item.node.has_error()
    });
    let all_parses = !own.iter().any(|item| item.node.has_error());
    let gone = given.iter().find(|item| all_parses && !item.is_among(&own));

    let blamed = added.or(gone)?;
    let owner = blamed.owner.map(String::from);
    let mistake = match (added, gone) {
        (Some(_), Some(_)) => SourceMistake::MemberChanged { owner },
        (Some(_), None) => SourceMistake::MemberAdded { owner },
        (None, _) => SourceMistake::PartMissing { owner },
    };

    let mut verdict = Verdict::of(mistake)
        .text("The public interface must stay as it is in the starter. Private members are yours.");
    if gone.is_none() {
        let how = grammar.how_to_make_private();
        verdict = verdict.text(format!("To make this one private, {how}."));
    }
    if let Some(gone) = gone {
        let first_line = starter
            .text_of(gone.node)
            .lines()
            .next()
            .unwrap_or_default();
        let declared = text::clip(first_line.trim_end_matches(['{', ' ']), 120);
        verdict = verdict.lines("the starter has", vec![declared]);
    }

    let place = added.or_else(|| own.iter().find(|item| item.owner == blamed.owner));
    Some(Breach {
        line: place.map_or(1, |item| line(item.node)),
        verdict,
    })
}

fn items<'a>(grammar: &dyn Grammar, parsed: &'a Parsed) -> Vec<Item<'a>> {
    let mut items = Vec::new();
    let mut end_of_types = 0;

    // Types and functions inside a function's body are no part of the interface.
    for node in parsed.walk(parsed.root(), is_body_of_function) {
        let Some(declaration) = grammar.declaration(parsed, node) else {
            if node.start_byte() >= end_of_types {
                items.extend(free_function(grammar, parsed, node));
            }
            continue;
        };

        end_of_types = end_of_types.max(node.end_byte());
        if let Declaration::Type { name, public } = declaration {
            items.push(Item {
                owner: Some(name),
                signature: None,
                node,
            });
            for member in public {
                items.push(Item {
                    owner: Some(name),
                    signature: Some(member.signature),
                    node: member.node,
                });
            }
        }
    }
    items
}

fn free_function<'a>(grammar: &dyn Grammar, parsed: &Parsed, node: Node<'a>) -> Option<Item<'a>> {
    let is_prototype = node.kind() == "declaration" && parsed.text_of(node).contains('(');
    if !(is_function(node) || is_prototype) || !is_member(node) {
        return None;
    }

    let signature = grammar.signature(parsed, node, "")?;
    let before_parameters = signature.split('(').next().unwrap_or_default();
    let is_method_outside_its_class = before_parameters.contains("::");
    let is_static = children(node)
        .iter()
        .any(|part| parsed.text_of(*part) == "static");
    if is_static || is_method_outside_its_class {
        return None;
    }
    Some(Item {
        owner: None,
        signature: Some(signature),
        node,
    })
}

fn is_function(node: Node) -> bool {
    node.kind().starts_with("function_") && node.child_by_field_name("body").is_some()
}

fn is_body_of_function(node: Node) -> bool {
    matches!(node.kind(), "block" | "compound_statement") && node.parent().is_some_and(is_function)
}
