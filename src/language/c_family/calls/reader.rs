//! Reads the functions, classes and types that one file of C or C++ declares.

use super::declarator::{CType, Declared, Parameter, declared_by, name_of_struct, parameters_in};
use crate::language::calls::{Callable, Role, fields_set_to};
use crate::language::syntax::{Parsed, children, line};
use crate::support::text::on_one_line;
use tree_sitter::Node;

#[derive(Default)]
pub struct Found {
    pub functions: Vec<Function>,
    pub structs: Vec<Struct>,
    /// The file, the name and what it stands for.
    pub typedefs: Vec<(String, String, CType)>,
}

pub struct Function {
    pub callable: Callable,
    pub parameters: Vec<Parameter>,
    pub returns: CType,
    /// Its namespaces, the outermost first.
    pub namespaces: Vec<String>,
    /// Of a member: its class, with any parameters.
    pub class: Option<String>,
    pub is_defined: bool,
    /// The name that it returns, if its body does nothing else.
    pub returned: Option<String>,
}

/// A class of C++ is one too.
pub struct Struct {
    pub callable: Callable,
    /// As [`CType::Named`] has it.
    pub key: String,
    pub namespaces: Vec<String>,
    /// Empty unless all are public, and none is a bit field.
    pub fields: Vec<(String, CType)>,
    /// Of any other: the names of those that are public, and of the rest.
    pub public_names: Vec<String>,
    pub private_names: Vec<String>,
}

pub struct Reader<'a> {
    pub parsed: &'a Parsed,
    pub file: &'a str,
    pub is_cpp: bool,
}

