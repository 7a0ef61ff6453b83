//! A quicker way to start a program: an interpreter is started once, in a folder that holds nothing
//! of a student's, and forks for each run.

use super::run::Invocation;
use super::wiring::Wiring;
use crate::store::{Digest, Files};

/// All the arguments of a run go to its process in one message.
const MAX_ARGUMENT_BYTES: usize = 32 << 10;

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

    /// An interpreter looks at the kind of its streams as it starts, so those must be the usual.
    pub(super) fn can_stand_in(&self, run: &Invocation) -> bool {
        let bytes: usize = run.command.iter().map(|word| word.len() + 1).sum();
        matches!(run.wiring, Wiring::Files)
            && run.tally.is_none()
            && run.env == self.env
            && run.command.starts_with(&self.command)
            && bytes <= MAX_ARGUMENT_BYTES
            && !run.command.iter().any(|word| word.contains('\0'))
            && !run
                .files
                .keys()
                .any(|name| name.starts_with(self.read_at_start))
    }
}
