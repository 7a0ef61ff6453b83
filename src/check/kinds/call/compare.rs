//! Compares values as values.

use super::fields::is_same_field;
use crate::language::calls::{Shape, Value};
use crate::support::text::{escape, letters};
use std::collections::HashMap;

/// Unless the spec says otherwise: for floats of 64 bits, and of 32.
const TOLERANCE: f64 = 1e-9;
const SINGLE_TOLERANCE: f64 = 1e-6;

#[derive(Clone, Copy, Default)]
pub struct Rules {
    /// How far a float may be off, absolutely or as a share of the expected one.
    pub tolerance: Option<f64>,
    /// A signature decided whether one side is a list, a tuple or a struct.
    pub is_loose: bool,
    /// One side is from a language in which a truth is a number.
    pub has_numbers_for_truths: bool,
    /// The hand-in is, and there an `int` may well hold a letter.
    pub has_numbers_for_letters: bool,
}

impl Rules {
    pub fn same(&self, expected: &Value, got: &Value) -> bool {
        match (expected, got) {
            (Value::Null, Value::Null) => true,
            (Value::Bool(a), Value::Bool(b)) => a == b,
            (Value::Int(a), Value::Int(b)) => a == b,
            (Value::Text(a), Value::Text(b)) => a == b,
            (Value::Text(letter), Value::Int(code)) => {
                self.has_numbers_for_letters
                    && letter.len() == 1
                    && letter[0].is_ascii_alphabetic()
                    && letter[0].to_string() == *code
            }
            (Value::Bool(truth), Value::Int(digits)) => {
                self.has_numbers_for_truths && *truth == (digits != "0")
            }
            (Value::Int(digits), Value::Bool(truth)) => {
                self.has_numbers_for_truths && *digits == u8::from(*truth).to_string()
            }
            (Value::Group(wanted, a), Value::Group(shape, b)) => {
                self.same_group((*wanted, a), (*shape, b))
            }
            (Value::Record(wanted, a), Value::Record(name, b)) => {
                (self.is_loose || letters(wanted) == letters(name)) && self.has_fields(a, b)
            }
            (Value::Group(shape, items), Value::Record(_, fields)) => {
                self.is_struct_of(*shape, items, fields)
            }
            (Value::Record(_, fields), Value::Group(Shape::Tuple, items)) if self.is_loose => {
                self.same_in_order(&Vec::from_iter(fields.iter().map(|it| it.1.clone())), items)
            }
            _ => self.same_number(expected, got),
        }
    }

    fn same_number(&self, expected: &Value, got: &Value) -> bool {
        let (Some(a), Some(b)) = (expected.as_number(), got.as_number()) else {
            return false;
        };
        let is_single = matches!(expected, Value::Single(_)) || matches!(got, Value::Single(_));
        let tolerance = self.tolerance.unwrap_or(if is_single {
            SINGLE_TOLERANCE
        } else {
            TOLERANCE
        });

        // A share of a large whole number would be more than 1.
        if matches!(expected, Value::Int(_)) && self.tolerance.is_none() && !is_single {
            return (a - b).abs() <= tolerance
                && Value::Int(format!("{:.0}", b.round() + 0.0)) == *expected;
        }
        let is_close = a.is_finite() && (a - b).abs() <= tolerance * a.abs().max(1.0);
        is_close || a == b || (a.is_nan() && b.is_nan())
    }

    fn same_group(
        &self,
        (wanted, expected): (Shape, &[Value]),
        (shape, got): (Shape, &[Value]),
    ) -> bool {
        let is_sequence = |it| matches!(it, Shape::List | Shape::Tuple);
        let fits = match wanted {
            _ if shape == wanted => true,
            _ if expected.is_empty() => self.is_loose,
            Shape::List | Shape::Tuple | Shape::Set => self.is_loose && is_sequence(shape),
            Shape::Map => false,
        };

        match wanted {
            _ if !fits || expected.len() != got.len() => false,
            Shape::List | Shape::Tuple => self.same_in_order(expected, got),
            Shape::Set => self.same_in_any_order(expected, got, 1),
            Shape::Map => self.same_in_any_order(expected, got, 2),
        }
    }

    fn same_in_order(&self, expected: &[Value], got: &[Value]) -> bool {
        expected.len() == got.len() && expected.iter().zip(got).all(|(a, b)| self.same(a, b))
    }

    /// An entry has `width` values. Those that are equal to the letter are paired off first, so that
    /// a large set costs no more than a list.
    fn same_in_any_order(&self, expected: &[Value], got: &[Value], width: usize) -> bool {
        let mut by_key: HashMap<String, Vec<&[Value]>> = HashMap::new();
        for entry in got.chunks(width) {
            by_key.entry(entry[0].to_string()).or_default().push(entry);
        }

        let mut unpaired = Vec::new();
        for entry in expected.chunks(width) {
            match by_key.get_mut(&entry[0].to_string()).and_then(Vec::pop) {
                Some(other) if self.same_in_order(entry, other) => {}
                Some(_) => return false,
                None => unpaired.push(entry),
            }
        }

        let mut left = Vec::from_iter(by_key.into_values().flatten());
        left.sort_by_cached_key(|entry| entry[0].to_string());
        unpaired.into_iter().all(|entry| {
            let place = left
                .iter()
                .position(|other| self.same_in_order(entry, other));
            place.map(|place| left.remove(place)).is_some()
        })
    }

