//! How Python spells values.

use crate::language::calls::{Notation, Shape};

pub struct PythonNotation;

impl Notation for PythonNotation {
    fn null(&self, _: &str) -> &'static str {
        "None"
    }

    fn truth(&self, truth: bool) -> &'static str {
        if truth { "True" } else { "False" }
    }

    fn is_character(&self, _: &str) -> bool {
        false
    }

    fn group(&self, shape: Shape, items: Vec<String>, _: &str) -> String {
        let all = items.join(", ");
        match (shape, items.len()) {
            (Shape::List, _) => format!("[{all}]"),
            (Shape::Tuple, 1) => format!("({all},)"),
            (Shape::Tuple, _) => format!("({all})"),
            (Shape::Set, 0) => "set()".into(),
            (Shape::Set, _) => format!("{{{all}}}"),
            (Shape::Map, _) => {
                let entries = Vec::from_iter(items.chunks(2).map(|it| it.join(": ")));
                format!("{{{}}}", entries.join(", "))
            }
        }
    }

    fn record(&self, name: &str, fields: Vec<(&str, String)>) -> String {
        let fields = fields.into_iter().map(|(field, value)| match field {
            "" => value,
            _ => format!("{field}={value}"),
        });
        format!("{name}({})", Vec::from_iter(fields).join(", "))
    }

    fn declare(&self, name: &str, value: &str, _: &str) -> String {
        format!("{name} = {value}")
    }

    fn end_of_statement(&self) -> &'static str {
        ""
    }

    fn raise(&self) -> &'static str {
        "raise"
    }
}
