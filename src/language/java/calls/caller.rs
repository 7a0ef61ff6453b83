//! Finds the methods and constructors of Java files, and makes the program that calls them.

use super::notation::JavaNotation;
use super::types::TYPES;
use crate::language::calls::{
    Callable, Caller, ErrorNames, Notation, Order, Role, Stub, Suspect, Traits, camel_case,
    fields_set_to, in_braces,
};
use crate::language::java::grammar::JavaGrammar;
use crate::language::java::toolchain::{DESCRIPTORS, package};
use crate::language::plan::Program;
use crate::language::syntax::{Grammar, Parsed, children, line};
use crate::store::Files;
use crate::support::error::Result;
use crate::support::files::base_name;
use crate::support::text::on_one_line;
use tree_sitter::Node;

const CLASSES: [&str; 4] = [
    "class_declaration",
    "record_declaration",
    "enum_declaration",
    "interface_declaration",
];

pub struct JavaCaller;

impl Caller for JavaCaller {
    fn traits(&self) -> Traits {
        Traits {
            types: Some(&TYPES),
            has_reflection: true,
            has_only_classes: true,
            has_bare_arrays: false,
            is_procedural: false,
            errors: Some(ErrorNames::Java),
            usual_name: camel_case,
        }
    }

    fn notation(&self) -> &'static dyn Notation {
        &JavaNotation
    }

    fn callables(&self, files: &Files) -> Result<Vec<Callable>> {
        let mut callables = Vec::new();
        for (file, blob) in files.iter().filter(|(name, _)| is_source(name)) {
            if let Some(parsed) = JavaGrammar.parse(blob.text()?) {
                let finder = Finder {
                    parsed: &parsed,
                    file,
                };
                let prefix = package(&parsed).map_or(String::new(), |name| name + ".");
                finder.add_types(parsed.root(), &prefix, &mut callables);
            }
        }
        Ok(callables)
    }

    /// Such as `Lab:count(String,char)(int[],?)`, in which `?` is any type parameter.
    fn exact_entry(&self, callee: &Callable, signatures: &[Callable]) -> String {
        let mut entry = callee.entry.clone();
        for signature in signatures {
            let types = Vec::from_iter(signature.parameters.iter().map(|it| erased(it)));
            entry += &format!("({})", types.join(","));
        }
        entry
    }

    fn program(&self, order: &Order) -> Result<(Program, Files)> {
        let files = order.files().into_keys();
        let program = Program {
            sources: Vec::from_iter(files.filter(|it| is_source(it) && order.wants_file(it))),
            makes_calls: true,
            ..Program::default()
        };
        Ok((program, order.students.clone()))
    }

    fn stub(&self, text: &str, suspect: Suspect, exit_code: i32) -> Option<Stub> {
        let body = |code| format!("{{ Runtime.getRuntime().halt({code}); throw new Error(); }}");
        in_braces(&JavaGrammar, text, suspect, body, exit_code)
    }
}

/// `java.util.List<T>[]` as `List[]`, and `T[]` as `?[]`.
fn erased(of_type: &str) -> String {
    let name = of_type.split(['<', '[']).next().unwrap_or(of_type).trim();
    let name = name.rsplit('.').next().unwrap_or(name);
    let after_arguments = of_type.rsplit('>').next().unwrap_or(of_type);

    let name = if name.len() == 1 { "?" } else { name };
    name.to_owned() + &"[]".repeat(after_arguments.matches('[').count())
}

fn is_source(name: &str) -> bool {
    name.ends_with(".java") && !DESCRIPTORS.contains(&base_name(name))
}

struct Finder<'a> {
    parsed: &'a Parsed,
    file: &'a str,
}

impl Finder<'_> {
    /// `prefix` is what the JVM has before the name of a type that lies in `outer`.
    fn add_types(&self, outer: Node, prefix: &str, callables: &mut Vec<Callable>) {
        for node in children(outer)
            .into_iter()
            .filter(|it| CLASSES.contains(&it.kind()))
        {
            let (Some(name), Some(body)) = (
                self.parsed.field(node, "name"),
                node.child_by_field_name("body"),
            ) else {
                continue;
            };
            let class = format!("{prefix}{name}");

            for member in children(body) {
                callables.extend(self.member(member, name, &class));
            }
            // A class has a constructor even if it declares none.
            callables.extend(self.callable(node, Role::Constructor, name, &class));
            self.add_types(body, &format!("{class}$"), callables);
        }
    }

    fn member(&self, node: Node, owner: &str, class: &str) -> Option<Callable> {
        let modifiers = node.child(0).filter(|it| it.kind() == "modifiers");
        let is_static =
            modifiers.is_some_and(|it| children(it).iter().any(|it| it.kind() == "static"));
        let role = match node.kind() {
            "constructor_declaration" => Role::Constructor,
            "method_declaration" if is_static => Role::Function,
            "method_declaration" => Role::Method,
            _ => return None,
        };
        self.callable(node, role, owner, class)
    }

    fn callable(&self, node: Node, role: Role, owner: &str, class: &str) -> Option<Callable> {
        let name = self.parsed.field(node, "name")?;
        let list = node.child_by_field_name("parameters");
        let parameters = list.map(children).unwrap_or_default().into_iter();
        let names = parameters
            .clone()
            .filter_map(|it| self.parsed.field(it, "name"));
        let parameter_names = Vec::from_iter(names.map(String::from));
        let mut fields_set = Vec::new();
        if role == Role::Constructor {
            let tokens = self.parsed.tokens(node, |it| it.kind() == "class_body");
            fields_set = fields_set_to(&parameter_names, &tokens);
        }
        let parameters = Vec::from_iter(parameters.filter_map(|it| self.type_of(it)));
        let end = list.or(node.child_by_field_name("name"))?.end_byte();

        Some(Callable {
            role,
            name: name.to_owned(),
            owner: (role != Role::Constructor).then(|| owner.to_owned()),
            entry: match role {
                Role::Method => Callable::entry_of_method(name),
                Role::Function => format!("{class}:{name}"),
                _ => format!("{class}:"),
            },
            required: parameters.len(),
            parameters,
            fields_set,
            parameter_names,
            is_void: self.parsed.field(node, "type") == Some("void"),
            returns: self.parsed.field(node, "type").unwrap_or(name).to_owned(),
            generics: Vec::new(),
            header: on_one_line(self.parsed.text.get(node.start_byte()..end)?),
            file: self.file.to_owned(),
            line: line(node),
        })
    }

    fn type_of(&self, parameter: Node) -> Option<String> {
        match parameter.kind() {
            "formal_parameter" => {
                let dimensions = self
                    .parsed
                    .field(parameter, "dimensions")
                    .unwrap_or_default();
                Some(format!(
                    "{}{dimensions}",
                    self.parsed.field(parameter, "type")?
                ))
            }
            "spread_parameter" => Some(format!("{}[]", self.parsed.text_of(parameter.child(0)?))),
            _ => None,
        }
    }
}
