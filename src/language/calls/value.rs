//! A value that is passed to a call or comes from one, and its form as a line of text.

use serde::{Deserialize, Serialize};
use std::fmt::{self, Display, Write};

/// Drivers stop well before this, and so it bounds only what a program writes by itself.
const MAX_DEPTH: usize = 256;

/// It is stored as its line of text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Value {
    Null,
    Bool(bool),
    /// Of any size, in decimal digits.
    Int(String),
    Float(f64),
    /// A float of 32 bits.
    Single(f32),
    /// A string or a character. One from C need not be UTF-8.
    Text(Vec<u8>),
    /// In a map, keys and values alternate.
    Group(Shape, Vec<Value>),
    /// A struct or an object. A field that is given by its place has an empty name.
    Record(String, Vec<(String, Value)>),
    /// Something that cannot be looked into, as it is to be shown. It equals nothing.
    Opaque(String),
    /// What the step of this number gave. Only a request has it.
    Slot(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    List,
    Tuple,
    Set,
    Map,
}

const SHAPES: [(Shape, &str); 4] = [
    (Shape::List, "l"),
    (Shape::Tuple, "u"),
    (Shape::Set, "z"),
    (Shape::Map, "m"),
];

impl Value {
    pub fn int(number: impl Display) -> Value {
        Value::Int(number.to_string())
    }

    pub fn text(text: &str) -> Value {
        Value::Text(text.into())
    }

    pub fn list(items: impl IntoIterator<Item = Value>) -> Value {
        Value::Group(Shape::List, Vec::from_iter(items))
    }

    pub fn as_number(&self) -> Option<f64> {
        match self {
            Value::Int(digits) => digits.parse().ok(),
            Value::Float(number) => Some(*number),
            Value::Single(number) => Some(f64::from(*number)),
            _ => None,
        }
    }

    pub fn as_count(&self) -> Option<usize> {
        match self {
            Value::Int(digits) => digits.parse().ok(),
            _ => None,
        }
    }

    pub fn as_string(&self) -> Option<String> {
        match self {
            Value::Text(bytes) => Some(String::from_utf8_lossy(bytes).into_owned()),
            _ => None,
        }
    }

    /// The items of a group, and none of anything else.
    pub fn items(&self) -> &[Value] {
        match self {
            Value::Group(_, items) => items,
            _ => &[],
        }
    }

    /// What `len` gives.
    pub fn length(&self) -> Option<usize> {
        match self {
            Value::Group(Shape::Map, items) => Some(items.len() / 2),
            Value::Group(_, items) => Some(items.len()),
            _ => Some(self.as_string()?.chars().count()),
        }
    }

    /// All that it holds, at any depth, and that holds nothing more.
    pub fn leaves(&self) -> Vec<&Value> {
        match self {
            Value::Group(_, items) => items.iter().flat_map(Value::leaves).collect(),
            Value::Record(_, fields) => fields.iter().flat_map(|(_, it)| it.leaves()).collect(),
            leaf => vec![leaf],
        }
    }

    /// With each set and map in a fixed order, so that a report is the same on every run.
    pub fn sorted(self) -> Value {
        match self {
            Value::Record(name, fields) => Value::Record(
                name,
                fields
                    .into_iter()
                    .map(|(name, it)| (name, it.sorted()))
                    .collect(),
            ),
            Value::Group(shape, items) => {
                let items = Vec::from_iter(items.into_iter().map(Value::sorted));
                let width = match shape {
                    Shape::List | Shape::Tuple => return Value::Group(shape, items),
                    Shape::Set => 1,
                    Shape::Map => 2,
                };
                let mut entries = Vec::from_iter(items.chunks(width));
                entries.sort_by_cached_key(|it| {
                    (it[0].as_number().map(|it| it as i128), it[0].to_string())
                });
                Value::Group(shape, entries.concat())
            }
            other => other,
        }
    }

    /// `None` unless the line is exactly one value.
    pub fn parse(line: &str) -> Option<Value> {
        let mut words = line.split_ascii_whitespace();
        let value = read(&mut words, 0)?;
        words.next().is_none().then_some(value)
    }
}

