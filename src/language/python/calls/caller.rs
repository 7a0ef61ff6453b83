//! Finds what Python files offer to be called, and makes the program that calls it.

use super::notation::PythonNotation;
use super::stubs;
use crate::language::calls::{
    Callable, Caller, ErrorNames, Notation, Order, Role, Stub, Suspect, Traits, fields_set_to,
    snake_case,
};
use crate::language::plan::Program;
use crate::language::python::grammar::PythonGrammar;
use crate::language::syntax::{Grammar, Parsed, Scope, Sort, bindings, children, line};
use crate::store::{Blob, Files};
use crate::support::error::Result;
use crate::support::text::on_one_line;
use tree_sitter::Node;

/// In a folder of its own, so that no file of a student's is found in place of what it imports.
const DRIVER: [(&str, &str); 3] = [
    (
        ".fairmark/fairmark_calls.py",
        include_str!("fairmark_calls.py"),
    ),
    (
        ".fairmark/fairmark_loader.py",
        include_str!("fairmark_loader.py"),
    ),
    (
        ".fairmark/fairmark_values.py",
        include_str!("fairmark_values.py"),
    ),
];

pub const DRIVERS_MODULES: [&str; 5] = ["__future__", "ast", "enum", "importlib.util", "typing"];

pub struct PythonCaller;

impl Caller for PythonCaller {
    fn traits(&self) -> Traits {
        Traits {
            types: None,
            has_reflection: true,
            has_only_classes: false,
            has_bare_arrays: false,
            is_procedural: false,
            errors: Some(ErrorNames::Python),
            usual_name: snake_case,
        }
    }

    fn notation(&self) -> &'static dyn Notation {
        &PythonNotation
    }

    fn callables(&self, files: &Files) -> Result<Vec<Callable>> {
        let (mut defined, mut bound) = (Vec::new(), Vec::new());
        for (file, blob) in files.iter().filter(|(name, _)| name.ends_with(".py")) {
            if let Some(parsed) = PythonGrammar.parse(blob.text()?) {
                // Of two definitions, the later one holds.
                let nodes = Vec::from_iter(parsed.nodes()).into_iter().rev();
                defined.extend(nodes.filter_map(|it| definition(&parsed, it, file)));
                bound.extend(other_names(&parsed, file));
            }
        }
        defined.extend(bound);
        Ok(defined)
    }

    fn program(&self, order: &Order) -> Result<(Program, Files)> {
        // A source that is listed is checked for its syntax.
        let mut sources = vec![DRIVER[0].0.to_owned()];
        let files = order.files().into_keys();
        sources.extend(files.filter(|name| name.ends_with(".py") && order.wants_file(name)));

        let program = Program {
            sources,
            replace: Files::from(DRIVER.map(|(name, text)| (name.to_owned(), Blob::new(text)))),
            ..Program::default()
        };
        Ok((program, order.students.clone()))
    }

    fn stub(&self, text: &str, suspect: Suspect, exit_code: i32) -> Option<Stub> {
        match suspect {
            Suspect::At { line, .. } => stubs::at_line(text, line, exit_code),
            Suspect::Named(_) | Suspect::Using(_) => None,
        }
    }
}

/// A class, a function or a method, unless it lies inside a function.
fn definition(parsed: &Parsed, node: Node, file: &str) -> Option<Callable> {
    let is_definition = |it: &Node| matches!(it.kind(), "function_definition" | "class_definition");
    if !is_definition(&node) {
        return None;
    }
    let name = parsed.field(node, "name")?.to_owned();
    let around = std::iter::successors(node.parent(), Node::parent).find(is_definition);

    let (role, owner) = match (node.kind(), around) {
        ("class_definition", None) => (Role::Constructor, None),
        (_, None) => (Role::Function, None),
        ("function_definition", Some(class)) if class.kind() == "class_definition" => {
            (Role::Method, parsed.field(class, "name").map(String::from))
        }
        _ => return None,
    };
    let body = node.child_by_field_name("body")?;
    let header = parsed.text.get(node.start_byte()..body.start_byte())?;
    let header = header.split('#').next().unwrap_or(header);
    let (parameter_names, fields_set) = parameters_of_init(parsed, body);

    Some(Callable {
        role,
        entry: match role {
            Role::Method => Callable::entry_of_method(&name),
            _ => format!("{file}:{name}"),
        },
        name,
        owner,
        header: on_one_line(header),
        parameter_names,
        fields_set,
        is_void: role != Role::Constructor && !returns_a_value(parsed, node),
        file: file.to_owned(),
        line: line(node),
        ..Callable::default()
    })
}

/// A decorator may make it return one.
fn returns_a_value(parsed: &Parsed, function: Node) -> bool {
    let is_decorated = function
        .parent()
        .is_some_and(|it| it.kind() == "decorated_definition");
    let mut nodes = parsed.walk(function, |_| false);
    is_decorated
        || nodes.any(|it| matches!(it.kind(), "return_statement" | "yield") && it.child_count() > 1)
}

/// Those after `self`, if this is the body of a class, and the field that each sets.
fn parameters_of_init(parsed: &Parsed, body: Node) -> (Vec<String>, Vec<String>) {
    let init = children(body)
        .into_iter()
        .find(|it| parsed.field(*it, "name") == Some("__init__"));
    let list = init.and_then(|it| it.child_by_field_name("parameters"));
    let parameters = list
        .map(children)
        .unwrap_or_default()
        .into_iter()
        .filter(Node::is_named);
    let names = parameters
        .skip(1)
        .filter_map(|it| parsed.tokens(it, |_| false).first().copied());
    let mut tokens = init
        .map(|it| parsed.tokens(it, |it| it.kind() == "parameters"))
        .unwrap_or_default();
    tokens.push(";");

    let names = Vec::from_iter(names.map(String::from));
    let fields = fields_set_to(&names, &tokens);
    (names, fields)
}

/// A variable may hold a function, and so may a name that is imported.
fn other_names(parsed: &Parsed, file: &str) -> Vec<Callable> {
    let mut names = Vec::new();
    for binding in bindings(&PythonGrammar, parsed) {
        if binding.scope == Scope::File && binding.sort == Sort::Variable {
            names.push((binding.name.to_owned(), line(binding.site)));
        }
    }
    for node in parsed.nodes() {
        let aliases = PythonGrammar.aliases(parsed, node).into_iter();
        names.extend(aliases.filter_map(|alias| Some((alias.name?, line(node)))));
    }

    let callables = names.into_iter().map(|(name, line)| Callable {
        entry: format!("{file}:{name}"),
        name,
        file: file.to_owned(),
        line,
        ..Callable::default()
    });
    callables.collect()
}
