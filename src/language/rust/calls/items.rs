//! The functions and types at the top level of a Rust file.

use crate::language::calls::{Callable, Role};
use crate::language::syntax::{Parsed, children, line};
use crate::support::text::on_one_line;
use regex::Regex;
use std::sync::LazyLock;
use tree_sitter::Node;

/// A type parameter that has no name.
pub static ANY_SCALAR: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"impl (std::)?(fmt::)?(Display|Debug|ToString)\b").expect("a valid pattern")
});

#[derive(Default)]
pub struct Items {
    pub functions: Vec<Function>,
    pub types: Vec<OwnType>,
    /// Each `type` alias, and what it stands for.
    pub aliases: Vec<(String, String)>,
    /// Those that are declared here, and lie in files of their own.
    pub modules: Vec<String>,
    /// Where the name of its `main` starts.
    pub main: Option<usize>,
}

pub struct Function {
    pub callable: Callable,
    /// The type of its `impl`, with any parameters.
    pub self_type: Option<String>,
    /// The trait of its `impl`.
    pub of_trait: Option<String>,
    /// The type of `self`, in terms of `Self`.
    pub receiver: Option<String>,
}

pub struct OwnType {
    pub callable: Callable,
    pub parts: Parts,
}

pub enum Parts {
    /// A name and a type each. Those of a tuple struct are numbered.
    Fields(Vec<(String, String)>),
    /// Of an enum in which none has data.
    Variants(Vec<String>),
    Hidden,
}

impl Items {
    pub fn of(parsed: &Parsed, file: &str) -> Items {
        let reader = Reader { parsed, file };
        let mut items = Items::default();
        for node in reader.members(parsed.root()) {
            let name = parsed.field(node, "name").unwrap_or_default().to_owned();
            match node.kind() {
                "function_item" if name == "main" => {
                    items.main = node.child_by_field_name("name").map(|it| it.start_byte());
                }
                "function_item" => items.functions.extend(reader.function(node, None)),
                "impl_item" => {
                    let body = node.child_by_field_name("body");
                    let members = body.map(|it| reader.members(it)).unwrap_or_default();
                    let functions = members
                        .into_iter()
                        .map(|it| reader.function(it, Some(node)));
                    items.functions.extend(functions.flatten());
                }
                "struct_item" | "enum_item" => items.types.push(reader.own_type(node, name)),
                "type_item" if node.child_by_field_name("type_parameters").is_none() => {
                    let meaning = parsed.field(node, "type").unwrap_or_default();
                    items.aliases.push((name, meaning.to_owned()));
                }
                "mod_item" if node.child_by_field_name("body").is_none() => {
                    items.modules.push(name)
                }
                _ => {}
            }
        }
        items
    }

    pub fn callables(&self) -> impl Iterator<Item = &Callable> {
        let functions = self.functions.iter().map(|it| &it.callable);
        functions.chain(self.types.iter().map(|it| &it.callable))
    }
}

struct Reader<'a> {
    parsed: &'a Parsed,
    file: &'a str,
}

