//! What a language must be able to do for `call` checks.

use super::callable::Callable;
use super::errors::ErrorNames;
use super::notation::Notation;
use super::stubs::{Stub, Suspect};
use super::types::Types;
use crate::language::plan::Program;
use crate::store::Files;
use crate::support::error::Result;

pub trait Caller: Sync {
    fn traits(&self) -> Traits;

    fn notation(&self) -> &'static dyn Notation;

    /// All that these files define, in the order of the files' names.
    fn callables(&self, files: &Files) -> Result<Vec<Callable>>;

    /// The name by which the driver is to find, among overloads, one that has the types of these
    /// signatures of the course's.
    fn exact_entry(&self, callee: &Callable, _signatures: &[Callable]) -> String {
        callee.entry.clone()
    }

    /// The program that makes calls, and the student's files as it needs them.
    fn program(&self, order: &Order) -> Result<(Program, Files)>;

    /// A source in which the suspect function only ends the process, with this exit code. Every
    /// other line stays where it was. `None` if no function is to blame.
    fn stub(&self, text: &str, suspect: Suspect, exit_code: i32) -> Option<Stub>;
}

/// The ways in which languages differ for a case.
#[derive(Clone, Copy)]
pub struct Traits {
    /// Set if its signatures fix whether a value is a list, a tuple or a struct.
    pub types: Option<&'static Types>,
    /// Its driver finds methods and constructors by itself, when they are called.
    pub has_reflection: bool,
    /// A name alone may be a static method of any class.
    pub has_only_classes: bool,
    /// An array is a pointer, and its length is an argument of its own.
    pub has_bare_arrays: bool,
    /// It has no methods and no truths: `s.push(4)` is `stack_push(s, 4)`, and true is not 0.
    pub is_procedural: bool,
    /// `None` if it has no errors to raise.
    pub errors: Option<ErrorNames>,
    /// The usual spelling of a function's name.
    pub usual_name: fn(&str) -> String,
}

impl Traits {
    pub fn is_typed(&self) -> bool {
        self.types.is_some()
    }
}

/// What a program is to be made of.
pub struct Order<'a> {
    pub students: &'a Files,
    pub provided: &'a Files,
    pub scope: &'a Scope,
    /// Some function has been replaced by a stub.
    pub has_stubs: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scope {
    /// All that the student wrote and that is not generic, so that one build serves every check.
    All,
    /// Only what some cases call. Each type parameter stands for the scalar.
    Only(Vec<Callable>, Scalar),
    /// The files of that scope, with no adapters. It is only built to see whether it builds.
    Bare(Box<Scope>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scalar {
    Int,
    Float,
    Text,
}

impl Order<'_> {
    /// The course's files win.
    pub fn files(&self) -> Files {
        crate::store::overlay([self.students, self.provided])
    }

    pub fn wants(&self, callable: &Callable) -> bool {
        match self.scope {
            Scope::All => callable.generics.is_empty() && self.is_students(&callable.file),
            Scope::Only(wanted, _) => wanted.contains(callable),
            Scope::Bare(_) => false,
        }
    }

    pub fn wants_file(&self, name: &str) -> bool {
        match self.scope {
            Scope::All => self.is_students(name),
            Scope::Only(wanted, _) => wanted.iter().any(|it| it.file == name),
            Scope::Bare(scope) => Order { scope, ..*self }.wants_file(name),
        }
    }

    pub fn is_bare(&self) -> bool {
        matches!(self.scope, Scope::Bare(_))
    }

    pub fn scalar(&self) -> Option<Scalar> {
        match self.scope {
            Scope::All | Scope::Bare(_) => None,
            Scope::Only(_, scalar) => Some(*scalar),
        }
    }

    fn is_students(&self, name: &str) -> bool {
        self.students.contains_key(name) && !self.provided.contains_key(name)
    }
}
