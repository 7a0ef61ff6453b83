//! A quicker way to start a program: an interpreter is started once, in a folder that holds nothing
//! of a student's, and forks for each run.

use crate::store::{Digest, Files};

pub struct Warm {
    /// It stands in for runs that start with this command, and have just this environment.
    pub command: Vec<String>,
    pub env: Vec<(String, String)>,
    /// What makes the command speak the protocol of `supervisor/interpreter.rs`.
    pub files: Files,
    pub own_env: Vec<(String, String)>,
    /// A run that has a file under this path is started the plain way.
    pub read_at_start: &'static str,
}

impl Warm {
    pub(super) fn key(&self) -> Digest {
        Digest::of(&(&self.command, &self.env, &self.files, &self.own_env))
    }
}
