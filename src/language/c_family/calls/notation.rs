//! How C and C++ spell values.

use crate::language::calls::{Callable, Notation, Role, Shape, type_arguments};

pub struct CNotation;
pub struct CppNotation;

/// Without `const` and `&`.
fn plain(of_type: &str) -> String {
    of_type
        .replace("const", "")
        .replace('&', "")
        .trim()
        .to_owned()
}

/// What an array or a pointer holds, if it is one.
fn item_of(of_type: &str) -> Option<String> {
    let of_type = plain(of_type);
    match (of_type.find('['), of_type.find(']')) {
        (Some(open), Some(close)) => Some(format!("{}{}", &of_type[..open], &of_type[close + 1..])),
        _ => Some(of_type.strip_suffix('*')?.trim().to_owned()),
    }
}

fn braces(shape: Shape, items: Vec<String>) -> String {
    if shape == Shape::Map {
        let entries = items.chunks(2).map(|it| format!("{{{}}}", it.join(", ")));
        return braces(Shape::List, entries.collect());
    }
    format!("{{{}}}", items.join(", "))
}

fn declaration(name: &str, value: &str, of_type: &str, unknown: &str) -> String {
    match item_of(of_type) {
        Some(item) if value.starts_with(['{', '"']) => {
            let (item, rows) = item.split_at(item.find('[').unwrap_or(item.len()));
            format!("{item} {name}[]{rows} = {value}")
        }
        // A number that is passed by its address.
        Some(item) if value.starts_with(|c: char| c.is_numeric() || c == '-') => {
            format!("{item} {name} = {value}")
        }
        _ if of_type.is_empty() => format!("{unknown}{name} = {value}"),
        _ if of_type.ends_with('*') => format!("{of_type}{name} = {value}"),
        _ => format!("{} {name} = {value}", plain(of_type)),
    }
}

impl Notation for CNotation {
    fn null(&self, _: &str) -> &'static str {
        "NULL"
    }

    fn is_character(&self, of_type: &str) -> bool {
        plain(of_type) == "char"
    }

    fn group(&self, shape: Shape, items: Vec<String>, _: &str) -> String {
        braces(shape, items)
    }

    fn record(&self, name: &str, fields: Vec<(&str, String)>) -> String {
        let fields = fields.into_iter().map(|(field, value)| match field {
            "" => value,
            _ => format!(".{field} = {value}"),
        });
        format!("({name}){}", braces(Shape::List, fields.collect()))
    }

    fn item_types(&self, of_type: &str) -> Vec<String> {
        Vec::from_iter(item_of(of_type))
    }

    fn pass(&self, argument: String, of_type: &str) -> String {
        match item_of(of_type) {
            Some(item) if argument.starts_with('{') => {
                let (item, rows) = item.split_at(item.find('[').unwrap_or(item.len()));
                format!("({item}[]{rows}){argument}")
            }
            _ => argument,
        }
    }

    fn declare(&self, name: &str, value: &str, of_type: &str) -> String {
        declaration(name, value, of_type, "")
    }
}

impl Notation for CppNotation {
    fn null(&self, of_type: &str) -> &'static str {
        if of_type.contains("optional") {
            "std::nullopt"
        } else {
            "nullptr"
        }
    }

    fn is_character(&self, of_type: &str) -> bool {
        plain(of_type) == "char"
    }

    fn group(&self, shape: Shape, items: Vec<String>, _: &str) -> String {
        braces(shape, items)
    }

    fn record(&self, name: &str, fields: Vec<(&str, String)>) -> String {
        let values = fields.into_iter().map(|(_, value)| value);
        format!("{name}{}", braces(Shape::List, values.collect()))
    }

    fn item_types(&self, of_type: &str) -> Vec<String> {
        item_of(of_type).map_or_else(|| type_arguments(of_type), |item| vec![item])
    }

    fn callee(&self, callable: &Callable) -> String {
        match (&callable.owner, callable.role) {
            (Some(owner), Role::Function) => format!("{owner}::{}", callable.name),
            _ => callable.name.clone(),
        }
    }

    fn declare(&self, name: &str, value: &str, of_type: &str) -> String {
        declaration(name, value, of_type, "auto ")
    }
}
