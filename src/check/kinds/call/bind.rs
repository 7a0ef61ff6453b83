//! Finds what each call of a script means in one hand-in.

use super::lengths;
use super::lookup::{Lookup, Unbound};
use super::script::{Call, Expr};
use super::signatures::Signatures;
use super::terms::{Bound, BoundCall, Term};
use crate::language::calls::{Callable, Caller, Role, Value};

pub struct Binder<'a> {
    pub lookup: Lookup<'a>,
    pub caller: &'a dyn Caller,
}

impl Binder<'_> {
    pub fn bind(&self) -> Result<Bound, Unbound> {
        let mut statements = Vec::new();
        for statement in &self.lookup.script.0 {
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
            Expr::Builtin(_, inner) if self.lookup.traits.is_typed() => {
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
        let name = self
            .lookup
            .names
            .get(&call.name)
            .map_or(&call.name, |it| &it.name);
        let mut given = call.arguments.clone();
        if self.lookup.traits.is_procedural {
            given.splice(..0, call.object.clone());
        }

        let candidates = self.lookup.candidates(call, name);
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
        let is_sure = fitting.is_some_and(|it| self.lookup.is_of_class(it, call));
        let signatures = if is_sure { signatures } else { None };
        let any = functions.first().copied().or(candidates.first());
        let callee = match (fitting, &signatures, any) {
            (Some(found), Some(signatures), _) => signatures
                .overload_of(found, &functions)
                .ok_or_else(|| unfit(call, found))?,
            (Some(found), None, _) => found,
            (None, _, Some(found)) if self.lookup.traits.has_reflection => found,
            (None, _, Some(found)) => return Err(unfit(call, found)),
            (None, _, None) => return Err(self.lookup.absent(call, name)),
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
            Some(object) if !self.lookup.traits.is_procedural => Some(self.term(object)?),
            _ => None,
        };
        let entry = match signatures {
            Some(signatures) => self.caller.exact_entry(callee, &signatures.all),
            // The driver knows the object's class, and what that inherits.
            None if self.lookup.traits.has_reflection => self
                .caller
                .exact_entry(callee, &self.lookup.courses(&call.name)),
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

    /// `None` if the course has none for this call.
    fn signatures(&self, call: &Call, given: &[Expr]) -> Option<Signatures> {
        let mut all = self.lookup.courses(&call.name);
        all.retain(|it| it.role != Role::Type && self.lookup.is_reached(it, call));
        all.retain(|it| self.lookup.is_of_class(it, call));
        all.retain(|it| it.takes(given.len()) || self.with_lengths(it, given).is_some());
        Signatures::new(all, self.lookup.traits.types?, given.len())
    }

    /// Fields that a case gives by their places are in the course's order, if the hand-in's struct
    /// has the same ones in another.
    fn field_names(&self, call: &Call, own: &Callable) -> Vec<String> {
        let own = &own.parameter_names;
        let mut courses = self.lookup.courses(&call.name);
        courses.retain(|it| it.role == Role::Type && call.labels.is_empty());

        for names in courses.into_iter().map(|it| it.parameter_names) {
            let are_alike = names.len() == own.len() && names.iter().all(|it| own.contains(it));
            if are_alike && names != *own {
                return names;
            }
        }
        call.field_names().collect()
    }

    fn with_lengths(&self, callee: &Callable, given: &[Expr]) -> Option<(Vec<Expr>, Vec<usize>)> {
        if !self.lookup.traits.has_bare_arrays {
            return None;
        }
        lengths::with_lengths(callee, given, self.lookup.script)
    }

    /// Whether it is a function of C that fills in a new struct, which is its first argument.
    fn initialises(&self, callee: &Callable, call: &Call) -> bool {
        let is_constructor = call.name.starts_with(char::is_uppercase) && call.object.is_none();
        let takes_pointer = callee
            .parameters
            .first()
            .is_some_and(|it| it.ends_with('*'));
        self.lookup.traits.is_procedural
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
