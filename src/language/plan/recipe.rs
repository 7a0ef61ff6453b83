//! A plan for one program: steps, each with exactly the files that it may read. The plan's hash is
//! the program's identity.

use super::meter::Metered;
use super::tools::Tools;
use crate::results::Choice;
use crate::sandbox::Warm;
use crate::store::{Digest, Files};
use crate::support::files::base_name;
use crate::support::units::Size;
use std::sync::Arc;

pub struct Recipe {
    pub key: Digest,
    /// The last step, which holds those that it needs.
    pub step: Option<Step>,
    /// What the program needs beside the step's products.
    pub files: Files,
    pub start: StartCommand,
    pub tools: Arc<Tools>,
    pub has_address_sanitizer: bool,
    /// Set if it counts its work.
    pub metered: Option<Metered>,
    pub choices: Vec<Choice>,
}

/// One command. Its folder holds `files` and what `needs` made, so its key covers all it can read.
pub struct Step {
    pub key: Digest,
    pub kind: StepKind,
    pub command: Vec<String>,
    pub files: Files,
    pub needs: Vec<Step>,
    /// Globs of the files that it makes.
    pub makes: Vec<String>,
    /// It reads none of the student's files, so one product serves the whole class.
    pub is_shared: bool,
    /// If it fails, the step that needs it goes on without its products.
    pub is_optional: bool,
    /// It reads nothing but fairmark's own code.
    pub is_ours: bool,
    pub shortcut: Option<Box<Shortcut>>,
    /// It is given each file that the step made.
    pub find_tampering: Option<FindSymbol>,
}

/// Finds a name by which student code would turn a sanitizer or the count of work off.
pub type FindSymbol = fn(object: &[u8]) -> Option<String>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepKind {
    Compile,
    Link,
    Custom,
}

/// A quicker way to the same product, such as a precompiled header. It is no part of the step's
/// key.
pub struct Shortcut {
    /// Makes what the step then finds in its folder.
    pub preparation: Step,
    /// The preparation is worth its cost once so many steps have wanted it.
    pub pays_from: u32,
    pub arguments: Vec<String>,
}

/// How a built program is started.
#[derive(Clone)]
pub struct StartCommand {
    pub words: Vec<String>,
    /// Gives the options with which a runtime works in the sandbox, under a limit on memory. They
    /// follow the first word, and a student need not type them.
    pub runtime_options: Option<fn(Size) -> Vec<String>>,
    pub warm: Option<Arc<Warm>>,
}

impl StartCommand {
    pub fn plain(words: Vec<String>) -> StartCommand {
        StartCommand {
            words,
            runtime_options: None,
            warm: None,
        }
    }

    /// The first word, less a leading `./`.
    pub fn program(&self) -> &str {
        self.words
            .first()
            .map_or("", |word| word.trim_start_matches("./"))
    }

    /// Whether the first word is the path of a file in the program's own folder.
    pub fn starts_own_file(&self) -> bool {
        self.words.first().is_some_and(|word| word.contains('/'))
            && !self.program().starts_with('/')
    }

    pub fn in_sandbox(&self, memory: Size) -> Vec<String> {
        let mut words = self.words.clone();
        if let Some(options) = self.runtime_options {
            words.splice(1..1, options(memory));
        }
        words
    }

    /// As a student would type it: an installed program goes by its name alone.
    pub fn as_typed(&self) -> Vec<String> {
        let mut words = self.words.clone();
        if let Some(first) = words.first_mut()
            && first.starts_with('/')
        {
            *first = base_name(first).to_owned();
        }
        words
    }
}

/// A command from its parts, each a list of words.
macro_rules! words {
    ($($part:expr),* $(,)?) => {{
        let mut words: Vec<String> = Vec::new();
        $(words.extend($part.iter().map(|word| word.to_string()));)*
        words
    }};
}
pub(crate) use words;

/// A file's name as an argument that no tool can take for an option.
pub fn argument(name: &str) -> String {
    if name.starts_with(['-', '@']) {
        format!("./{name}")
    } else {
        name.to_owned()
    }
}
