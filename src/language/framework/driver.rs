//! A test framework, and the means to build and to read a run of its suites.

use super::definition::Outline;
use super::protocol::{Compared, Event, Found, Request};
use crate::language::plan::{Recipe, Sources, Suite, Tampering, Tools, words};
use crate::store::Files;
use crate::support::error::{Error, Result};

/// Where a driver's own files lie. No glob of a hand-in matches it.
pub const DRIVER_FOLDER: &str = ".fairmark-driver";

pub struct Framework {
    /// As in a spec. Versions that need drivers of their own share it.
    pub name: &'static str,
    /// As in a handout.
    pub id: &'static str,
    /// As in a message.
    pub title: &'static str,
    /// The Debian packages that install it.
    pub system_packages: &'static [&'static str],
    /// Files that it reads from a test's folder and from those above, though nothing names them.
    pub companions: &'static [&'static str],
    pub grouping: Grouping,
    pub outline: Outline,
    pub driver: &'static dyn Driver,
}

/// How much one process can run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grouping {
    AllFiles,
    OneFile,
    OneTest,
}

/// What a run left, for a driver's events to be read from.
pub struct Output<'a> {
    pub records: Vec<&'a str>,
    /// All of it for a list, and otherwise its end.
    pub stdout: &'a str,
    pub exit_code: Option<i32>,
}

pub struct OwnRunner {
    pub command: Vec<String>,
    pub env: Vec<(String, String)>,
}

impl OwnRunner {
    /// The suite's own program, with these arguments.
    pub fn of_program(recipe: &Recipe, arguments: &[&str]) -> OwnRunner {
        OwnRunner {
            command: words![recipe.start.words, arguments],
            env: Vec::new(),
        }
    }
}

pub trait Driver: Sync {
    /// Whether a file has tests for this framework, as far as its text shows.
    fn holds_tests(&self, name: &str, text: &str) -> bool;

    /// Whether a file shows that this framework, and no earlier one of its language, is meant.
    fn is_called_for(&self, name: &str, text: &str) -> bool {
        self.holds_tests(name, text)
    }

    /// The tests in the course's copy of a file that students hand in, as files of their own.
    /// `None` if the framework keeps no tests in such a file.
    fn tests_inside(&self, _name: &str, _text: String) -> Option<Files> {
        None
    }

    /// The name by which tests know the code under test, if these files give it one.
    fn library_in(&self, _files: &Files) -> Option<String> {
        None
    }

    /// Adds the framework to the toolchain, unless it is among the course's files already.
    fn locate(&self, tools: &mut Tools, course: &Files) -> Result<()>;

    /// Takes out those of the student's files that would pass for the framework's.
    fn leave_out_impostors(&self, _: &mut Sources, _: &Suite) -> Result<()> {
        Ok(())
    }

    /// The first place at which the student's code would change the tests, or read what it may not.
    fn find_tampering(&self, _: &Sources, _: &Suite) -> Result<Option<Tampering>> {
        Ok(None)
    }

    fn plan(&self, sources: &Sources, suite: &Suite) -> Result<Recipe>;

    /// Whether its plan first runs the program's `build` command, for tests that start what that makes.
    fn can_follow_a_build(&self) -> bool {
        false
    }

    /// What a framework that picks tests by its command line is given.
    fn arguments(&self, _: &Request) -> Vec<String> {
        Vec::new()
    }

    /// How a student runs one test of a built suite without the driver, if that can be done.
    fn own_runner(&self, _: &Recipe, _: &Found) -> Option<OwnRunner> {
        None
    }

    /// A record that was cut short by the program's end is none.
    fn events(&self, _: &Request, output: &Output) -> Vec<Event> {
        let records = output.records.iter();
        records
            .filter_map(|record| serde_json::from_str(record).ok())
            .collect()
    }

    /// The two values that an assertion's message shows, where the driver could not give them.
    fn compared_in(&self, _message: &str) -> Option<Compared> {
        None
    }

    /// What a test printed on stdout, less what the framework printed around it.
    fn without_own_words<'a>(&self, printed: &'a str) -> &'a str {
        printed
    }
}

/// The error for a framework that is not on this machine.
pub fn lacking(title: &str, how_to_get_it: &str) -> Error {
    Error::Grader(format!("{title} is not installed. {how_to_get_it}"))
}
