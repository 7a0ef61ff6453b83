//! All that a kind of check needs of a hand-in: its files, and runs of its programs.

use crate::build::{Builder, LeakChecker};
use crate::language::Track;
use crate::language::plan::{BuildMode, Recipe, Starts, Tally};
use crate::results::{Choice, GraderFault, Judged, Verdict};
use crate::sandbox::{Limits, Run, Stream, Wiring};
use crate::store::{self, Blob, Digest, Files};
use crate::support::error::Error;
use std::sync::Arc;

/// A [`Builder`] builds the programs and runs them in the sandbox. Tests have a fake instead.
pub trait Runner: Send + Sync {
    fn track(&self) -> &Track;

    /// The student's own files.
    fn files(&self) -> &Files;

    /// The hash of all that goes into a program and its runs, worked out without building it.
    fn key(&self, program: &str, mode: BuildMode) -> Judged<Digest>;

    /// Whether a sanitized build of the program would have AddressSanitizer.
    fn has_address_sanitizer(&self, program: &str) -> bool;

    fn run(
        &self,
        program: &str,
        mode: BuildMode,
        input: &Input,
        limits: Limits,
    ) -> Judged<Finished>;

    /// Builds the program, and gives what was left out in order to do so.
    fn choices(&self, program: &str, mode: BuildMode) -> Judged<Vec<Choice>>;

    /// How the program is built, whether or not that succeeds.
    fn recipe(&self, program: &str, mode: BuildMode) -> Judged<Arc<Recipe>>;

    /// The sources at which the program could start, if there are several.
    fn starts(&self, program: &str) -> Option<Starts>;

    /// The same hand-in, with the program started at one of those.
    fn starting_at(&self, program: &str, source: &str) -> Box<dyn Runner>;

    /// A runner on the same machine, for another track and these files of the student's.
    fn derive(&self, track: Arc<Track>, files: Files) -> Box<dyn Runner>;
}

/// What a program is given.
#[derive(Default)]
pub struct Input<'a> {
    pub args: &'a [String],
    pub stdin: Option<&'a Blob>,
    pub wiring: Wiring<'a>,
    pub files: Option<&'a Files>,
    /// For a probe, or the driver of a suite.
    pub requests: Option<&'a Blob>,
    /// So many times, an answer starts the limits on time afresh.
    pub laps: u32,
}

/// A finished run, with what is needed to read it.
pub struct Finished {
    pub run: Run,
    /// The command, as a student would type it.
    pub command: Vec<String>,
    /// Set if the program was built with AddressSanitizer.
    pub leak_checker: Option<LeakChecker>,
    /// Those that it ran under. A sanitized run has more memory than its check allows, and a
    /// counted one more time.
    pub limits: Limits,
    /// Set if the program counts its work.
    pub tally: Option<Tally>,
    /// Then its stdout and its stderr are one stream.
    pub is_on_terminal: bool,
}

impl Runner for Builder {
    fn track(&self) -> &Track {
        &self.track
    }

    fn files(&self) -> &Files {
        &self.files
    }

    fn key(&self, program: &str, mode: BuildMode) -> Judged<Digest> {
        // What a program may do depends on the layers of the sandbox.
        let sandbox = self.context.sandbox.identity();
        Ok(Digest::of(&(self.recipe_key(program, mode)?, sandbox)))
    }

    fn has_address_sanitizer(&self, program: &str) -> bool {
        self.would_have_address_sanitizer(program)
    }

    fn run(
        &self,
        program: &str,
        mode: BuildMode,
        input: &Input,
        limits: Limits,
    ) -> Judged<Finished> {
        let executable = self.build(program, mode)?;
        let leak_checker = if executable.has_address_sanitizer {
            self.context.leak_checker(&self.track.language)?
        } else {
            None
        };

        let mut invocation =
            executable.invocation(limits, leak_checker.unwrap_or(LeakChecker::Fails));
        invocation.command.extend_from_slice(input.args);
        invocation.stdin = input.stdin;
        invocation.wiring = input.wiring;
        invocation.requests = input.requests;
        invocation.laps = input.laps;
        let gauge = executable.gauge.as_ref();
        let blank_tally = gauge.map(|gauge| gauge.blank_tally(&limits));
        invocation.tally = blank_tally.as_ref();

        let with_inputs;
        if let Some(inputs) = input.files.filter(|files| !files.is_empty()) {
            let name = executable.start.program();
            if executable.files.contains_key(name) && inputs.contains_key(name) {
                let name = name.to_owned();
                return Verdict::of(GraderFault::InputNamedAsProgram { name }).fail();
            }
            // The check's files win over any of the same name that the student handed in.
            with_inputs = store::overlay([&executable.files, inputs]);
            invocation.files = &with_inputs;
        }

        let mut command = executable.start.as_typed();
        command.extend_from_slice(input.args);
        let run = self.context.sandbox.run(&invocation).map_err(during_run)?;
        let tally = match gauge {
            Some(gauge) => Some(Tally::read(&gauge.chart, &run.bytes(Stream::Tally)?)),
            None => None,
        };
        Ok(Finished {
            run,
            tally,
            command,
            leak_checker,
            limits: invocation.limits,
            is_on_terminal: matches!(input.wiring, Wiring::Terminal(_)),
        })
    }

    fn choices(&self, program: &str, mode: BuildMode) -> Judged<Vec<Choice>> {
        Ok(self.build(program, mode)?.choices.clone())
    }

    fn recipe(&self, program: &str, mode: BuildMode) -> Judged<Arc<Recipe>> {
        self.recipe_used(program, mode)
    }

    fn starts(&self, program: &str) -> Option<Starts> {
        self.possible_starts(program)
    }

    fn starting_at(&self, program: &str, source: &str) -> Box<dyn Runner> {
        Box::new(self.with_start(program, source))
    }

    fn derive(&self, track: Arc<Track>, files: Files) -> Box<dyn Runner> {
        Box::new(self.with(track, files))
    }
}

fn during_run(error: Error) -> Box<Verdict> {
    match error {
        Error::Grader(message) => Box::new(Verdict::of(GraderFault::DuringRun(message))),
        other => other.into(),
    }
}
