//! Finds what each call of a script means in one hand-in.

use super::script::{Call, Expr, Script};
use crate::language::calls::{Callable, Role, Shape, Traits, Value, snake_case};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The usual names in C of what makes a `stack`.
const MAKERS: [&str; 8] = [
    "{}_new",
    "{}_create",
    "{}_make",
    "{}_init",
    "new_{}",
    "create_{}",
    "make_{}",
    "{}",
];

/// How the course spells a name of the cases in one language.
#[derive(Clone, Serialize, Deserialize)]
pub struct Declared {
    pub name: String,
    /// As its reference or its starter has it.
    pub header: Option<String>,
    pub file: Option<String>,
}

/// By the name as the cases have it.
pub type Names = BTreeMap<String, Declared>;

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
    /// The name as the case has it.
    pub written: String,
    pub object: Option<Term>,
    pub arguments: Vec<Term>,
    pub labels: Vec<String>,
    /// Where each of the case's own arguments has come to stand.
    pub places: Vec<usize>,
}

/// A script's statements, each with its variable.
pub struct Bound(pub Vec<(Option<String>, Term)>);

/// `written` is a name as the case has it.
pub enum Unbound {
    Missing {
        written: String,
        others: Vec<String>,
    },
    NeedsObject {
        written: String,
        found: Box<Callable>,
    },
    Unfit {
        written: String,
        found: Box<Callable>,
    },
}

pub struct Binder<'a> {
    /// The hand-in's own come first.
    pub callables: &'a [Callable],
    pub names: &'a Names,
    pub traits: Traits,
    pub script: &'a Script,
}

