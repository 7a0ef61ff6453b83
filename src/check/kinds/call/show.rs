//! Spells a bound script as code in the student's language.

use super::terms::{Bound, BoundCall, Term};
use crate::language::calls::{Caller, Notation, Reader, Role, Value, spell};
use crate::support::text::clip;

/// The widest that a value is in a summary, and a statement under it.
pub const NARROW: usize = 70;
const WIDE: usize = 160;

pub struct Speller<'a> {
    pub bound: &'a Bound,
    notation: &'static dyn Notation,
    has_pointers: bool,
    reader: Reader,
}

impl<'a> Speller<'a> {
    pub fn new(bound: &'a Bound, caller: &dyn Caller) -> Speller<'a> {
        Speller {
            bound,
            notation: caller.notation(),
            has_pointers: caller.traits().has_bare_arrays,
            reader: Reader::Person,
        }
    }

    pub fn for_compiler(self) -> Speller<'a> {
        let reader = Reader::Compiler;
        Speller { reader, ..self }
    }

    /// A line for each. The last has no end, since it is there for its value. For a compiler, none
    /// has.
    pub fn statements(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (number, (variable, term)) in (1..).zip(&self.bound.0) {
            let end = if number < self.bound.0.len() {
                self.notation.end_of_statement()
            } else {
                ""
            };
            let line = match (variable, term) {
                (Some(name), Term::Call(call)) if call.initialises => {
                    let (of_type, call) = (&call.written, self.call(call));
                    format!(
                        "{of_type} {name}; {}",
                        call.replacen(&format!("({of_type}){{}}"), name, 1)
                    )
                }
                (Some(name), _) => {
                    let of_type = self.type_of(&Term::Variable(name.clone()));
                    self.notation
                        .declare(name, &self.term(term, &of_type), &of_type)
                }
                (None, _) => self.term(term, ""),
            };
            lines.push(match self.reader {
                Reader::Person => clip(line + end, WIDE),
                Reader::Compiler => line,
            });
        }
        lines
    }

    pub fn last(&self) -> Option<&'a Term> {
        self.bound.0.last().map(|(_, term)| term)
    }

    pub fn value(&self, value: &Value, of_type: &str) -> String {
        spell(value, of_type, self.notation, self.reader)
    }

    /// As far as the hand-in's signatures tell. A literal has that of the first parameter that
    /// takes it.
    pub fn type_of(&self, term: &Term) -> String {
        match (self.bound.origin(term), term) {
            (Term::Call(call), _) if call.callee.role == Role::Constructor => {
                call.callee.name.clone()
            }
            (Term::Call(call), _) => call.callee.returns.clone(),
            (Term::Record(name, _), _) => name.clone(),
            (Term::Prefix(list, _), _) => self.type_of(list),
            (_, Term::Variable(name)) => {
                let calls = self.bound.calls().into_iter();
                let mut passed =
                    calls.flat_map(|call| call.arguments.iter().zip(&call.callee.parameters));
                let first = passed.find(|(it, _)| matches!(it, Term::Variable(own) if own == name));
                first
                    .map(|(_, of_type)| of_type.clone())
                    .unwrap_or_default()
            }
            _ => String::new(),
        }
    }

    pub fn term(&self, term: &Term, of_type: &str) -> String {
        self.value(&self.as_value(term), of_type)
    }

    /// What is no literal goes as its own spelling.
    fn as_value(&self, term: &Term) -> Value {
        Value::Opaque(match term {
            Term::Value(value) => return value.clone(),
            Term::Group(shape, items) => {
                return Value::Group(*shape, items.iter().map(|it| self.as_value(it)).collect());
            }
            Term::Record(name, fields) => {
                let fields = fields
                    .iter()
                    .map(|(name, it)| (name.clone(), self.as_value(it)));
                return Value::Record(name.clone(), fields.collect());
            }
            Term::Variable(name) => name.clone(),
            Term::Call(call) => self.call(call),
            Term::Field(inner, name) => format!("{}.{name}", self.term(inner, "")),
            Term::Prefix(list, count) => {
                format!("{}[:{}]", self.term(list, ""), self.term(count, ""))
            }
            Term::Length(inner) => match self.bound.origin(inner) {
                Term::Group(_, items) if !matches!(self.last(), Some(Term::Length(_))) => {
                    items.len().to_string()
                }
                _ => format!("the length of {}", self.term(inner, "")),
            },
        })
    }

    pub fn call(&self, call: &BoundCall) -> String {
        let unnamed = call.arguments.len() - call.labels.len();
        let mut arguments = Vec::new();
        for (place, argument) in call.arguments.iter().enumerate() {
            let of_type = call.callee.parameters.get(place).map_or("", String::as_str);
            let label = place
                .checked_sub(unnamed)
                .map(|it| format!("{}=", call.labels[it]));
            arguments.push(label.unwrap_or_default() + &self.argument(argument, of_type));
        }

        let callee = match &call.object {
            Some(object) => format!("{}.{}", self.term(object, ""), call.callee.name),
            None if self.reader == Reader::Compiler => {
                self.notation.callee_from_outside(&call.callee)
            }
            None => self.notation.callee(&call.callee),
        };
        format!("{callee}({})", arguments.join(", "))
    }

    fn argument(&self, argument: &Term, of_type: &str) -> String {
        let spelt = self.term(argument, of_type);
        let is_one = match self.bound.origin(argument) {
            Term::Call(call) => call.initialises,
            Term::Value(value) => !matches!(value, Value::Null | Value::Text(_)),
            origin => matches!(origin, Term::Record(..)),
        };
        if self.has_pointers && is_one && of_type.ends_with('*') {
            return format!("&{spelt}");
        }
        self.notation.pass(spelt, of_type)
    }
}
