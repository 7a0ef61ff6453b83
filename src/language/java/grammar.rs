//! The syntax of Java.

use super::slips::slips;
use crate::language::syntax::{
    Alias, Declaration, Grammar, Lookup, Named, OwnCode, Parsed, Sort, StartRule, Suspects,
    children, members_of, nodes_of_body,
};
use tree_sitter::Node;

pub struct JavaGrammar;

impl Grammar for JavaGrammar {
    fn tree_sitter(&self) -> tree_sitter::Language {
        tree_sitter_java::LANGUAGE.into()
    }

    fn suspects(&self, parsed: &Parsed) -> Suspects {
        Suspects {
            slips: slips(parsed),
            ..Suspects::default()
        }
    }

    fn imports(&self, parsed: &Parsed, node: Node) -> Vec<String> {
        match node.kind() {
            "import_declaration" => {
                let mut parts = children(node);
                parts.retain(|part| !matches!(part.kind(), "import" | "static" | ";"));
                vec![parts.into_iter().map(|part| parsed.compact(part)).collect()]
            }
            // A full path reaches a library without an import.
            "scoped_identifier" | "scoped_type_identifier" | "field_access" => {
                let path = parsed.text_of(node);
                match path.split_once('.') {
                    Some(("java" | "javax", _)) => vec![path.to_owned()],
                    _ => Vec::new(),
                }
            }
            _ => Vec::new(),
        }
    }

    fn is_own_import(&self, import: &str, own: &OwnCode) -> bool {
        !import.starts_with("java") && import.split('.').any(|part| own.has_module(part))
    }

    fn aliases(&self, parsed: &Parsed, node: Node) -> Vec<Alias> {
        if node.kind() != "import_declaration" {
            return Vec::new();
        }
        let paths = self.imports(parsed, node);
        paths.iter().map(|path| Alias::of(path, None)).collect()
    }

    fn named_by<'a>(&self, _: &Parsed, node: Node<'a>) -> Vec<Named<'a>> {
        let sort = match node.kind() {
            "method_declaration" | "constructor_declaration" => Sort::Function,
            "class_declaration"
            | "interface_declaration"
            | "enum_declaration"
            | "record_declaration"
            | "annotation_type_declaration" => Sort::Type,
            "formal_parameter" | "catch_formal_parameter" => Sort::Parameter,
            "variable_declarator"
            | "enhanced_for_statement"
            | "enum_constant"
            | "resource"
            | "instanceof_expression" => Sort::Variable,
            "identifier" if is_parameter_of_lambda(node) => {
                let (token, sort) = (node, Sort::Parameter);
                return vec![Named { token, sort }];
            }
            _ => return Vec::new(),
        };
        Named::by_field(node, sort)
    }

    fn lookup(&self) -> Lookup {
        Lookup::AcrossFiles
    }

    fn member_sign(&self) -> &'static str {
        "."
    }

    fn start_rule(&self) -> StartRule {
        StartRule::FirstWithMain
    }

    fn has_main(&self, _: &str, parsed: &Parsed) -> bool {
        main_methods(parsed).next().is_some()
    }

    fn declaration<'a>(&self, parsed: &'a Parsed, node: Node<'a>) -> Option<Declaration<'a>> {
        if node.kind() != "class_declaration" {
            return None;
        }
        let name = parsed.field(node, "name")?;
        let body = node.child_by_field_name("body")?;

        let public = members_of(self, parsed, name, nodes_of_body(parsed, body, &[]));
        Some(Declaration::Type { name, public })
    }

    fn signature(&self, parsed: &Parsed, member: Node, _: &str) -> Option<String> {
        let mut tokens = parsed.tokens(member, is_no_part_of_signature);
        tokens.retain(|token| !["final", ";"].contains(token));
        tokens.contains(&"public").then(|| tokens.join(" "))
    }

    fn negated(&self, branch: Node, condition: &str) -> String {
        if branch.kind() == "ternary_expression" {
            return format!("!({condition})");
        }
        // The condition of a statement comes with its brackets.
        format!("(!{condition})")
    }
}

/// A body, an annotation, or what a parameter has beside its type.
fn is_no_part_of_signature(node: Node) -> bool {
    match node.kind() {
        "block" | "constructor_body" => true,
        "dimensions" => false,
        kind if kind.contains("annotation") => true,
        _ => node.parent().is_some_and(|parent| {
            parent.kind() == "formal_parameter" && parent.child_by_field_name("type") != Some(node)
        }),
    }
}

pub fn main_methods(parsed: &Parsed) -> impl Iterator<Item = Node<'_>> {
    parsed.nodes().filter(|node| {
        node.kind() == "method_declaration" && parsed.field(*node, "name") == Some("main")
    })
}

fn is_parameter_of_lambda(word: Node) -> bool {
    word.parent().is_some_and(|parent| match parent.kind() {
        "inferred_parameters" => true,
        "lambda_expression" => parent.child_by_field_name("parameters") == Some(word),
        _ => false,
    })
}
