//! The syntax of Rust.

use crate::language::syntax::{Declaration, Grammar, OwnCode, Parsed, members_of, nodes_of_body};
use tree_sitter::Node;

const LIBRARIES: [&str; 3] = ["std", "core", "alloc"];

/// Bounds the work on a hostile `use`, whose paths each repeat its prefix.
const MAX_USE_TOKENS: usize = 10_000;

pub struct RustGrammar;

impl Grammar for RustGrammar {
    fn tree_sitter(&self) -> tree_sitter::Language {
        tree_sitter_rust::LANGUAGE.into()
    }

    fn imports(&self, parsed: &Parsed, node: Node) -> Vec<String> {
        match node.kind() {
            "use_declaration" => match node.child_by_field_name("argument") {
                Some(tree) => paths_of_use(&parsed.tokens(tree, |_| false)),
                None => Vec::new(),
            },
            "extern_crate_declaration" => {
                Vec::from_iter(parsed.field(node, "name").map(String::from))
            }
            // A full path reaches a library without an import.
            "scoped_identifier" | "scoped_type_identifier" => {
                let path = parsed.text_of(node).trim_start_matches("::");
                match path.split_once("::") {
                    Some((root, _)) if LIBRARIES.contains(&root) => vec![path.to_owned()],
                    _ => Vec::new(),
                }
            }
            _ => Vec::new(),
        }
    }

    fn is_own_import(&self, import: &str, own: &OwnCode) -> bool {
        let root = import.split(':').next().unwrap_or_default();
        !LIBRARIES.contains(&root) && own.names.contains(root)
    }

    fn declaration<'a>(&self, parsed: &'a Parsed, node: Node<'a>) -> Option<Declaration<'a>> {
        let name = match node.kind() {
            "struct_item" => parsed.field(node, "name")?,
            "impl_item" if node.child_by_field_name("trait").is_some() => {
                return Some(Declaration::Implementation);
            }
            "impl_item" => parsed.field(node, "type")?.split('<').next()?,
            _ => return None,
        };

        let body = node.child_by_field_name("body")?;
        let public = members_of(self, parsed, name, nodes_of_body(parsed, body, &[]));
        Some(Declaration::Type { name, public })
    }

    fn signature(&self, parsed: &Parsed, member: Node, owner: &str) -> Option<String> {
        let mut tokens = parsed.tokens(member, is_no_part_of_signature);
        tokens.retain(|token| !["extern", ";"].contains(token));
        match tokens[..] {
            ["pub", "(", ..] => return None,
            ["pub", ..] => {}
            _ => return None,
        }

        for token in tokens.iter_mut().filter(|token| **token == "Self") {
            *token = owner;
        }
        Some(
            tokens
                .join(" ")
                .replace("const fn", "fn")
                .replace(" , )", " )"),
        )
    }

    fn negated(&self, _: Node, condition: &str) -> String {
        format!("!({condition})")
    }
}

/// A body, the fields of a constant's value, an attribute, or what a parameter has beside its type.
fn is_no_part_of_signature(node: Node) -> bool {
    let kind = node.kind();
    if matches!(kind, "block" | "field_initializer_list") || kind.contains("attribute") {
        return true;
    }
    node.parent().is_some_and(|parent| {
        parent.kind() == "parameter" && parent.child_by_field_name("type") != Some(node)
    })
}

/// `a::{b, c::d as e}` as `a::b` and `a::c::d`, less the paths into the crate itself.
fn paths_of_use(tokens: &[&str]) -> Vec<String> {
    let mut paths = Vec::new();
    let mut open_prefixes: Vec<String> = Vec::new();
    let mut path = String::new();
    let mut is_after_as = false;

    for &token in tokens.iter().chain(&[","]).take(MAX_USE_TOKENS) {
        match token {
            "{" => open_prefixes.push(path.clone()),
            "," | "}" => {
                if path != open_prefixes.last().map_or("", String::as_str) {
                    paths.push(
                        path.trim_start_matches("::")
                            .trim_end_matches("::self")
                            .to_owned(),
                    );
                }
                if token == "}" {
                    open_prefixes.pop();
                }
                path = open_prefixes.last().cloned().unwrap_or_default();
                is_after_as = false;
            }
            "as" => is_after_as = true,
            _ if is_after_as => {}
            _ => path += token,
        }
    }

    paths.retain(|path| {
        !["crate::", "self::", "super::"]
            .iter()
            .any(|own| path.starts_with(own))
    });
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_use_tree_is_spelt_out() {
        let text = "use std::{io::{self, Read as R}, fmt,}; use crate::own;";
        let parsed = RustGrammar.parse(text.into()).unwrap();
        let uses = parsed
            .nodes()
            .filter(|node| node.kind() == "use_declaration");

        let paths: Vec<String> = uses
            .flat_map(|node| RustGrammar.imports(&parsed, node))
            .collect();
        assert_eq!(paths, ["std::io", "std::io::Read", "std::fmt"]);
    }
}
