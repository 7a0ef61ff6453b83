//! Matches the fields of an answer's records with those of a hand-in's.

use crate::language::calls::{Callable, Value, plain_field};
use crate::support::text::letters;

pub fn is_same_field(a: &str, b: &str) -> bool {
    a == b || letters(&plain_field(a)) == letters(&plain_field(b))
}

fn has_field(fields: &[(String, Value)], name: &str) -> bool {
    fields.iter().any(|(own, _)| is_same_field(own, name))
}

/// The first that the answer names, and that the hand-in's record does not show.
pub fn missing_field<'a>(expected: &'a Value, got: &Value) -> Option<&'a String> {
    let (Value::Record(_, wanted), Value::Record(_, own)) = (expected, got) else {
        return None;
    };
    let mut names = wanted.iter().map(|it| &it.0).filter(|it| !it.is_empty());
    names.find(|name| !has_field(own, name))
}

/// The names of the parameters of a constructor of this record, if each is a field of it.
fn fields_of_constructor<'a>(
    record: &Value,
    count: usize,
    makers: &'a [Callable],
) -> Option<&'a [String]> {
    let Value::Record(name, fields) = record else {
        return None;
    };
    let constructors = makers.iter().filter(|it| it.name == *name);
    let lists = constructors.flat_map(|it| [&it.parameter_names, &it.fields_set]);
    let mut names = lists.filter_map(|it| it.get(..count));
    names.find(|names| names.iter().all(|name| has_field(fields, name)))
}

/// An answer such as `Point(1, 2)` gives its fields in the order of the constructor, which need not
/// be that in which the hand-in declares them. This names them, after the like record in `got`.
pub fn by_constructors(expected: &Value, got: &Value, makers: &[Callable]) -> Value {
    match expected {
        Value::Group(shape, items) => {
            let named = items.iter().map(|it| by_constructors(it, got, makers));
            Value::Group(*shape, named.collect())
        }
        Value::Record(name, fields) => {
            let unnamed = fields
                .iter()
                .take_while(|(field, _)| field.is_empty())
                .count();
            let like = if unnamed > 0 {
                record_in(got, name)
            } else {
                None
            };
            let names = like.and_then(|it| fields_of_constructor(it, unnamed, makers));
            let named = fields.iter().enumerate().map(|(place, (field, value))| {
                let field = names.and_then(|it| it.get(place)).unwrap_or(field);
                (field.clone(), by_constructors(value, got, makers))
            });
            Value::Record(name.clone(), named.collect())
        }
        other => other.clone(),
    }
}

fn record_in<'a>(value: &'a Value, wanted: &str) -> Option<&'a Value> {
    match value {
        Value::Record(name, _) if name == wanted => Some(value),
        Value::Record(_, fields) => fields.iter().find_map(|(_, it)| record_in(it, wanted)),
        _ => value.items().iter().find_map(|it| record_in(it, wanted)),
    }
}

/// For a report, in which a record is spelt as a call of its constructor.
pub fn in_constructors_order(value: &Value, makers: &[Callable]) -> Value {
    match value {
        Value::Group(shape, items) => Value::Group(
            *shape,
            items
                .iter()
                .map(|it| in_constructors_order(it, makers))
                .collect(),
        ),
        Value::Record(name, fields) => {
            let names = fields_of_constructor(value, fields.len(), makers).unwrap_or_default();
            let mut fields = fields.clone();
            fields.sort_by_key(|(field, _)| names.iter().position(|it| is_same_field(it, field)));
            Value::Record(name.clone(), fields)
        }
        other => other.clone(),
    }
}
