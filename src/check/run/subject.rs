//! The program under test, and the terms on which it runs.

use super::runner::{Finished, Input, Runner};
use crate::results::{Judged, Location};
use crate::sandbox::{Limits, Usage};
use crate::support::text;
use std::cell::Cell;

pub struct Subject<'a> {
    pub runner: &'a dyn Runner,
    pub program: &'a str,
    pub limits: Limits,
    pub sanitize: bool,
    /// Not at hand in a student's handout or a bundle. It only ever makes an example smaller.
    pub reference: Option<&'a dyn Runner>,
    /// The most that any one run has used.
    pub usage: Cell<Usage>,
}

impl<'a> Subject<'a> {
    /// One that is not sanitized, and has no reference at hand.
    pub fn new(runner: &'a dyn Runner, program: &'a str, limits: Limits) -> Subject<'a> {
        Subject {
            runner,
            program,
            limits,
            sanitize: false,
            reference: None,
            usage: Cell::default(),
        }
    }

    /// The same program of the reference.
    pub fn in_reference(&self) -> Option<Subject<'a>> {
        let reference = self.reference?;
        let has_program = reference.track().programs.contains_key(self.program);
        has_program.then(|| Subject::new(reference, self.program, self.limits))
    }

    pub fn run(&self, input: &Input, limits: Limits) -> Judged<Finished> {
        let finished = self
            .runner
            .run(self.program, self.sanitize, input, limits)?;

        // Memory is counted in the terms of the check's own limit, which a sanitized run may
        // exceed.
        let mut usage = finished.run.usage;
        let scaled = u128::from(usage.memory) * u128::from(limits.memory.0);
        usage.memory = (scaled / u128::from(finished.limits.memory.0)) as u64;
        self.usage.set(self.usage.get().max(usage));

        Ok(finished)
    }

    /// A probe's request as the student's language would spell it.
    pub fn call(&self, request: &str) -> String {
        let words: Vec<&str> = request.split(' ').collect();
        let Some(form) = self.runner.track().calls.get(words[0]) else {
            return text::clip(request, 100);
        };

        let mut call = form.clone();
        for (index, word) in words.iter().enumerate() {
            call = call.replace(&format!("{{{index}}}"), word);
        }
        text::clip(call, 100)
    }

    /// A place in a tool's report, if it is in one of the student's own files.
    pub(super) fn own_line(&self, path: &str, line: &str) -> Option<Location> {
        let replaced = &self.runner.track().programs.get(self.program)?.replace;
        let mut names = self.runner.files().keys();
        let file = names.find(|name| !replaced.contains_key(*name) && leads_to(path, name))?;
        Some(Location {
            file: text::escape(file),
            line: line.parse().ok()?,
        })
    }
}

fn leads_to(path: &str, name: &str) -> bool {
    let folder = path.strip_suffix(name);
    folder.is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
}
