//! The syntax of Python.

use crate::language::syntax::{
    Alias, Declaration, Grammar, Lookup, Named, OwnCode, Parsed, Sort, StartRule, children,
    function_around, members_of, nodes_of_body,
};
use crate::support::files::base_name;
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

    fn aliases(&self, parsed: &Parsed, node: Node) -> Vec<Alias> {
        let prefix = match node.kind() {
            "import_statement" => "",
            "import_from_statement" => parsed.field(node, "module_name").unwrap_or_default(),
            _ => return Vec::new(),
        };

        let mut aliases = Vec::new();
        for name in node.children_by_field_name("name", &mut node.walk()) {
            let path = parsed.compact(name.child_by_field_name("name").unwrap_or(name));
            let renamed = parsed.field(name, "alias");
            aliases.push(Alias::of(&format!("{prefix}.{path}"), renamed));
        }
        if aliases.is_empty() {
            aliases.push(Alias::of(&format!("{prefix}.*"), None));
        }
        aliases
    }

    fn named_by<'a>(&self, parsed: &Parsed, node: Node<'a>) -> Vec<Named<'a>> {
        let (target, sort) = match node.kind() {
            "function_definition" => return Named::by_field(node, Sort::Function),
            "class_definition" => return Named::by_field(node, Sort::Type),
            "named_expression" => return Named::by_field(node, Sort::Variable),
            "default_parameter" | "typed_default_parameter" => {
                return Named::by_field(node, Sort::Parameter);
            }
            "parameters" | "lambda_parameters" => (Some(node), Sort::Parameter),
            "typed_parameter" => (node.named_child(0), Sort::Parameter),
            "as_pattern_target" => (Some(node), Sort::Variable),
            "assignment" | "for_statement" | "for_in_clause" => {
                (node.child_by_field_name("left"), Sort::Variable)
            }
            _ => return Vec::new(),
        };
        target.map_or(Vec::new(), |target| names_in_target(parsed, target, sort))
    }

    fn lookup(&self) -> Lookup {
        Lookup::ByImport
    }

    fn member_sign(&self) -> &'static str {
        "."
    }

    fn start_rule(&self) -> StartRule {
        StartRule::FirstSource
    }

    fn has_main(&self, name: &str, parsed: &Parsed) -> bool {
        matches!(base_name(name), "main.py" | "__main__.py") || parsed.text.contains("__main__")
    }

    fn can_start(&self, _: &str, parsed: &Parsed) -> bool {
        children(parsed.root()).into_iter().any(does_something)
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

    fn how_to_make_private(&self) -> &'static str {
        "start its name with an underscore"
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

/// The names that are given a value in a target such as `a, (b, *c), self.d`.
fn names_in_target<'a>(parsed: &Parsed, target: Node<'a>, sort: Sort) -> Vec<Named<'a>> {
    match target.kind() {
        "identifier" => vec![Named {
            token: target,
            sort,
        }],
        "attribute" if is_of_own_object(parsed, target) => {
            let token = target.child_by_field_name("attribute");
            let sort = Sort::Attribute;
            Vec::from_iter(token.map(|token| Named { token, sort }))
        }
        kind if kind.contains("pattern") || kind.ends_with("parameters") => {
            let parts = children(target).into_iter();
            parts
                .flat_map(|part| names_in_target(parsed, part, sort))
                .collect()
        }
        _ => Vec::new(),
    }
}

/// Whether an attribute is of `self`, under whatever name its method gives that.
fn is_of_own_object(parsed: &Parsed, attribute: Node) -> bool {
    let object = parsed.field(attribute, "object");
    if matches!(object, Some("self" | "cls")) {
        return true;
    }
    let Some(function) = function_around(attribute) else {
        return false;
    };

    let holder = function.parent().and_then(|block| block.parent());
    let parameters = function.child_by_field_name("parameters");
    let first = parameters.and_then(|list| list.named_child(0));
    holder.is_some_and(|it| it.kind() == "class_definition")
        && first.map(|it| parsed.text_of(it)) == object
}

/// Whether a statement does more than import, define or assign.
fn does_something(statement: Node) -> bool {
    match statement.kind() {
        "expression_statement" => {
            let expression = statement.named_child(0);
            expression.is_some_and(|it| !matches!(it.kind(), "string" | "assignment"))
        }
        kind => ["if", "for", "while", "try", "with", "match"]
            .iter()
            .any(|keyword| kind.strip_suffix("_statement") == Some(keyword)),
    }
}
