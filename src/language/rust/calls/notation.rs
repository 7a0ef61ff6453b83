//! How Rust spells values.

use crate::language::calls::{Callable, Notation, Role, Shape, Value, type_arguments};

pub struct RustNotation;

/// The type that a reference leads to, or the type itself.
fn behind(of_type: &str) -> &str {
    of_type.trim_start_matches('&').trim_start_matches("mut ")
}

impl Notation for RustNotation {
    fn null(&self, _: &str) -> &'static str {
        "None"
    }

    fn is_character(&self, of_type: &str) -> bool {
        behind(of_type) == "char"
    }

    fn group(&self, shape: Shape, items: Vec<String>, of_type: &str) -> String {
        let (all, of_type) = (items.join(", "), behind(of_type));
        let name = of_type.split('<').next().filter(|it| !it.is_empty());
        match shape {
            _ if of_type.starts_with('[') => format!("[{all}]"),
            Shape::Tuple => format!("({all})"),
            Shape::List if of_type.starts_with('(') => format!("({all})"),
            Shape::List => format!("vec![{all}]"),
            Shape::Set => format!("{}::from([{all}])", name.unwrap_or("HashSet")),
            Shape::Map => {
                let entries = items.chunks(2).map(|it| format!("({})", it.join(", ")));
                let entries = Vec::from_iter(entries).join(", ");
                format!("{}::from([{entries}])", name.unwrap_or("HashMap"))
            }
        }
    }

    fn record(&self, name: &str, fields: Vec<(&str, String)>) -> String {
        if fields.iter().any(|(field, _)| field.is_empty()) {
            let values = Vec::from_iter(fields.into_iter().map(|(_, value)| value));
            return format!("{name}({})", values.join(", "));
        }
        let fields = fields
            .iter()
            .map(|(field, value)| format!("{field}: {value}"));
        format!("{name} {{ {} }}", Vec::from_iter(fields).join(", "))
    }

    fn wrapper(&self, of_type: &str) -> Option<(String, &'static str)> {
        let wrap = match behind(of_type).split('<').next()? {
            "Option" => "Some",
            "Result" => "Ok",
            _ => return None,
        };
        Some((type_arguments(of_type).into_iter().next()?, wrap))
    }

    fn pass(&self, argument: String, of_type: &str) -> String {
        if of_type.starts_with("&mut ") {
            format!("&mut {argument}")
        } else if of_type.starts_with('&') && !argument.starts_with('"') {
            format!("&{argument}")
        } else {
            argument
        }
    }

    fn callee(&self, callable: &Callable) -> String {
        match (&callable.owner, callable.role) {
            (_, Role::Constructor) => format!("{}::new", callable.name),
            (Some(owner), _) => format!("{owner}::{}", callable.name),
            (None, _) => callable.name.clone(),
        }
    }

    fn typed(&self, literal: String, value: &Value, of_type: &str) -> String {
        match (value, behind(of_type)) {
            (Value::Text(_), "String") => format!("String::from({literal})"),
            (Value::Int(_), "f32" | "f64") => literal + ".0",
            _ => literal,
        }
    }

    fn declare(&self, name: &str, value: &str, _: &str) -> String {
        format!("let mut {name} = {value}")
    }

    fn raise(&self) -> &'static str {
        "fail with"
    }
}
