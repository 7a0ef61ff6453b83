//! What a kind of check has to provide.

use super::resolver::Resolver;
use super::run::{Failed, Replay, Runner, Subject};
use crate::language::Track;
use crate::language::plan::Program;
use crate::results::{Judged, Points, Verdict, Visibility};
use crate::spec::{CheckSpec, Spec};
use crate::store::{Blob, Digest, Files};
use crate::support::error::Result;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

/// A value of a kind is a case: concrete inputs with their answers. It is all that judging needs.
pub trait Kind: Sized {
    /// The kind's own keys in a `[[test.check]]` table.
    type Keys: DeserializeOwned + JsonSchema;

    /// Whether it runs one of the spec's programs, and so needs the `program` key.
    const NAMES_A_PROGRAM: bool = true;

    /// The paths and globs in the keys that lead to inputs and answers. The sandbox hides them.
    fn answer_paths(_: &Self::Keys) -> Vec<&str> {
        Vec::new()
    }

    /// As [`Kind::own_program`], from the keys alone.
    fn program_in(_: &Self::Keys, _: &Spec, _: &CheckSpec, _: &Track) -> Result<Option<Program>> {
        Ok(None)
    }

    /// The cases that one table comes to.
    fn resolve(keys: &Self::Keys, resolver: &Resolver) -> Result<Vec<Resolved<Self>>>;

    /// Whether the first release can read it.
    fn is_of_first_format(&self) -> bool {
        true
    }

    /// Set if no student may have this case, even a public one. It then counts as hidden in a
    /// handout, which has this case of one check in its place, for no points.
    fn rehearsal(&self) -> Option<Self> {
        None
    }

    /// Whether it runs this file of a hand-in as tests, and not as a part of the solution.
    fn takes_as_tests(&self, _file: &str) -> bool {
        false
    }

    /// The course's files of tests that it runs, with their helpers and data.
    fn test_files(&self) -> Option<&Files> {
        None
    }

    /// The program that it makes up, if it does. That shows what a machine must have for it.
    fn own_program(&self, _: &Track) -> Option<Program> {
        None
    }

    /// Why that program does not build for a hand-in, if it does not.
    fn build_failures(&self, _: &Subject) -> Judged<Vec<Verdict>> {
        Ok(Vec::new())
    }

    /// The hash of any program or parser of its own, since that can change a verdict too.
    fn own_tools(&self, _: &dyn Runner) -> Judged<Option<Digest>> {
        Ok(None)
    }

    /// A verdict for each of the case's checks, in order.
    ///
    /// An error is the verdict of them all. So where they differ in visibility, it must say nothing
    /// of the more hidden ones.
    fn judge(&self, subject: &Subject) -> Judged<Vec<Verdict>>;

    /// Whether the student's own `main` runs, so that any line of their code may be at fault.
    const RUNS_WHOLE_PROGRAM: bool = false;

    /// What its program reads, if that is a file.
    fn stdin(&self) -> Option<&Blob> {
        None
    }

    /// The same case with another such file.
    fn with_stdin(&self, _: Blob) -> Option<Self> {
        None
    }

    /// A hash of what the program should print, if that is known.
    fn right_answer(&self) -> Option<Digest> {
        None
    }

    /// How a student can run a check that failed. `None` if there is no program to run.
    fn replay(&self, _: &Subject, _: &Failed) -> Judged<Option<Replay>> {
        Ok(None)
    }

    /// A case of only the checks at these places, which holds nothing of the others. A handout
    /// needs it where one run settles both public and hidden checks.
    fn narrowed(&self, _kept: &[usize]) -> Option<Self> {
        None
    }
}

/// A case, and the checks that one run of it settles.
pub struct Resolved<K> {
    pub case: K,
    pub checks: Vec<Part>,
}

/// One check of a case.
#[derive(Clone)]
pub struct Part {
    /// What follows the table's name in the check's name.
    pub name: Option<String>,
    /// How much it counts in a test with proportional credit.
    pub weight: Points,
    /// `None` is that of its table.
    pub visibility: Option<Visibility>,
}

impl Part {
    /// The only check of a table.
    pub const WHOLE: Part = Part {
        name: None,
        weight: Points::ONE,
        visibility: None,
    };
}

impl<K> Resolved<K> {
    /// A case with one check, of the usual weight and of its table's visibility.
    pub fn single(name: Option<String>, case: K) -> Resolved<K> {
        Resolved {
            case,
            checks: vec![Part {
                name,
                ..Part::WHOLE
            }],
        }
    }

    pub fn map<T>(self, wrap: impl FnOnce(K) -> T) -> Resolved<T> {
        Resolved {
            case: wrap(self.case),
            checks: self.checks,
        }
    }
}