impl Binder<'_> {
    pub fn bind(&self) -> Result<Bound, Unbound> {
        let mut statements = Vec::new();
        for statement in &self.script.0 {
            statements.push((statement.variable.clone(), self.term(&statement.expr)?));
        }
        Ok(Bound(statements))
    }

    fn terms(&self, exprs: &[Expr]) -> Result<Vec<Term>, Unbound> {
        exprs.iter().map(|expr| self.term(expr)).collect()
    }

    fn term(&self, expr: &Expr) -> Result<Term, Unbound> {
        Ok(match expr {
            Expr::Value(value) => Term::Value(value.clone()),
            Expr::Generated(_) => Term::Value(Value::Null),
            Expr::Group(shape, items) => Term::Group(*shape, self.terms(items)?),
            Expr::Variable(name) => Term::Variable(name.clone()),
            Expr::Call(call) => self.call(call)?,
            Expr::Field(inner, name) => Term::Field(Box::new(self.term(inner)?), name.clone()),
            Expr::Prefix(list, count) => {
                Term::Prefix(Box::new(self.term(list)?), Box::new(self.term(count)?))
            }
            Expr::Builtin(_, inner) if self.traits.is_typed => {
                Term::Length(Box::new(self.term(inner)?))
            }
            Expr::Builtin(name, inner) => Term::Call(Box::new(BoundCall {
                callee: Callable {
                    name: name.clone(),
                    entry: format!(":{name}"),
                    ..Callable::default()
                },
                written: name.clone(),
                object: None,
                arguments: vec![self.term(inner)?],
                labels: Vec::new(),
                places: vec![0],
            })),
        })
    }

    fn call(&self, call: &Call) -> Result<Term, Unbound> {
        let name = self.names.get(&call.name).map_or(&call.name, |it| &it.name);
        let mut given = call.arguments.clone();
        let mut object = call.object.as_ref();
        if self.traits.is_procedural
            && let Some(object) = object.take()
        {
            given.insert(0, object.clone());
        }

        let candidates = self.candidates(call, name);
        let is_made_of_fields = |it: &&Callable| it.role == Role::Type && it.takes(given.len());
        let mut functions = candidates.iter().filter(|it| it.role != Role::Type);
        let fitting = functions.clone().find(|it| it.takes(given.len()));
        let fitting = fitting.or(functions
            .clone()
            .find(|it| self.with_lengths(it, &given).is_some()));

        let is_record = fitting.is_none() || !call.labels.is_empty();
        if is_record && candidates.iter().any(|it| is_made_of_fields(&it)) {
            return Ok(Term::Record(
                name.clone(),
                call.field_names().zip(self.terms(&given)?).collect(),
            ));
        }
        let callee = match (fitting, functions.next().or(candidates.first())) {
            (Some(callee), _) => callee,
            (None, Some(callee)) if self.traits.has_reflection => callee,
            (None, Some(found)) => {
                let (written, found) = (call.name.clone(), Box::new(found.clone()));
                return Err(Unbound::Unfit { written, found });
            }
            (None, None) => return Err(self.absent(call, name)),
        };

        let own_first = given.len() - call.arguments.len();
        let with_lengths = self.with_lengths(callee, &given);
        let (given, places) =
            with_lengths.unwrap_or_else(|| (given.clone(), Vec::from_iter(0..given.len())));
        Ok(Term::Call(Box::new(BoundCall {
            callee: callee.clone(),
            written: call.name.clone(),
            object: object.map(|it| self.term(it)).transpose()?,
            arguments: self.terms(&given)?,
            labels: call.labels.clone(),
            places: places[own_first..].to_vec(),
        })))
    }

    /// Whatever their arguments. Those in the file where the course has this name come first.
    fn candidates(&self, call: &Call, name: &str) -> Vec<Callable> {
        let class = call
            .object
            .as_ref()
            .and_then(|object| self.class_of(object));
        let mut names = vec![name.to_owned()];
        if self.traits.is_procedural {
            let prefix = class.or(call.owner.as_deref());
            names.splice(..0, prefix.map(|it| format!("{}_{name}", snake_case(it))));
            if name.starts_with(char::is_uppercase) {
                names.extend(MAKERS.map(|form| form.replace("{}", &snake_case(name))));
            }
        }

        let mut found = Vec::new();
        for name in &names {
            let named = self.callables.iter().filter(|it| it.name == *name);
            found.extend(named.filter(|it| self.is_reached(it, call)).cloned());
        }
        let usual_file = self.names.get(&call.name).and_then(|it| it.file.as_ref());
        found.sort_by_key(|it| {
            (
                it.owner.as_deref() != class,
                it.header.is_empty(),
                Some(&it.file) != usual_file,
            )
        });

        if self.traits.has_reflection {
            found.extend(self.unseen(call, name));
        }
        found
    }

    fn is_reached(&self, callable: &Callable, call: &Call) -> bool {
        match (callable.role, &call.object, &call.owner) {
            _ if self.traits.is_procedural => true,
            (role, Some(_), _) => role == Role::Method,
            (Role::Method, None, _) => false,
            (_, None, Some(_)) => callable.owner == call.owner,
            (_, None, None) => callable.owner.is_none() || self.traits.has_only_classes,
        }
    }

    /// What a driver with reflection may find, though no source declares it so.
    fn unseen(&self, call: &Call, name: &str) -> Option<Callable> {
        let (role, entry, file) = match (&call.object, &call.owner) {
            (Some(_), _) => (Role::Method, Callable::entry_of_method(name), String::new()),
            (None, Some(owner)) if !self.traits.is_typed => {
                let class = self.callables.iter().find(|it| it.name == *owner)?;
                (
                    Role::Function,
                    format!("{}.{name}", class.entry),
                    class.file.clone(),
                )
            }
            _ => return None,
        };
        Some(Callable {
            role,
            entry,
            file,
            name: name.to_owned(),
            owner: call.owner.clone(),
            ..Callable::default()
        })
    }

    /// The name of the constructor that made an object, if the script shows it.
    fn class_of<'a>(&'a self, object: &'a Expr) -> Option<&'a str> {
        match self.script.origin(object) {
            Expr::Call(call) if call.object.is_none() => {
                Some(call.owner.as_ref().unwrap_or(&call.name))
            }
            _ => None,
        }
    }

    fn absent(&self, call: &Call, name: &str) -> Unbound {
        let written = call.name.clone();
        let mut methods = self.callables.iter().filter(|it| it.role == Role::Method);
        if call.object.is_none()
            && let Some(found) = methods.find(|it| it.name == name)
        {
            let found = Box::new(found.clone());
            return Unbound::NeedsObject { written, found };
        }

        let others = self.callables.iter().filter(|it| self.is_reached(it, call));
        let others = others.map(|it| it.name.clone()).collect();
        Unbound::Missing { written, others }
    }

    /// The arguments with the length of each list, where a function in C wants those and the case
    /// leaves them out. With them comes the new place of each old one.
    fn with_lengths(&self, callee: &Callable, given: &[Expr]) -> Option<(Vec<Expr>, Vec<usize>)> {
        let mut missing = callee
            .required
            .checked_sub(given.len())
            .filter(|_| self.traits.has_bare_arrays)?;
        let is_pointer = |place: usize| {
            callee
                .parameters
                .get(place)
                .map(|it| it.contains(['*', '[']))
        };

        let (mut all, mut places) = (Vec::new(), Vec::new());
        for argument in given {
            let mut length = match self.script.origin(argument) {
                Expr::Group(Shape::List | Shape::Set, items) if missing > 0 => {
                    Some(Expr::Value(Value::int(items.len())))
                }
                _ => None,
            };
            let sorts = (is_pointer(all.len()), is_pointer(all.len() + 1));
            length = length.filter(|_| matches!(sorts, (Some(a), Some(b)) if a != b));
            missing -= usize::from(length.is_some());

            all.extend(length.take_if(|_| sorts.0 == Some(false)));
            places.push(all.len());
            all.push(argument.clone());
            all.extend(length);
        }
        (missing == 0).then_some((all, places))
    }
}

impl Term {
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
