//! Runs one hand-in's program for a check, and reads how it went.

mod counters;
mod ending;
mod probe;
mod sanitizer;

pub use counters::{Bounds, Counts};
pub use probe::{Transcript, unescape};
#[cfg(any(test, fuzzing))]
pub use sanitizer::parse as parse_report;

use crate::build::{Builder, LeakChecker};
use crate::results::{Judged, Location};
use crate::sandbox::{Limits, Run, Usage};
use crate::store::{Blob, Files};
use crate::support::text;
use std::cell::Cell;

/// How the summary of every leak begins.
pub const LEAKS: &str = "memory leaks";

/// The program under test, and the terms on which it runs.
pub struct Subject<'a> {
    pub builder: &'a Builder<'a>,
    /// Not at hand in a student's handout or a bundle. It only ever makes an example smaller.
    reference: Option<&'a Builder<'a>>,
    pub program: &'a str,
    pub sanitize: bool,
    pub limits: Limits,
    /// The most that any one run has used.
    pub usage: Cell<Usage>,
}

/// What a program is given.
#[derive(Default)]
pub struct Input<'a> {
    pub args: &'a [String],
    pub stdin: Option<&'a Blob>,
    pub files: Option<&'a Files>,
    pub requests: Option<&'a Blob>,
}

/// A finished run, with what is needed to read it.
pub struct Finished {
    pub run: Run,
    /// The command, as a student would type it.
    pub command: Vec<String>,
    /// Set if the program was built with AddressSanitizer.
    pub leak_checker: Option<LeakChecker>,
    limits: Limits,
}

impl<'a> Subject<'a> {
    pub fn new(
        builder: &'a Builder,
        reference: Option<&'a Builder>,
        program: &'a str,
        sanitize: bool,
        limits: Limits,
    ) -> Self {
        Subject {
            builder,
            reference,
            program,
            sanitize,
            limits,
            usage: Cell::default(),
        }
    }

    /// The same program of the reference.
    pub fn reference(&self) -> Option<Subject<'a>> {
        let builder = self
            .reference
            .filter(|builder| builder.language.programs.contains_key(self.program))?;
        Some(Subject::new(
            builder,
            None,
            self.program,
            false,
            self.limits,
        ))
    }

    pub fn run(&self, input: &Input, limits: Limits) -> Judged<Finished> {
        let workshop = self.builder.workshop;
        let executable = self.builder.build(self.program, self.sanitize)?;
        let leak_checker = executable
            .instrumented
            .then(|| workshop.sanitizers(&self.builder.language.language.to_string()))
            .transpose()?
            .flatten();
        let start = executable.typed[0].trim_start_matches("./");
        if executable.files.contains_key(start)
            && input.files.is_some_and(|files| files.contains_key(start))
        {
            let fault = format!(
                "the check's file {start} has the name of the program. Rename one in the spec"
            );
            return Err(crate::support::error::Error::Grader(fault).into());
        }
        // The check's files win over any of the same name that the student handed in.
        let files = input.files.filter(|files| !files.is_empty()).map(|files| {
            executable
                .files
                .clone()
                .into_iter()
                .chain(files.clone())
                .collect()
        });
        let mut job = executable.job(limits, leak_checker.unwrap_or(LeakChecker::Fails));
        job.command.extend_from_slice(input.args);
        (job.stdin, job.requests, job.files) = (
            input.stdin,
            input.requests,
            files.as_ref().unwrap_or(job.files),
        );
        let run = workshop.sandbox.run(&job)?;
        let mut usage = run.usage;
        // In the terms of the check's own limit, which a sanitized run is allowed to exceed.
        usage.memory = (u128::from(usage.memory) * u128::from(limits.memory.0)
            / u128::from(job.limits.memory.0)) as u64;
        self.usage.set(self.usage.get().max(usage));
        Ok(Finished {
            run,
            command: [&executable.typed, input.args].concat(),
            leak_checker,
            limits: job.limits,
        })
    }

    /// A request as the student's language would spell it.
    pub fn call(&self, request: &str) -> String {
        let words: Vec<&str> = request.split(' ').collect();
        let Some(form) = self.builder.language.calls.get(words[0]) else {
            return text::clip(request, 100);
        };
        let filled = words
            .iter()
            .enumerate()
            .fold(form.clone(), |form, (i, word)| {
                form.replace(&format!("{{{i}}}"), word)
            });
        text::clip(filled, 100)
    }

    /// The place, if `path` is one of the student's own files.
    fn own_line(&self, path: &str, line: &str) -> Option<Location> {
        let is_it = |name: &&String| {
            path.strip_suffix(name.as_str())
                .is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
        };
        let replaced = &self.builder.language.programs.get(self.program)?.replace;
        let file = self
            .builder
            .files
            .keys()
            .filter(|name| !replaced.contains_key(*name))
            .find(is_it)?;
        Some(Location {
            file: text::escape(file),
            line: line.parse().ok()?,
        })
    }
}
