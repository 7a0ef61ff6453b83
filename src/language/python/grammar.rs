//! The syntax of Python.

use crate::language::syntax::{Declaration, Grammar, OwnCode, Parsed, members_of, nodes_of_body};
use tree_sitter::Node;

pub struct PythonGrammar;

impl Grammar for PythonGrammar {
    fn tree_sitter(&self) -> tree_sitter::Language {
        tree_sitter_python::LANGUAGE.into()
    }

    fn imports(&self, parsed: &Parsed, node: Node) -> Vec<String> {
        match node.kind() {
            "import_statement" => imported_names(parsed, node),
            "import_from_statement" => {
                let module = parsed.field(node, "module_name").unwrap_or_default();
                let names = imported_names(parsed, node);
                // `from module import *` has none.
                if names.is_empty() {
                    return vec![module.to_owned()];
                }
                names
                    .iter()
                    .map(|name| format!("{module}.{name}"))
                    .collect()
            }
            "call" if parsed.field(node, "function") == Some("__import__") => {
                vec!["__import__".into()]
            }
            _ => Vec::new(),
        }
    }

    fn is_own_import(&self, import: &str, own: &OwnCode) -> bool {
        // A relative import starts with a dot.
        let package = import.split('.').next().unwrap_or_default();
        package.is_empty() || own.has_module(package)
    }

    fn names_its_types(&self) -> bool {
        false
    }

    fn declaration<'a>(&self, parsed: &'a Parsed, node: Node<'a>) -> Option<Declaration<'a>> {
        if node.kind() != "class_definition" {
            return None;
        }
        let name = parsed.field(node, "name")?;
        let body = node.child_by_field_name("body")?;

        let parts = nodes_of_body(parsed, body, &["decorated_definition"]);
        Some(Declaration::Type {
            name,
            public: members_of(self, parsed, name, parts),
        })
    }

    /// The name, and the number of parameters.
    fn signature(&self, parsed: &Parsed, member: Node, _: &str) -> Option<String> {
        let name = parsed.field(member, "name")?;
        if name.starts_with('_') {
            return None;
        }

        let parameters = member.child_by_field_name("parameters");
        Some(format!(
            "{name}/{}",
            parameters.map_or(0, |list| list.named_child_count())
        ))
    }

    fn negated(&self, _: Node, condition: &str) -> String {
        format!("not ({condition})")
    }

    fn blank_for(&self, _: &str) -> Option<&'static str> {
        Some("pass")
    }
}

/// The names after `import`, each without its `as`.
fn imported_names(parsed: &Parsed, statement: Node) -> Vec<String> {
    let mut cursor = statement.walk();
    let names = statement.children_by_field_name("name", &mut cursor);
    names
        .map(|name| parsed.compact(name.child_by_field_name("name").unwrap_or(name)))
        .collect()
}
