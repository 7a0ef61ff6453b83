//! A script as it is for one hand-in, with each call bound to a function of that.

use crate::language::calls::{Callable, Shape, Value};

pub enum Term {
    Value(Value),
    Group(Shape, Vec<Term>),
    Record(String, Vec<(String, Term)>),
    Variable(String),
    Call(Box<BoundCall>),
    Field(Box<Term>, String),
    Prefix(Box<Term>, Box<Term>),
    Length(Box<Term>),
}

pub struct BoundCall {
    pub callee: Callable,
    /// The name by which the driver is to find it.
    pub entry: String,
    /// The name as the case has it.
    pub written: String,
    pub object: Option<Term>,
    pub arguments: Vec<Term>,
    pub labels: Vec<String>,
    /// Where each of the case's own arguments has come to stand.
    pub places: Vec<usize>,
    /// Some argument is of floats by the course's signature.
    pub has_floats: bool,
    /// Its value is its first argument, which it fills in.
    pub initialises: bool,
}

/// A script's statements, each with its variable.
pub struct Bound(pub Vec<(Option<String>, Term)>);

impl Term {
    pub fn make_floats(&mut self) {
        match self {
            Term::Value(value) => *value = value.as_number().map_or(value.clone(), Value::Float),
            Term::Group(_, items) => items.iter_mut().for_each(Term::make_floats),
            _ => {}
        }
    }

    fn add_calls<'a>(&'a self, calls: &mut Vec<&'a BoundCall>) {
        let parts: Vec<&Term> = match self {
            Term::Value(_) | Term::Variable(_) => Vec::new(),
            Term::Group(_, items) => items.iter().collect(),
            Term::Record(_, fields) => fields.iter().map(|(_, it)| it).collect(),
            Term::Call(call) => call.object.iter().chain(&call.arguments).collect(),
            Term::Field(inner, _) | Term::Length(inner) => vec![inner],
            Term::Prefix(list, count) => vec![list, count],
        };
        parts.into_iter().for_each(|part| part.add_calls(calls));
        if let Term::Call(call) = self {
            calls.push(call);
        }
    }
}

impl Bound {
    /// In the order in which they are made.
    pub fn calls(&self) -> Vec<&BoundCall> {
        let mut calls = Vec::new();
        self.0
            .iter()
            .for_each(|(_, term)| term.add_calls(&mut calls));
        calls
    }

    /// What a variable was given, or else the term itself.
    pub fn origin<'a>(&'a self, term: &'a Term) -> &'a Term {
        let Term::Variable(name) = term else {
            return term;
        };
        let first = self
            .0
            .iter()
            .find(|(variable, _)| variable.as_ref() == Some(name));
        first.map_or(term, |(_, origin)| self.origin(origin))
    }
}
