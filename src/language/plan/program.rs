//! One program of a track, as the spec describes it.

use super::suite::Suite;
use crate::store::Files;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Program {
    pub sources: Vec<String>,
    /// Sources that are linked only if the program uses them.
    pub archive: Vec<String>,
    pub flags: Vec<String>,
    /// Files that stand in for those of the same name, the student's too.
    pub replace: Files,
    /// A shell command, in place of the toolchain's own steps.
    pub build: Option<String>,
    /// Globs of what to keep after `build`. With none, all is kept.
    pub keep: Vec<String>,
    pub run: Option<Vec<String>>,
    /// The program that stands in if this one does not build. It has no fallback of its own.
    pub fallback: Option<String>,
    /// Further installed programs, files and folders that it needs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tools: Vec<String>,
    /// What a case of this probe's begins with, when it is written as a program.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub prelude: String,
    /// Set on a program that a check makes up, to run a suite. Its files are among `replace`, or are
    /// the student's.
    #[serde(skip)]
    pub suite: Option<Suite>,
    /// Set on a program that a check makes up, which needs the toolchain's driver of calls.
    #[serde(skip)]
    pub makes_calls: bool,
}

impl Program {
    /// Whether a file is one of its sources, or a word of its commands or flags.
    pub fn names(&self, file: &str) -> bool {
        if self
            .sources
            .iter()
            .chain(&self.archive)
            .any(|source| source == file)
        {
            return true;
        }

        let lines = self
            .build
            .iter()
            .chain(self.run.iter().flatten())
            .chain(&self.flags);
        let mut words = lines.flat_map(|line| line.split([' ', '=', '\n', ';']));
        words.any(|word| word.trim_start_matches("./") == file)
    }
}
