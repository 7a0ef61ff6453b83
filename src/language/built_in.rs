//! All that a language's folder has to provide.

use super::calls::Caller;
use super::debugging::Debugging;
use super::examples::{Example, SourceFile};
use super::framework::Framework;
use super::plan::{PackageManager, Toolchain};
use super::syntax::Grammar;
use regex::Regex;
use std::sync::LazyLock;

/// A language that fairmark can build and parse by itself.
pub struct BuiltIn {
    /// As in `[language.NAME]`.
    pub name: &'static str,
    /// Of its source files, without the dot.
    pub extensions: &'static [&'static str],
    /// Sources that an editor writes by itself, and that hold none of a program.
    pub boilerplate: &'static [&'static str],
    pub toolchain: &'static dyn Toolchain,
    pub grammar: &'static dyn Grammar,
    pub caller: &'static dyn Caller,
    pub debugging: &'static dyn Debugging,
    /// Of those that some files could be for, the first is meant.
    pub frameworks: &'static [&'static Framework],
    /// `None` if its libraries are the system's.
    pub package_manager: Option<&'static dyn PackageManager>,
    /// Whether the toolchain would refuse this source unless it were in UTF-8.
    pub needs_utf8: fn(source: &[u8]) -> bool,
    /// A right program, which shows that the toolchain works. If the toolchain has a leak checker,
    /// the program leaks when it is given an argument.
    pub canary: SourceFile,
    /// A right probe. It answers `ping` with `pong`.
    pub probe_canary: SourceFile,
    pub contest: Contest,
    /// What the runtime prints when an error ends a program.
    pub last_words: &'static LazyLock<Vec<LastWords>>,
    pub example: Example,
    /// The line of Gradescope's `setup.sh` that installs the toolchain.
    pub install_on_gradescope: &'static str,
    /// The command that installs it in GitLab's job, whose image has Rust, gcc, g++ and Python.
    pub install_on_gitlab: Option<&'static str>,
    /// Of a spec with several languages, a handout gets this one's starter unless told otherwise.
    pub is_default_for_handouts: bool,
}

/// One thing that a runtime prints as it ends a program. The same words with another end are the
/// program's own.
pub struct LastWords {
    /// Its groups are the parts of the error's message.
    pub pattern: Regex,
    pub end: Halt,
    /// An allocation was refused outright, which no measuring would see.
    pub is_out_of_memory: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Halt {
    Exit(i32),
    Signal,
}

impl LastWords {
    pub fn of_error(pattern: &str, end: Halt) -> LastWords {
        LastWords {
            pattern: Regex::new(pattern).expect("a valid pattern"),
            end,
            is_out_of_memory: false,
        }
    }

    pub fn of_memory(pattern: &str, end: Halt) -> LastWords {
        LastWords {
            is_out_of_memory: true,
            ..LastWords::of_error(pattern, end)
        }
    }
}

/// How a programming contest takes a solution in a language.
pub struct Contest {
    /// A glob of its sources, whichever extension they have.
    pub sources: &'static str,
    pub headers: &'static [&'static str],
    pub flags: &'static [&'static str],
}
