//! All that a toolchain is given to plan a program, and the means to make steps from it.

use super::meter::{Meter, Metered};
use super::mode::BuildMode;
use super::program::Program;
use super::recipe::{Recipe, StartCommand, Step, StepKind};
use super::tools::Tools;
use crate::results::Choice;
use crate::store::{Digest, Files};
use crate::support::error::Result;
use crate::support::text;
use std::collections::BTreeSet;
use std::sync::Arc;

#[derive(Clone)]
pub struct Sources<'a> {
    /// The program's name.
    pub name: &'a str,
    pub program: &'a Program,
    /// The program's sources with globs expanded, in the spec's order.
    pub listed: Vec<String>,
    pub archive: Vec<String>,
    /// The student's files and the course's. The course's win.
    pub files: Files,
    /// Which of `files` are the student's.
    pub students: BTreeSet<String>,
    /// Those of the student's that the spec knows only by a glob.
    pub extras: BTreeSet<String>,
    /// Which of `files` are probes.
    pub probes: BTreeSet<String>,
    /// The source that was picked as the start, of several that could be.
    pub start: Option<String>,
    /// What was left out, for the student to be told.
    pub choices: Vec<Choice>,
    pub is_probe: bool,
    pub mode: BuildMode,
    /// The toolchain's, if the mode is to count work.
    pub meter: Option<&'static Meter>,
    pub tools: Arc<Tools>,
}

impl Sources<'_> {
    /// The program's name, as a file that none of its sources or their folders has.
    pub fn binary(&self) -> String {
        let is_plain = self
            .name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let is_taken = self
            .files
            .keys()
            .any(|file| file.split('/').next() == Some(self.name));
        if is_plain && !is_taken {
            self.name.to_owned()
        } else {
            "a.out".into()
        }
    }

    pub fn is_sanitized(&self) -> bool {
        self.mode == BuildMode::Sanitized
    }

    pub fn is_counted(&self) -> bool {
        self.mode == BuildMode::Counted
    }

    pub fn is_students(&self, name: &str) -> bool {
        self.students.contains(name)
    }

    pub fn course_files(&self) -> impl Iterator<Item = &String> {
        self.files.keys().filter(|name| !self.is_students(name))
    }

    /// Takes one of the student's files out of the program, unless the program must start at it.
    pub fn leave_out(&mut self, file: &str, note: Option<Choice>) {
        if self.listed == [file] || self.start.as_deref() == Some(file) {
            return;
        }

        self.files.remove(file);
        self.students.remove(file);
        self.extras.remove(file);
        self.listed.retain(|name| name != file);
        self.choices.extend(note);
    }

    /// The same for a file that would be found in place of the course's file `courses`.
    pub fn prefer(&mut self, courses: &str, file: &str) {
        let note = Choice::HidesCourseFile {
            file: file.to_owned(),
            courses: courses.to_owned(),
        };
        self.leave_out(file, Some(note));
    }

    /// `roots`, the files that a flag names, and each file that one of these refers to, in turn.
    ///
    /// `refers(text, name)` may err, but only towards yes.
    pub fn reachable_from(
        &self,
        roots: &[String],
        refers: impl Fn(&str, &str) -> bool,
    ) -> Result<Files> {
        let mut pending: Vec<&String> = roots.iter().collect();
        for name in self.files.keys() {
            if self.program.flags.iter().any(|flag| flag.contains(name)) {
                pending.push(name);
            }
        }

        let mut found = Files::new();
        while let Some(name) = pending.pop() {
            let Some(blob) = self.files.get(name) else {
                continue;
            };
            if found.insert(name.clone(), blob.clone()).is_some() {
                continue;
            }

            let text = blob.text()?;
            for other in self.files.keys() {
                if !found.contains_key(other) && refers(&text, other) {
                    pending.push(other);
                }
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
        let reads_students = files.keys().any(|name| self.is_students(name));

        Step {
            key: Digest::of(&(&self.tools.identity, &command, &files, need_keys, makes)),
            kind,
            command,
            files,
            makes: text::owned(makes),
            is_shared: !reads_students && needs.iter().all(|need| need.is_shared),
            is_optional: false,
            is_ours: false,
            shortcut: None,
            find_tampering: None,
            needs,
        }
    }

    /// A recipe whose program is started by `start`, unless the spec gives its own command.
    pub fn recipe(&self, step: Option<Step>, files: Files, start: StartCommand) -> Recipe {
        let start = self.program.run.clone().map_or(start, StartCommand::plain);
        let step_key = step.as_ref().map(|step| step.key);
        let has_options = start.runtime_options.is_some();

        let made_of = (
            &self.tools.identity,
            step_key,
            &files,
            &start.words,
            has_options,
        );

        // These decide what is tried next, should it not build.
        let mut extras = self.listed.clone();
        extras.retain(|name| self.extras.contains(name));
        let second_tries = (&self.start, extras, &self.probes, &self.program.sources);

        let metered = self.meter.map(|meter| Metered {
            meter,
            binary: self.binary(),
            students: self.students.clone(),
            probes: self.probes.clone(),
        });
        let owners = metered.as_ref().map(|it| &it.students);
        Recipe {
            key: Digest::of(&(made_of, second_tries, &self.choices, owners)),
            choices: self.choices.clone(),
            step,
            files,
            start,
            tools: Arc::clone(&self.tools),
            has_address_sanitizer: false,
            metered,
        }
    }
}
