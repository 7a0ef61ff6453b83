//! How Java spells values.

use crate::language::calls::{Callable, Notation, Role, Shape, Value, type_arguments};

pub struct JavaNotation;

impl Notation for JavaNotation {
    fn null(&self, _: &str) -> &'static str {
        "null"
    }

    fn is_character(&self, of_type: &str) -> bool {
        matches!(of_type, "char" | "Character")
    }

    fn group(&self, shape: Shape, items: Vec<String>, of_type: &str) -> String {
        let all = items.join(", ");
        match shape {
            _ if of_type.ends_with("[]") => format!("{{{all}}}"),
            Shape::Set => format!("Set.of({all})"),
            Shape::Map => format!("Map.of({all})"),
            Shape::List | Shape::Tuple => format!("List.of({all})"),
        }
    }

    fn record(&self, name: &str, fields: Vec<(&str, String)>) -> String {
        let values = Vec::from_iter(fields.into_iter().map(|(_, value)| value));
        format!("new {name}({})", values.join(", "))
    }

    fn item_types(&self, of_type: &str) -> Vec<String> {
        match of_type.strip_suffix("[]") {
            Some(item) => vec![item.to_owned()],
            None => type_arguments(of_type),
        }
    }

    fn pass(&self, argument: String, of_type: &str) -> String {
        if argument.starts_with('{') {
            return format!("new {of_type}{argument}");
        }
        argument
    }

    fn callee(&self, callable: &Callable) -> String {
        match callable.role {
            Role::Constructor => format!("new {}", callable.name),
            _ => callable.name.clone(),
        }
    }

    fn callee_from_outside(&self, callable: &Callable) -> String {
        match (&callable.owner, callable.role) {
            (Some(owner), Role::Function) => format!("{owner}.{}", callable.name),
            _ => self.callee(callable),
        }
    }

    /// What `List.of` and its like make cannot be changed.
    fn typed(&self, literal: String, value: &Value, of_type: &str) -> String {
        let class = of_type.split('<').next().unwrap_or_default();
        let class = class.trim_start_matches("java.util.");
        match (value, class) {
            (Value::Int(_), "long" | "Long") => literal + "L",
            (Value::Int(_), "Double") => literal + ".0",
            (Value::Int(_) | Value::Float(_), "float" | "Float") => literal + "f",
            (Value::Int(_), "byte" | "short") => format!("({class}) {literal}"),
            (Value::Group(shape, _), _) if !of_type.ends_with("[]") => {
                let class = match (class, shape) {
                    ("Queue" | "Deque", _) => "ArrayDeque",
                    ("" | "Set" | "Collection", Shape::Set) | ("Set", _) => "HashSet",
                    ("" | "Map", Shape::Map) => "HashMap",
                    ("" | "List" | "Collection" | "Iterable", _) => "ArrayList",
                    _ => class,
                };
                format!("new {class}<>({literal})")
            }
            _ => literal,
        }
    }

    fn declare(&self, name: &str, value: &str, of_type: &str) -> String {
        let of_type = if of_type.is_empty() { "var" } else { of_type };
        format!("{of_type} {name} = {value}")
    }
}
