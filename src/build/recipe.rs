//! A plan for one program: steps, each with exactly the files that it may read. The plan's hash is the program's identity.

use super::language::{Language, Program, matches};
use super::tools::Tools;
use crate::results::Judged;
use crate::store::{Digest, Files};
use crate::support::error::Result;
use std::collections::BTreeSet;
use std::sync::Arc;

/// One command. Its folder holds `files` and what `needs` made, so its key covers all that it can read.
pub struct Step {
    pub key: Digest,
    pub command: Vec<String>,
    pub files: Files,
    pub needs: Vec<Step>,
    /// Globs of the files that it makes.
    pub makes: Vec<String>,
    pub kind: StepKind,
    /// It reads none of the student's files, so one product serves the whole class.
    pub shared: bool,
    /// If it fails, the step that needs it goes on without its products.
    pub optional: bool,
    pub shortcut: Option<Box<Shortcut>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StepKind {
    Compile,
    Link,
    Custom,
}

/// A quicker way to the same product, such as a precompiled header. It is no part of the step's key.
pub struct Shortcut {
    /// Makes what the step then finds in its folder. It costs as much as several steps save.
    pub preparation: Step,
    pub arguments: Vec<String>,
}

/// In a toolchain's command: the bytes that a runtime may give its heap under the memory limit. No real argument holds a NUL.
pub const HEAP: &str = "\0heap";

pub struct Recipe {
    pub key: Digest,
    pub step: Option<Step>,
    /// What the program needs beside the step's products.
    pub files: Files,
    pub command: Vec<String>,
    /// Words that follow the command's first only for the sandbox's sake, and that a student need not type.
    pub unshown: Vec<String>,
    pub tools: Arc<Tools>,
    pub instrumented: bool,
}

/// All that a toolchain needs to know to plan a program.
pub struct Sources<'a> {
    pub name: &'a str,
    pub program: &'a Program,
    /// The program's sources with globs expanded, in the spec's order.
    pub listed: Vec<String>,
    pub archive: Vec<String>,
    /// The student's files and the course's. The course's win.
    pub pool: Files,
    pub is_probe: bool,
    pub sanitize: bool,
    pub tools: Arc<Tools>,
    students: BTreeSet<String>,
}

impl<'a> Sources<'a> {
    /// Fails if a source is missing.
    pub fn gather(
        language: &Language,
        name: &'a str,
        program: &'a Program,
        own: &Files,
        sanitize: bool,
        tools: Arc<Tools>,
    ) -> Judged<Self> {
        let is_course =
            |name: &str| language.is_course_file(name) || program.replace.contains_key(name);
        let students: BTreeSet<String> = own
            .keys()
            .filter(|name| !is_course(name))
            .cloned()
            .collect();
        let mut pool = own.clone();
        pool.extend(
            [
                &language.provided,
                &language.probes_of(program)?,
                &program.replace,
            ]
            .into_iter()
            .flat_map(Files::clone),
        );
        // A glob never takes in a probe: each has a `main` of its own.
        let expand = |pattern: &String| -> Vec<String> {
            let fits = |name: &&String| {
                *name == pattern || (matches(pattern, name) && !language.probes.contains_key(*name))
            };
            pool.keys().filter(fits).cloned().collect()
        };
        let mut listed = Vec::new();
        for pattern in &program.sources {
            let names = expand(pattern);
            if names.is_empty() {
                return super::missing(pattern).fail();
            }
            for name in names {
                if !listed.contains(&name) {
                    listed.push(name);
                }
            }
        }
        if let Some(lacking) = language.lacking(own).next().filter(|_| listed.is_empty()) {
            return super::missing(lacking).fail();
        }
        let archive = program.archive.iter().flat_map(expand).collect();
        let is_probe = listed.iter().any(|name| language.probes.contains_key(name));
        Ok(Sources {
            name,
            program,
            listed,
            archive,
            pool,
            is_probe,
            sanitize,
            tools,
            students,
        })
    }

    /// The program's name, as a file that none of its sources or their folders has.
    pub fn binary(&self) -> String {
        let plain = self
            .name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let taken = self
            .pool
            .keys()
            .any(|file| file.split('/').next() == Some(self.name));
        if plain && !taken {
            self.name.to_owned()
        } else {
            "a.out".into()
        }
    }

    pub fn is_students(&self, name: &str) -> bool {
        self.students.contains(name)
    }

    /// `roots`, and each file that they refer to, in turn. `refers(text, name)` may err, but only towards yes.
    pub fn closure(&self, roots: &[String], refers: impl Fn(&str, &str) -> bool) -> Result<Files> {
        let mut found = Files::new();
        let in_flags = self
            .pool
            .keys()
            .filter(|name| self.program.flags.iter().any(|flag| flag.contains(*name)));
        let mut pending: Vec<&String> = roots.iter().chain(in_flags).collect();
        while let Some(name) = pending.pop() {
            if let Some(blob) = self.pool.get(name).filter(|_| !found.contains_key(name)) {
                found.insert(name.clone(), blob.clone());
                let text = blob.text()?;
                pending.extend(
                    self.pool
                        .keys()
                        .filter(|other| !found.contains_key(*other) && refers(&text, other)),
                );
            }
        }
        Ok(found)
    }

    pub fn step(
        &self,
        kind: StepKind,
        command: Vec<String>,
        files: Files,
        needs: Vec<Step>,
        makes: &[&str],
    ) -> Step {
        let need_keys: Vec<Digest> = needs.iter().map(|need| need.key).collect();
        Step {
            key: Digest::of(&(&self.tools.identity, &command, &files, need_keys, makes)),
            shared: needs.iter().all(|need| need.shared)
                && !files.keys().any(|name| self.is_students(name)),
            makes: makes.iter().map(|name| name.to_string()).collect(),
            optional: false,
            shortcut: None,
            command,
            files,
            needs,
            kind,
        }
    }

    /// A recipe that starts the program with `command`, unless the spec gives its own.
    pub fn recipe(
        &self,
        step: Option<Step>,
        files: Files,
        command: Vec<String>,
        instrumented: bool,
    ) -> Recipe {
        let command = self.program.run.clone().unwrap_or(command);
        let key = Digest::of(&(
            &self.tools.identity,
            step.as_ref().map(|step| step.key),
            &files,
            &command,
        ));
        Recipe {
            key,
            step,
            files,
            command,
            unshown: Vec::new(),
            tools: Arc::clone(&self.tools),
            instrumented,
        }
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
pub(super) use words;

/// A file's name as an argument that no tool can take for an option.
pub fn argument(name: &str) -> String {
    if name.starts_with(['-', '@']) {
        format!("./{name}")
    } else {
        name.to_owned()
    }
}