impl Reader<'_> {
    /// Less those that are only there for tests.
    fn members<'n>(&self, parent: Node<'n>) -> Vec<Node<'n>> {
        let mut members = Vec::new();
        let mut is_for_tests = false;
        for node in children(parent) {
            if node.kind() == "attribute_item" {
                is_for_tests |= ["#[test]", "#[cfg(test)]"].contains(&&*self.parsed.compact(node));
            } else if !node.kind().contains("comment") && !std::mem::take(&mut is_for_tests) {
                members.push(node);
            }
        }
        members
    }

    fn function(&self, node: Node, of_impl: Option<Node>) -> Option<Function> {
        let parsed = self.parsed;
        let name = parsed.field(node, "name")?;
        let header = parsed
            .text
            .get(node.start_byte()..node.child_by_field_name("body")?.start_byte())?;
        let self_type = of_impl.and_then(|it| parsed.field(it, "type"));
        let owner = self_type.and_then(|it| it.split('<').next());

        let (mut receiver, mut parameters, mut parameter_names) = (None, Vec::new(), Vec::new());
        for parameter in children(node.child_by_field_name("parameters")?) {
            let words = parsed.tokens(parameter, |_| false);
            match parameter.kind() {
                "self_parameter" if words[0] != "&" => receiver = Some("Self"),
                "self_parameter" if words.contains(&"mut") => receiver = Some("&mut Self"),
                "self_parameter" => receiver = Some("&Self"),
                "parameter" => {
                    parameters.push(on_one_line(parsed.field(parameter, "type")?));
                    parameter_names.push(parsed.field(parameter, "pattern")?.to_owned());
                }
                _ => {}
            }
        }

        let (role, name, entry) = match (owner, receiver) {
            (Some(_), Some(_)) => (Role::Method, name, Callable::entry_of_method(name)),
            (Some(owner), None) if name == "new" => (Role::Constructor, owner, owner.to_owned()),
            (Some(owner), None) => (Role::Function, name, format!("{owner}.{name}")),
            (None, _) => (Role::Function, name, name.to_owned()),
        };
        let with_generics = of_impl.into_iter().chain([node]);
        let mut generics = Vec::from_iter(with_generics.flat_map(|it| self.generics(it)));
        generics.extend(
            parameters
                .iter()
                .find(|it| ANY_SCALAR.is_match(it))
                .cloned(),
        );
        let callable = Callable {
            role,
            name: name.to_owned(),
            owner: if role == Role::Constructor {
                None
            } else {
                owner.map(String::from)
            },
            entry,
            required: parameters.len(),
            parameters,
            parameter_names,
            fields_set: Vec::new(),
            is_void: parsed.field(node, "return_type").is_none(),
            returns: on_one_line(parsed.field(node, "return_type").unwrap_or("()")),
            generics,
            header: on_one_line(header),
            file: self.file.to_owned(),
            line: line(node),
        };
        Some(Function {
            callable,
            self_type: self_type.map(String::from),
            of_trait: of_impl
                .and_then(|it| parsed.field(it, "trait"))
                .map(String::from),
            receiver: receiver.map(String::from),
        })
    }

    /// A lifetime is not among them.
    fn generics(&self, node: Node) -> Vec<String> {
        let list = node.child_by_field_name("type_parameters");
        let parameters = list.map(children).unwrap_or_default().into_iter();
        let types = parameters.filter(|it| it.is_named() && !it.kind().contains("lifetime"));
        let names = types.filter_map(|it| self.parsed.tokens(it, |_| false).first().copied());
        names.map(String::from).collect()
    }

    fn own_type(&self, node: Node, name: String) -> OwnType {
        let body = node.child_by_field_name("body");
        let parts = body.map_or(Parts::Fields(Vec::new()), |body| self.parts(body));
        let (parameter_names, parameters): (Vec<String>, Vec<String>) = match &parts {
            Parts::Fields(fields) => fields.iter().cloned().unzip(),
            _ => Default::default(),
        };

        let callable = Callable {
            role: Role::Type,
            returns: name.clone()
                + self
                    .parsed
                    .field(node, "type_parameters")
                    .unwrap_or_default(),
            name,
            required: parameters.len(),
            parameters,
            parameter_names,
            generics: self.generics(node),
            file: self.file.to_owned(),
            line: line(node),
            ..Callable::default()
        };
        OwnType { callable, parts }
    }

    fn parts(&self, body: Node) -> Parts {
        let parsed = self.parsed;
        let named = children(body).into_iter();
        let named = named.filter_map(|it| Some((parsed.field(it, "name")?.to_owned(), it)));

        match body.kind() {
            "field_declaration_list" => {
                let fields = named.map(|(name, it)| Some((name, parsed.field(it, "type")?.into())));
                Parts::Fields(fields.flatten().collect())
            }
            "ordered_field_declaration_list" => {
                let mut cursor = body.walk();
                let types = body.children_by_field_name("type", &mut cursor).enumerate();
                let fields =
                    types.map(|(place, it)| (place.to_string(), parsed.text_of(it).into()));
                Parts::Fields(fields.collect())
            }
            _ if named
                .clone()
                .any(|(_, it)| it.child_by_field_name("body").is_some()) =>
            {
                Parts::Hidden
            }
            _ => Parts::Variants(named.map(|(name, _)| name).collect()),
        }
    }
}
