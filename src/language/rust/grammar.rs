//! The syntax of Rust.

use crate::language::syntax::{
    Alias, Declaration, Grammar, Lookup, Named, OwnCode, Parsed, Sort, StartRule, members_of,
    nodes_of_body,
};
use tree_sitter::Node;

const LIBRARIES: [&str; 3] = ["std", "core", "alloc"];

/// Bounds the work on a hostile `use`, whose paths each repeat its prefix.
const MAX_USE_TOKENS: usize = 10_000;

pub struct RustGrammar;

impl Grammar for RustGrammar {
    fn tree_sitter(&self) -> tree_sitter::Language {
        tree_sitter_rust::LANGUAGE.into()
    }

    /// In Rust a CR alone ends no line.
    fn parse(&self, text: String) -> Option<Parsed> {
        Parsed::new(&self.tree_sitter(), text)
    }

    fn imports(&self, parsed: &Parsed, node: Node) -> Vec<String> {
        match node.kind() {
            "use_declaration" => uses(parsed, node).into_iter().map(|it| it.path).collect(),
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

    fn aliases(&self, parsed: &Parsed, node: Node) -> Vec<Alias> {
        let uses = uses(parsed, node).into_iter();
        uses.map(|it| Alias::of(&it.path, it.renamed.as_deref()))
            .collect()
    }

    fn named_by<'a>(&self, parsed: &Parsed, node: Node<'a>) -> Vec<Named<'a>> {
        let sort = match node.kind() {
            "function_item" | "function_signature_item" => Sort::Function,
            "struct_item" | "enum_item" | "union_item" | "type_item" | "trait_item"
            | "type_parameter" => Sort::Type,
            "mod_item" => Sort::Namespace,
            "const_item" | "static_item" | "field_declaration" | "enum_variant" => Sort::Variable,
            "macro_definition" => Sort::Macro,
            "identifier" | "shorthand_field_identifier" if is_in_pattern(parsed, node) => {
                let site = node.parent().unwrap_or(node);
                let is_parameter = site.kind().contains("parameter");
                let sort = if is_parameter {
                    Sort::Parameter
                } else {
                    Sort::Variable
                };
                return vec![Named { token: node, sort }];
            }
            _ => return Vec::new(),
        };
        Named::by_field(node, sort)
    }

    fn lookup(&self) -> Lookup {
        Lookup::ByImport
    }

    fn start_rule(&self) -> StartRule {
        StartRule::FirstSource
    }

    fn has_main(&self, _: &str, parsed: &Parsed) -> bool {
        parsed.text.contains("fn main")
    }

    /// As `HashMap` in `HashMap::new()`.
    fn is_type_in_expression(&self, parsed: &Parsed, word: Node) -> bool {
        const CONSTRUCTORS: [&str; 5] = ["new", "with_capacity", "from", "from_iter", "default"];
        const TRAITS: [&str; 3] = ["From", "FromIterator", "Default"];

        let name = parsed.text_of(word);
        if word.kind() != "identifier" || !name.starts_with(char::is_uppercase) {
            return false;
        }

        let after = parsed.text[word.end_byte()..].strip_prefix("::");
        let function = after.and_then(|after| after.split('(').next());
        function.is_some_and(|it| CONSTRUCTORS.contains(&it)) && !TRAITS.contains(&name)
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

    fn how_to_make_private(&self) -> &'static str {
        "leave out `pub`"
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

/// Whether a word is a variable that a pattern such as `(mut a, Some(b))` makes.
fn is_in_pattern(parsed: &Parsed, word: Node) -> bool {
    let Some(parent) = word.parent() else {
        return false;
    };
    let is_pattern = parent.child_by_field_name("pattern") == Some(word)
        || parent.kind().ends_with("_pattern")
        || parent.kind() == "closure_parameters";
    is_pattern && !parsed.text_of(word).starts_with(char::is_uppercase)
}

/// One of the things that a `use` brings in.
struct Use {
    path: String,
    renamed: Option<String>,
}

fn uses(parsed: &Parsed, node: Node) -> Vec<Use> {
    match node.child_by_field_name("argument") {
        Some(tree) if node.kind() == "use_declaration" => spread(&parsed.tokens(tree, |_| false)),
        _ => Vec::new(),
    }
}

/// `a::{b, c::d as e}` as `a::b` and `a::c::d`, less the paths into the crate itself.
fn spread(tokens: &[&str]) -> Vec<Use> {
    let mut uses = Vec::new();
    let mut open_prefixes: Vec<String> = Vec::new();
    let mut path = String::new();
    let mut renamed: Option<String> = None;

    for &token in tokens.iter().chain(&[","]).take(MAX_USE_TOKENS) {
        match (token, &mut renamed) {
            ("{", _) => open_prefixes.push(path.clone()),
            ("," | "}", _) => {
                if path != open_prefixes.last().map_or("", String::as_str) {
                    let path = path.trim_start_matches("::").trim_end_matches("::self");
                    uses.push(Use {
                        path: path.to_owned(),
                        renamed: renamed.take(),
                    });
                }
                if token == "}" {
                    open_prefixes.pop();
                }
                path = open_prefixes.last().cloned().unwrap_or_default();
            }
            ("as", _) => renamed = Some(String::new()),
            (_, Some(name)) => *name += token,
            (_, None) => path += token,
        }
    }

    let own = ["crate::", "self::", "super::"];
    uses.retain(|it| !own.iter().any(|root| it.path.starts_with(root)));
    uses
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
