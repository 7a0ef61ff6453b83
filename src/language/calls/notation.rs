//! Spells values and calls as a student's language would.

use super::callable::{Callable, Role};
use super::value::{Shape, Value};
use crate::support::text::escape;

/// `of_type` is always a type in the language's own words, or is empty if that is not known.
pub trait Notation: Sync {
    fn null(&self, of_type: &str) -> &'static str;

    fn truth(&self, truth: bool) -> &'static str {
        if truth { "true" } else { "false" }
    }

    /// Whether a string of one character is of a type of its own here.
    fn is_character(&self, of_type: &str) -> bool;

    /// In a map, keys and values alternate.
    fn group(&self, shape: Shape, items: Vec<String>, of_type: &str) -> String;

    fn record(&self, name: &str, fields: Vec<(&str, String)>) -> String;

    /// The types of a group's items: one for them all, or several that take turns.
    fn item_types(&self, of_type: &str) -> Vec<String> {
        type_arguments(of_type)
    }

    /// The type inside one such as an option, and the function that wraps a value in it.
    fn wrapper(&self, _of_type: &str) -> Option<(String, &'static str)> {
        None
    }

    /// An argument as it is passed, by reference for instance.
    fn pass(&self, argument: String, _of_type: &str) -> String {
        argument
    }

    /// What stands before the arguments in a call that has no object.
    fn callee(&self, callable: &Callable) -> String {
        match (&callable.owner, callable.role) {
            (Some(owner), Role::Function) => format!("{owner}.{}", callable.name),
            _ => callable.name.clone(),
        }
    }

    /// The same in a program that stands outside the student's files.
    fn callee_from_outside(&self, callable: &Callable) -> String {
        self.callee(callable)
    }

    /// A literal as a compiler needs it for this type, where a reader would do with less.
    fn typed(&self, literal: String, _: &Value, _of_type: &str) -> String {
        literal
    }

    /// A statement that gives a variable its value, without its end.
    fn declare(&self, name: &str, value: &str, of_type: &str) -> String;

    fn end_of_statement(&self) -> &'static str {
        ";"
    }

    /// The verb for an error, as in "should raise".
    fn raise(&self) -> &'static str {
        "throw"
    }
}

/// Only so many items of a group are spelt. No line has room for more.
const MAX_ITEMS: usize = 200;

/// Who is to read a spelling.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    Person,
    Compiler,
}

/// The result is escaped, and is on one line.
pub fn spell(value: &Value, of_type: &str, notation: &dyn Notation, reader: Reader) -> String {
    let literal = literal(value, of_type, notation, reader);
    match reader {
        Reader::Person => literal,
        Reader::Compiler => notation.typed(literal, value, of_type),
    }
}

fn literal(value: &Value, of_type: &str, notation: &dyn Notation, reader: Reader) -> String {
    if let Some((inner, wrap)) = notation.wrapper(of_type)
        && !matches!(value, Value::Null | Value::Opaque(_))
    {
        return format!("{wrap}({})", spell(value, &inner, notation, reader));
    }

    match value {
        Value::Null => notation.null(of_type).into(),
        Value::Bool(truth) => notation.truth(*truth).into(),
        Value::Int(digits) => digits.clone(),
        Value::Float(number) => format!("{number:?}"),
        Value::Single(number) => format!("{number:?}"),
        Value::Text(bytes) if value.length() == Some(1) && notation.is_character(of_type) => {
            quoted(bytes, b'\'')
        }
        Value::Text(bytes) => quoted(bytes, b'"'),
        Value::Opaque(words) => escape(words),
        Value::Slot(_) => value.to_string(),
        Value::Group(shape, items) => {
            let mut types = notation.item_types(of_type);
            if types.is_empty() {
                types.push(String::new());
            }
            let most = if reader == Reader::Person {
                MAX_ITEMS
            } else {
                usize::MAX
            };
            let typed = items.iter().take(most).zip(types.iter().cycle());
            let items = typed.map(|(item, of_type)| spell(item, of_type, notation, reader));
            notation.group(*shape, items.collect(), of_type)
        }
        Value::Record(name, fields) => {
            let fields = fields.iter();
            let fields =
                fields.map(|(name, value)| (name.as_str(), spell(value, "", notation, reader)));
            escape(notation.record(name, fields.collect()))
        }
    }
}

fn quoted(bytes: &[u8], quote: u8) -> String {
    let mut spelt = vec![quote];
    for &byte in bytes {
        if byte == quote || byte == b'\\' {
            spelt.push(b'\\');
        }
        spelt.push(byte);
    }
    spelt.push(quote);
    escape(spelt)
}

/// What stands in a type's outermost brackets: `K` and `V` for `Map<K, V>`, or `T` for `[T; 3]`.
pub fn type_arguments(of_type: &str) -> Vec<String> {
    let mut arguments = vec![String::new()];
    let mut depth = 0;
    for c in of_type.chars() {
        let was_inside = depth > 0;
        match c {
            '<' | '[' | '(' => depth += 1,
            '>' | ']' | ')' => depth -= 1,
            _ => {}
        }
        match (c, depth, arguments.last_mut()) {
            (';', 1, _) => break,
            (_, 0, _) if was_inside => break,
            (',', 1, _) => arguments.push(String::new()),
            (_, _, Some(last)) if was_inside => last.push(c),
            _ => {}
        }
    }

    let trimmed = arguments.iter().map(|it| it.trim().to_owned());
    trimmed.filter(|it| !it.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_type_is_taken_apart_at_its_outermost_commas() {
        assert_eq!(type_arguments("Map<A, List<B, C>>"), ["A", "List<B, C>"]);
        assert_eq!(type_arguments("&mut [(A, B); 3]"), ["(A, B)"]);
        assert!(type_arguments("int[]").is_empty() && type_arguments("int").is_empty());
    }
}
