//! Turns a bound script into steps for a driver, and what the driver shows back into a value.

use super::fields::is_same_field;
use super::terms::{Bound, BoundCall, Term};
use crate::language::calls::protocol::{self, Step};
use crate::language::calls::{Shape, Value};
use std::collections::HashMap;

pub struct Steps {
    /// The line for the driver.
    pub request: String,
    /// The number of the step of each of [`Bound::calls`].
    pub calls: Vec<usize>,
    pub value: View,
    /// Of each argument that is watched.
    pub arguments: Vec<View>,
}

/// How to make a value of those that a driver has shown.
pub enum View {
    Shown(usize),
    Group(Shape, Vec<View>),
    Field(Box<View>, String),
    Prefix(Box<View>, Box<View>),
    Length(Box<View>),
}

struct Writer<'a> {
    bound: &'a Bound,
    steps: Vec<Step>,
    shows: Vec<Step>,
    variables: HashMap<&'a str, usize>,
    calls: Vec<usize>,
    /// The slots of the case's own arguments in the latest call.
    last_arguments: Vec<usize>,
}

impl Steps {
    /// `watched` are places among the last call's arguments.
    pub fn of(bound: &Bound, watched: &[usize]) -> Steps {
        let mut writer = Writer {
            bound,
            steps: Vec::new(),
            shows: Vec::new(),
            variables: HashMap::new(),
            calls: Vec::new(),
            last_arguments: Vec::new(),
        };

        let mut value = View::Group(Shape::Tuple, Vec::new());
        for (number, (variable, term)) in (1..).zip(&bound.0) {
            if number == bound.0.len() {
                value = writer.view(term);
                continue;
            }
            let slot = writer.slot(term);
            writer
                .variables
                .extend(variable.as_deref().map(|name| (name, slot)));
        }
        let slots = Vec::from_iter(
            watched
                .iter()
                .filter_map(|it| writer.last_arguments.get(*it).copied()),
        );
        let arguments = slots
            .into_iter()
            .map(|slot| writer.show(slot, None))
            .collect();

        writer.steps.append(&mut writer.shows);
        Steps {
            request: protocol::request(&writer.steps),
            calls: writer.calls,
            value,
            arguments,
        }
    }
}

impl Writer<'_> {
    fn add(&mut self, step: Step) -> usize {
        self.steps.push(step);
        self.steps.len() - 1
    }

    fn show(&mut self, slot: usize, count: Option<usize>) -> View {
        self.shows.push(Step::Show { slot, count });
        View::Shown(self.shows.len() - 1)
    }

    fn view(&mut self, term: &Term) -> View {
        match term {
            Term::Group(shape, items) => {
                View::Group(*shape, items.iter().map(|it| self.view(it)).collect())
            }
            Term::Field(inner, name) => View::Field(Box::new(self.view(inner)), name.clone()),
            Term::Length(inner) => View::Length(Box::new(self.view(inner))),
            Term::Prefix(list, count) if matches!(**list, Term::Field(..) | Term::Prefix(..)) => {
                View::Prefix(Box::new(self.view(list)), Box::new(self.view(count)))
            }
            // A pointer shows nothing unless the driver is told how far to read.
            Term::Prefix(list, count) => {
                let (list, count) = (self.slot(list), self.slot(count));
                View::Prefix(
                    Box::new(self.show(list, Some(count))),
                    Box::new(self.show(count, None)),
                )
            }
            _ => {
                let slot = self.slot(term);
                self.show(slot, None)
            }
        }
    }

    fn slot(&mut self, term: &Term) -> usize {
        match self.value(term) {
            Value::Slot(slot) => slot,
            value => self.add(Step::Set(value)),
        }
    }

    fn value(&mut self, term: &Term) -> Value {
        match term {
            Term::Value(value) => value.clone(),
            Term::Group(shape, items) => {
                Value::Group(*shape, items.iter().map(|it| self.value(it)).collect())
            }
            Term::Record(name, fields) => {
                let fields = fields
                    .iter()
                    .map(|(name, it)| (name.clone(), self.value(it)));
                Value::Record(name.clone(), fields.collect())
            }
            Term::Variable(name) => Value::Slot(self.variables[name.as_str()]),
            Term::Call(call) => Value::Slot(self.call(call)),
            // As an argument, it is that of the literal.
            Term::Length(inner) => match self.bound.origin(inner) {
                Term::Group(Shape::Map, items) => Value::int(items.len() / 2),
                Term::Group(_, items) => Value::int(items.len()),
                Term::Value(value) => value.length().map_or(Value::Null, Value::int),
                _ => {
                    self.slot(inner);
                    Value::Null
                }
            },
            // The parser lets these stand only where they are viewed.
            Term::Field(..) | Term::Prefix(..) => Value::Null,
        }
    }

    fn call(&mut self, call: &BoundCall) -> usize {
        let object = call.object.as_ref().map(|it| self.slot(it));
        let arguments = Vec::from_iter(call.arguments.iter().map(|it| self.slot(it)));
        self.last_arguments = call.places.iter().map(|place| arguments[*place]).collect();

        let first = arguments.first().copied();
        let step = self.add(Step::Call {
            entry: call.entry.clone(),
            arguments: object.into_iter().chain(arguments).collect(),
            labels: call.labels.clone(),
        });
        self.calls.push(step);
        match first {
            Some(filled) if call.initialises => filled,
            _ => step,
        }
    }
}

impl View {
    /// What has no such part is opaque, and so equals nothing.
    pub fn of(&self, shown: &[Value]) -> Value {
        let found = match self {
            View::Shown(place) => shown.get(*place).cloned(),
            View::Group(shape, items) => Some(Value::Group(
                *shape,
                items.iter().map(|it| it.of(shown)).collect(),
            )),
            View::Field(inner, name) => field(inner.of(shown), name),
            View::Length(inner) => inner.of(shown).length().map(Value::int),
            View::Prefix(list, count) => prefix(list.of(shown), &count.of(shown)),
        };
        found.unwrap_or_else(|| Value::Opaque("<no such part>".into()))
    }
}

fn field(record: Value, name: &str) -> Option<Value> {
    let Value::Record(_, fields) = record else {
        return None;
    };
    let mut fields = fields.into_iter();
    Some(fields.find(|(own, _)| is_same_field(own, name))?.1)
}

/// A count that is too large is a mistake, which a shorter list must not hide.
fn prefix(list: Value, count: &Value) -> Option<Value> {
    let count = count
        .as_count()
        .filter(|count| Some(*count) <= list.length())?;
    match list {
        Value::Group(shape @ (Shape::List | Shape::Tuple), items) => {
            Some(Value::Group(shape, items[..count].to_vec()))
        }
        text => Some(Value::text(&String::from_iter(
            text.as_string()?.chars().take(count),
        ))),
    }
}