    /// A hand-in's struct may have further fields of its own.
    fn has_fields(&self, expected: &[(String, Value)], got: &[(String, Value)]) -> bool {
        expected.iter().enumerate().all(|(place, (name, value))| {
            let field = match got.get(place) {
                Some(field) if name.is_empty() || field.0.is_empty() => Some(field),
                _ => got
                    .iter()
                    .find(|(own, _)| is_same_field(own, name) && !name.is_empty()),
            };
            field.is_some_and(|(_, own)| self.same(value, own))
        })
    }

    /// A language without tuples gives a struct for one.
    fn is_struct_of(&self, shape: Shape, items: &[Value], fields: &[(String, Value)]) -> bool {
        match shape {
            Shape::Tuple => {
                self.same_in_order(items, &Vec::from_iter(fields.iter().map(|it| it.1.clone())))
            }
            Shape::Map if self.is_loose && items.len() == 2 * fields.len() => {
                let named = items
                    .chunks(2)
                    .map(|it| Some((it[0].as_string()?, it[1].clone())));
                named
                    .collect::<Option<Vec<_>>>()
                    .is_some_and(|it| self.has_fields(&it, fields))
            }
            _ => false,
        }
    }

    /// Where two values first differ, as indexes and fields, and what each has there.
    pub fn first_difference<'a>(
        &self,
        expected: &'a Value,
        got: &'a Value,
    ) -> (String, &'a Value, &'a Value) {
        if let (Value::Group(Shape::List | Shape::Tuple, a), Value::Group(_, b)) = (expected, got)
            && let Some(place) = a.iter().zip(b).position(|(a, b)| !self.same(a, b))
        {
            let (path, expected, got) = self.first_difference(&a[place], &b[place]);
            return (format!("[{place}]{path}"), expected, got);
        }
        if let (Value::Record(_, wanted), Value::Record(_, own)) = (expected, got) {
            for (name, expected) in wanted {
                let field = own.iter().find(|it| is_same_field(&it.0, name));
                if let Some((_, got)) = field.filter(|it| !self.same(expected, &it.1)) {
                    let (path, expected, got) = self.first_difference(expected, got);
                    return (format!(".{}{path}", escape(name)), expected, got);
                }
            }
        }
        (String::new(), expected, got)
    }
}

#[cfg(test)]
mod tests {
    use super::super::answer::Outcome;
    use super::super::parse::parse;
    use super::*;

    fn value(text: &str) -> Value {
        let case = parse(&format!("f() -> {text}"), &Default::default()).unwrap();
        let Outcome::Gives(value) = case.answer.unwrap().outcome else {
            panic!("{text}");
        };
        value
    }

    fn same(rules: Rules, pair: &str) -> bool {
        let (expected, got) = pair.split_once(" ~ ").unwrap();
        rules.same(&value(expected), &value(got))
    }

    #[test]
    fn order_and_the_last_digit_do_not_count() {
        for pair in [
            "0.3 ~ 0.30000000000000004",
            "3.0 ~ 3",
            "3 ~ 2.9999999999999996",
            "1e20 ~ 1.0000000001e20",
            "nan ~ nan",
            "0 ~ -0.0",
            "{1, 2.0, 'a'} ~ {'a', 2, 1}",
            "{'a': [0.1], 'b': {1, 2}} ~ {'b': {2, 1}, 'a': [0.10000000000001]}",
            "P(y=2) ~ P(x=1, y=2)",
            "P(1, 2) ~ P(x=1, y=2)",
        ] {
            assert!(same(Rules::default(), pair), "{pair}");
        }
    }

    #[test]
    fn a_value_of_another_sort_is_wrong() {
        for pair in [
            "True ~ 'true'",
            "True ~ 1",
            "3 ~ '3'",
            "None ~ 'None'",
            "0 ~ None",
            "[1] ~ (1,)",
            "[] ~ {}",
            "[1, 2] ~ [2, 1]",
            "{1: 2} ~ {2: 1}",
            "0.3 ~ 0.3001",
            "inf ~ 1e308",
            "1.0 ~ nan",
            "51090942171709440001 ~ 5.109094217170944e19",
            "P(1, 2) ~ Q(1, 2)",
            "P(x=1, y=2) ~ P(y=1, x=2)",
        ] {
            assert!(!same(Rules::default(), pair), "{pair}");
        }
        let thing = Value::Opaque("<thing>".into());
        assert!(!Rules::default().same(&thing, &thing));
    }

    #[test]
    fn what_a_signature_decides_is_not_held_against_a_hand_in() {
        let rules = Rules {
            is_loose: true,
            has_numbers_for_truths: true,
            has_numbers_for_letters: true,
            tolerance: Some(0.01),
        };
        for pair in [
            "(1, 2) ~ [1, 2]",
            "{1, 2} ~ [2, 1]",
            "True ~ 1024",
            "(1, 2) ~ P(a=1, b=2)",
            "3.14 ~ 3.1416",
        ] {
            assert!(same(rules, pair), "{pair}");
        }
        for pair in [
            "{1, 2} ~ [1, 1]",
            "[1, 2] ~ {1, 2}",
            "False ~ 1",
            "2 ~ True",
            "True ~ '1'",
        ] {
            assert!(!same(rules, pair), "{pair}");
        }
    }
}
