//! Finds what each call of a script means in one hand-in.

use super::lengths;
use super::script::{Call, Expr, Script};
use super::signatures::Signatures;
use super::terms::{Bound, BoundCall, Term};
use crate::language::calls::{Callable, Caller, Role, Signature, Traits, Value, snake_case};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The usual names in C of what makes a `stack`.
const MAKERS: [&str; 9] = [
    "{}_new",
    "{}_create",
    "{}_make",
    "{}_init",
    "new_{}",
    "create_{}",
    "make_{}",
    "init_{}",
    "{}",
];

/// How the course spells a name of the cases in one language.
#[derive(Clone, Serialize, Deserialize)]
pub struct Declared {
    pub name: String,
    /// As its reference or its starter has it.
    pub header: Option<String>,
    pub file: Option<String>,
    pub signatures: Vec<Signature>,
}

impl Declared {
    pub fn callables(&self) -> Vec<Callable> {
        let each = self.signatures.iter();
        each.map(|it| it.callable(&self.name)).collect()
    }
}

/// By the name as the cases have it.
pub type Names = BTreeMap<String, Declared>;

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
    Private(Box<Callable>),
}

pub struct Binder<'a> {
    /// The hand-in's own come first.
    pub callables: &'a [Callable],
    pub names: &'a Names,
    pub caller: &'a dyn Caller,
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
            Expr::Builtin(_, inner) if self.traits.is_typed() => {
                Term::Length(Box::new(self.term(inner)?))
            }
            Expr::Builtin(name, inner) => Term::Call(Box::new(BoundCall {
                callee: Callable {
                    name: name.clone(),
                    entry: format!(":{name}"),
                    ..Callable::default()
                },
                entry: format!(":{name}"),
                written: name.clone(),
                object: None,
                arguments: vec![self.term(inner)?],
                labels: Vec::new(),
                places: vec![0],
                has_floats: false,
                initialises: false,
            })),
        })
    }

    fn call(&self, call: &Call) -> Result<Term, Unbound> {
        let name = self.names.get(&call.name).map_or(&call.name, |it| &it.name);
        let mut given = call.arguments.clone();
        if self.traits.is_procedural {
            given.splice(..0, call.object.clone());
        }

        let candidates = self.candidates(call, name);
        let functions = Vec::from_iter(candidates.iter().filter(|it| it.role != Role::Type));
        let signatures = self.signatures(call, &given);
        let fitting = self.fitting(&functions, &given, signatures.as_ref());
        let initialiser = candidates.iter().find(|it| self.initialises(it, call));
        if let (None, Some(callee)) = (fitting, initialiser) {
            given.insert(0, Expr::Value(Value::Record(name.clone(), Vec::new())));
            let initialising = BoundCall {
                initialises: true,
                ..self.bound(call, callee, given, None)?
            };
            return Ok(Term::Call(Box::new(initialising)));
        }

        let mut structs = candidates.iter().filter(|it| it.role == Role::Type);
        let is_record = fitting.is_none() || !call.labels.is_empty();
        if let Some(own) = structs.find(|it| is_record && it.takes(given.len())) {
            let fields = self
                .field_names(call, own)
                .into_iter()
                .zip(self.terms(&given)?);
            return Ok(Term::Record(name.clone(), fields.collect()));
        }

        // The driver may find the method of another class than the one that was picked here.
        let signatures =
            signatures.filter(|_| fitting.is_some_and(|it| self.is_of_class(it, call)));
        let any = functions.first().copied().or(candidates.first());
        let callee = match (fitting, &signatures, any) {
            (Some(found), Some(signatures), _) => signatures
                .overload_of(found, &functions)
                .ok_or_else(|| unfit(call, found))?,
            (Some(found), None, _) => found,
            (None, _, Some(found)) if self.traits.has_reflection => found,
            (None, _, Some(found)) => return Err(unfit(call, found)),
            (None, _, None) => return Err(self.absent(call, name)),
        };
        let bound = self.bound(call, callee, given, signatures.as_ref())?;
        Ok(Term::Call(Box::new(bound)))
    }

    /// The first that takes so many arguments, or else the first that does with their lengths.
    fn fitting<'c>(
        &self,
        functions: &[&'c Callable],
        given: &[Expr],
        signatures: Option<&Signatures>,
    ) -> Option<&'c Callable> {
        let as_given = functions.iter().find(|it| it.takes(given.len()));
        let with_lengths = functions.iter().find(|it| {
            let is_met = signatures.is_some_and(|all| all.met_by(it).is_some());
            is_met || self.with_lengths(it, given).is_some()
        });
        as_given.or(with_lengths).copied()
    }

    fn bound(
        &self,
        call: &Call,
        callee: &Callable,
        given: Vec<Expr>,
        signatures: Option<&Signatures>,
    ) -> Result<BoundCall, Unbound> {
        // The course's names say which parameter is a length, whatever a student has called it.
        let signature = signatures.and_then(|it| it.met_by(callee));
        let own_first = given.len() - call.arguments.len();
        let places = Vec::from_iter(0..given.len());
        let (given, places) = self
            .with_lengths(signature.unwrap_or(callee), &given)
            .unwrap_or((given, places));

        let mut arguments = self.terms(&given)?;
        let floats = signatures.map_or(Vec::new(), |it| it.floats_for(callee));
        for (place, argument) in arguments.iter_mut().enumerate() {
            if floats.contains(&place) {
                argument.make_floats();
            }
        }

        let object = match &call.object {
            Some(object) if !self.traits.is_procedural => Some(self.term(object)?),
            _ => None,
        };
        let entry = match signatures {
            Some(signatures) => self.caller.exact_entry(callee, &signatures.all),
            // The driver knows the object's class, and what that inherits.
            None if self.traits.has_reflection => {
                self.caller.exact_entry(callee, &self.courses(&call.name))
            }
            None => callee.entry.clone(),
        };
        Ok(BoundCall {
            callee: callee.clone(),
            entry,
            written: call.name.clone(),
            object,
            arguments,
            labels: call.labels.clone(),
            places: places[own_first..].to_vec(),
            has_floats: !floats.is_empty(),
            initialises: false,
        })
    }

    /// All that the course declares by a name of the cases.
    fn courses(&self, written: &str) -> Vec<Callable> {
        self.names
            .get(written)
            .map_or(Vec::new(), Declared::callables)
    }

    /// `None` if the course has none for this call.
    fn signatures(&self, call: &Call, given: &[Expr]) -> Option<Signatures> {
        let mut all = self.courses(&call.name);
        all.retain(|it| it.role != Role::Type && self.is_reached(it, call));
        all.retain(|it| self.is_of_class(it, call));
        all.retain(|it| it.takes(given.len()) || self.with_lengths(it, given).is_some());
        Signatures::new(all, self.traits.types?, given.len())
    }

    /// Fields that a case gives by their places are in the course's order, if the hand-in's struct
    /// has the same ones in another.
    fn field_names(&self, call: &Call, own: &Callable) -> Vec<String> {
        let own = &own.parameter_names;
        let mut courses = self.courses(&call.name);
        courses.retain(|it| it.role == Role::Type && call.labels.is_empty());

        for names in courses.into_iter().map(|it| it.parameter_names) {
            let are_alike = names.len() == own.len() && names.iter().all(|it| own.contains(it));
            if are_alike && names != *own {
                return names;
            }
        }
        call.field_names().collect()
    }

    /// Whether it is no method, or one of the class that the script shows its object to have.
    fn is_of_class(&self, callable: &Callable, call: &Call) -> bool {
        let class = call.object.as_ref().and_then(|it| self.class_of(it));
        callable.role != Role::Method || callable.owner.as_deref() == class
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
            (Role::Private, ..) => false,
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
            (None, Some(owner)) if !self.traits.is_typed() => {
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
        let mut private = self.callables.iter().filter(|it| it.role == Role::Private);
        if let Some(found) = private.find(|it| it.name == name) {
            return Unbound::Private(Box::new(found.clone()));
        }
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

    fn with_lengths(&self, callee: &Callable, given: &[Expr]) -> Option<(Vec<Expr>, Vec<usize>)> {
        lengths::with_lengths(callee, given, self.script).filter(|_| self.traits.has_bare_arrays)
    }

    /// Whether it is a function of C that fills in a new struct, which is its first argument.
    fn initialises(&self, callee: &Callable, call: &Call) -> bool {
        let is_constructor = call.name.starts_with(char::is_uppercase) && call.object.is_none();
        let takes_pointer = callee
            .parameters
            .first()
            .is_some_and(|it| it.ends_with('*'));
        self.traits.is_procedural
            && is_constructor
            && takes_pointer
            && callee.name.contains("init")
            && callee.takes(call.arguments.len() + 1)
    }
}

fn unfit(call: &Call, found: &Callable) -> Unbound {
    Unbound::Unfit {
        written: call.name.clone(),
        found: Box::new(found.clone()),
    }
}