fn read<'a>(words: &mut impl Iterator<Item = &'a str>, depth: usize) -> Option<Value> {
    let (sort, rest) = words.next()?.split_at_checked(1)?;
    match sort {
        "n" => return Some(Value::Null),
        "t" | "f" => return Some(Value::Bool(sort == "t")),
        "i" => return is_integer(rest).then(|| Value::Int(rest.into())),
        "d" => return rest.parse().ok().map(Value::Float),
        "g" => return rest.parse().ok().map(Value::Single),
        "s" => return from_hex(rest).map(Value::Text),
        "o" => return Value::Text(from_hex(rest)?).as_string().map(Value::Opaque),
        "@" => return rest.parse().ok().map(Value::Slot),
        _ if depth == MAX_DEPTH => return None,
        _ => {}
    }

    let mut items = Vec::new();
    for _ in 0..rest.parse::<usize>().ok()? {
        items.push(read(words, depth + 1)?);
    }
    if sort == "r" {
        return record_of(items);
    }
    let (shape, _) = SHAPES.into_iter().find(|(_, letter)| *letter == sort)?;
    let is_whole = shape != Shape::Map || items.len().is_multiple_of(2);
    is_whole.then_some(Value::Group(shape, items))
}

/// Its name, and then each field's name and value.
fn record_of(items: Vec<Value>) -> Option<Value> {
    let mut items = items.into_iter();
    let name = items.next()?.as_string()?;
    let mut fields = Vec::new();
    while let Some(field) = items.next() {
        fields.push((field.as_string()?, items.next()?));
    }
    Some(Value::Record(name, fields))
}

fn is_integer(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

fn from_hex(hex: &str) -> Option<Vec<u8>> {
    let pairs = (0..hex.len()).step_by(2);
    pairs
        .map(|at| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok())
        .collect()
}

fn write_hex(f: &mut fmt::Formatter<'_>, sort: char, bytes: &[u8]) -> fmt::Result {
    f.write_char(sort)?;
    bytes.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
}

/// Words with spaces between, each a letter for its sort and then its data.
impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Null => f.write_str("n"),
            Value::Bool(truth) => f.write_str(if *truth { "t" } else { "f" }),
            Value::Int(digits) => write!(f, "i{digits}"),
            // Every language can read this spelling of infinity.
            Value::Float(it) => write!(f, "d{}", format!("{it:?}").replace("inf", "Infinity")),
            Value::Single(number) => write!(f, "g{number:?}"),
            Value::Text(bytes) => write_hex(f, 's', bytes),
            Value::Opaque(words) => write_hex(f, 'o', words.as_bytes()),
            Value::Slot(number) => write!(f, "@{number}"),
            Value::Group(shape, items) => {
                write!(f, "{}{}", SHAPES[*shape as usize].1, items.len())?;
                items.iter().try_for_each(|item| write!(f, " {item}"))
            }
            Value::Record(name, fields) => {
                write!(f, "r{} {}", 1 + 2 * fields.len(), Value::text(name))?;
                let mut fields = fields.iter();
                fields.try_for_each(|(name, value)| write!(f, " {} {value}", Value::text(name)))
            }
        }
    }
}

impl From<Value> for String {
    fn from(value: Value) -> String {
        value.to_string()
    }
}

impl TryFrom<String> for Value {
    type Error = &'static str;

    fn try_from(line: String) -> Result<Value, Self::Error> {
        Value::parse(&line).ok_or("this is not a value of a call")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_survives_its_line() {
        let point = Value::Record("P".into(), vec![("x".into(), Value::Single(0.1))]);
        let map = Value::Group(Shape::Map, vec![Value::text("é \n"), point]);
        let numbers = [f64::NEG_INFINITY, 1e300, 0.1].map(Value::Float);
        let others = [Value::Null, Value::Bool(true), Value::int(u128::MAX), map];
        let value = Value::list(numbers.into_iter().chain(others));

        assert_eq!(Value::parse(&value.to_string()), Some(value));
    }

    #[test]
    fn a_line_that_is_not_one_value_is_refused() {
        let deep = "l1 ".repeat(100_000) + "n";
        for line in [
            "",
            "n n",
            "l2 n",
            "i1x",
            "s0",
            "m1 n",
            "r2 s50 s78",
            "é",
            "l99999999999",
            &deep,
        ] {
            assert_eq!(Value::parse(line), None, "{line:.20}");
        }
    }
}
