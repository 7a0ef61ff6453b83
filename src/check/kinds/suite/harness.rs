//! A suite's files, and the terms on which they are run.

use crate::language::Track;
use crate::language::plan::{Program, Suite};
use crate::store::Files;
use serde::{Deserialize, Serialize};

/// How tests are run, whichever they are.
#[derive(Clone, Serialize, Deserialize)]
pub struct Harness {
    /// The framework's id.
    pub framework: String,
    /// The course's tests, helpers and data.
    pub files: Files,
    pub library: String,
    pub runs_disabled: bool,
    /// The command that makes what the tests start.
    pub build: Option<String>,
    /// So that a module which a student lacks can be told from one that this machine does.
    pub references_files: Vec<String>,
}

impl Harness {
    /// One that has all the course's files, and no root yet.
    pub fn program(&self, track: &Track) -> Program {
        let suite = Suite {
            framework: self.framework.clone(),
            files: self.files.keys().cloned().collect(),
            library: self.library.clone(),
            ..Suite::default()
        };
        Program {
            flags: track.flags.clone(),
            tools: track.tools.clone(),
            build: self.build.clone(),
            replace: self.files.clone(),
            suite: Some(suite),
            ..Program::default()
        }
    }
}