impl Reader<'_> {
    pub fn add(&self, node: Node, all: &mut Found) {
        let has_body = node.child_by_field_name("body").is_some();
        match node.kind() {
            "function_definition" | "declaration" | "field_declaration" => {
                let declared = declared_by(self.parsed, node).into_iter();
                all.functions
                    .extend(declared.filter_map(|it| self.function(node, it)));
            }
            "type_definition" => {
                for declared in declared_by(self.parsed, node) {
                    let name = declared.name.map_or("", |it| self.parsed.text_of(it));
                    let meaning = declared
                        .parameters
                        .map_or(declared.of_type, |_| CType::Function);
                    all.typedefs.push((self.file.into(), name.into(), meaning));
                }
            }
            "preproc_def" => all.typedefs.extend(self.macro_of_type(node)),
            "struct_specifier" | "class_specifier"
                if has_body && classes_around(node).is_empty() =>
            {
                all.functions.extend(self.implicit_constructor(node));
                all.structs.extend(self.structure(node));
            }
            _ => {}
        }
    }

    /// As in `#define ll long long`. Any other macro is never looked up as a type.
    fn macro_of_type(&self, node: Node) -> Option<(String, String, CType)> {
        let name = self.parsed.field(node, "name")?;
        let value = self.parsed.field(node, "value")?.split("//").next()?;

        let base = CType::Named(on_one_line(&value.replace('*', " ")).trim().to_owned());
        let meaning = value
            .matches('*')
            .fold(base, |to, _| CType::Pointer(Box::new(to)));
        Some((self.file.into(), name.into(), meaning))
    }

    fn function(&self, node: Node, declared: Declared) -> Option<Function> {
        let (parsed, list) = (self.parsed, declared.parameters?);
        let path = parsed.compact(declared.name?);
        let mut path = Vec::from_iter(
            path.split("::")
                .map(|it| it.split('<').next().unwrap_or(it)),
        );
        let name = path.pop()?;
        let class = match classes_around(node)[..] {
            [] => None,
            [class] => Some(class),
            _ => return None,
        };
        let words = parsed.tokens(node, |it| it.kind() == "compound_statement");
        let is_odd = name == "main" || name.starts_with('~') || words.contains(&"operator");
        if is_odd || words.contains(&"delete") || words.contains(&"...") {
            return None;
        }

        let owner = class.and_then(|it| parsed.field(it, "name"));
        let (role, entry) = match owner {
            None => (Role::Function, name.to_owned()),
            Some(_) if class.is_some_and(|it| !is_public(parsed, node, it)) => {
                (Role::Private, String::new())
            }
            Some(owner) if owner == name => (Role::Constructor, name.to_owned()),
            Some(owner) if words.contains(&"static") => (Role::Function, format!("{owner}.{name}")),
            Some(_) => (Role::Method, Callable::entry_of_method(name)),
        };
        let parameters = parameters_in(parsed, list);
        let is_constructor = role == Role::Constructor || path.last() == Some(&name);
        let body = if is_constructor {
            parsed.tokens(node, |_| false)
        } else {
            Vec::new()
        };
        let parameter_names = Vec::from_iter(parameters.iter().map(|it| it.name.clone()));
        let before_name = &parsed.text[node.start_byte()..declared.name?.start_byte()];
        let callable = Callable {
            role,
            name: name.to_owned(),
            owner: if role == Role::Constructor {
                None
            } else {
                owner.map(String::from)
            },
            entry,
            parameters: parameters.iter().map(|it| it.type_text.clone()).collect(),
            fields_set: fields_set_to(&parameter_names, &body),
            parameter_names,
            is_void: declared.of_type == CType::Named("void".into()),
            required: parameters.iter().filter(|it| !it.has_default).count(),
            returns: on_one_line(before_name.trim_start_matches("static ")),
            generics: self.generics(node),
            header: on_one_line(&parsed.text[node.start_byte()..list.end_byte()]),
            file: self.file.to_owned(),
            line: line(node),
        };

        let mut namespaces = self.namespaces(node);
        namespaces.extend(
            path.into_iter()
                .filter(|it| !it.is_empty())
                .map(String::from),
        );
        Some(Function {
            callable,
            parameters,
            returns: declared.of_type,
            namespaces,
            class: class.and_then(|it| self.name_with_parameters(it)),
            is_defined: node.kind() == "function_definition" || words.ends_with(&["=", "0", ";"]),
            returned: self.returned_by(node),
        })
    }

    fn returned_by(&self, function: Node) -> Option<String> {
        let body = function.child_by_field_name("body")?;
        match self.parsed.tokens(body, |it| it.kind() == "comment")[..] {
            ["{", "return", name, ";", "}"] | ["{", "return", "this", "->", name, ";", "}"] => {
                Some(name.to_owned())
            }
            _ => None,
        }
    }

    /// A class that declares no constructor has one that takes nothing.
    fn implicit_constructor(&self, class: Node) -> Option<Function> {
        if !self.is_cpp {
            return None;
        }
        let name = self.parsed.field(class, "name")?;
        let members = children(class.child_by_field_name("body")?).into_iter();
        let mut names = members
            .flat_map(|it| declared_by(self.parsed, it))
            .filter_map(|it| it.name);
        if names.any(|it| self.parsed.text_of(it) == name) {
            return None;
        }

        Some(Function {
            callable: Callable {
                entry: name.to_owned(),
                ..self.callable_of(class, Role::Constructor, name)
            },
            parameters: Vec::new(),
            returns: CType::Named(String::new()),
            namespaces: self.namespaces(class),
            class: self.name_with_parameters(class),
            is_defined: true,
            returned: None,
        })
    }

    fn structure(&self, node: Node) -> Option<Struct> {
        let parsed = self.parsed;
        let typedef = node.parent().filter(|it| it.kind() == "type_definition");
        let alias = typedef.and_then(|it| it.child_by_field_name("declarator"));
        let alias = alias
            .filter(|it| it.child_count() == 0)
            .map(|it| parsed.text_of(it));
        let tag = parsed.field(node, "name");
        let name = if self.is_cpp {
            tag.or(alias)
        } else {
            alias.or(tag)
        }?;

        let mut fields = Vec::new();
        let (mut public_names, mut private_names) = (Vec::new(), Vec::new());
        for member in children(node.child_by_field_name("body")?) {
            let words = parsed.tokens(member, |it| it.kind() == "field_declaration_list");
            if member.kind() != "field_declaration" || words.contains(&"static") {
                continue;
            }
            for declared in declared_by(parsed, member)
                .into_iter()
                .filter(|it| it.parameters.is_none())
            {
                let name = parsed.text_of(declared.name?).to_owned();
                let is_open = is_public(parsed, member, node)
                    && !words.contains(&":")
                    && declared.of_type != CType::Reference;
                if is_open {
                    public_names.push(name.clone());
                } else {
                    private_names.push(name.clone());
                }
                fields.push((name, declared.of_type));
            }
        }
        if !private_names.is_empty() {
            fields.clear();
        }

        Some(Struct {
            callable: Callable {
                parameters: vec![String::new(); fields.len()],
                parameter_names: fields.iter().map(|it| it.0.clone()).collect(),
                required: fields.len(),
                ..self.callable_of(node, Role::Type, name)
            },
            key: name_of_struct(parsed, node),
            namespaces: self.namespaces(node),
            fields,
            public_names,
            private_names,
        })
    }

    fn callable_of(&self, class: Node, role: Role, name: &str) -> Callable {
        Callable {
            role,
            name: name.to_owned(),
            returns: name.to_owned(),
            generics: self.generics(class),
            file: self.file.to_owned(),
            line: line(class),
            ..Callable::default()
        }
    }

    /// Those after the first that have a default are left to that.
    fn name_with_parameters(&self, class: Node) -> Option<String> {
        let (name, mut generics) = (self.parsed.field(class, "name")?, self.generics(class));
        if generics.is_empty() {
            return Some(name.to_owned());
        }

        let list = class.parent()?.child_by_field_name("parameters")?;
        let parameters = Vec::from_iter(children(list).into_iter().filter(Node::is_named));
        let is_optional = |it: &&Node| it.kind().starts_with("optional_");
        let optional = parameters.iter().skip(1).filter(is_optional).count();
        generics.truncate(generics.len().saturating_sub(optional));
        Some(format!("{name}<{}>", generics.join(", ")))
    }

    fn generics(&self, node: Node) -> Vec<String> {
        let templates = ancestors(node).filter(|it| it.kind() == "template_declaration");
        let lists = templates.filter_map(|it| it.child_by_field_name("parameters"));
        let parameters = lists.flat_map(children).filter(|it| it.is_named());
        let names = parameters.filter_map(|it| self.parsed.tokens(it, |_| false).get(1).copied());
        names.map(String::from).collect()
    }

    fn namespaces(&self, node: Node) -> Vec<String> {
        let around = ancestors(node).filter(|it| it.kind() == "namespace_definition");
        let names = around.filter_map(|it| self.parsed.field(it, "name"));
        let mut names = Vec::from_iter(names.flat_map(|it| it.rsplit("::")).map(String::from));
        names.reverse();
        names
    }
}

fn ancestors(node: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(node.parent(), Node::parent)
}

/// A friend is no member.
fn classes_around(node: Node) -> Vec<Node> {
    let is_class = |it: &Node| {
        matches!(
            it.kind(),
            "class_specifier" | "struct_specifier" | "union_specifier"
        )
    };
    let around = ancestors(node).take_while(|it| it.kind() != "friend_declaration");
    around.filter(is_class).collect()
}

fn is_public(parsed: &Parsed, member: Node, class: Node) -> bool {
    let members = class
        .child_by_field_name("body")
        .map(children)
        .unwrap_or_default();
    let mut earlier = members
        .into_iter()
        .filter(|it| it.start_byte() < member.start_byte());
    match earlier.rfind(|it| it.kind() == "access_specifier") {
        Some(label) => parsed.text_of(label).starts_with("public"),
        None => class.kind() == "struct_specifier",
    }
}
