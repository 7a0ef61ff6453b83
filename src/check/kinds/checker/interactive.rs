//! Runs a student's program and an interactive validator side by side, each in a sandbox of its
//! own, and carries what each prints to the other.

use super::kattis::Validator;
use super::program::{self, LIMITS, PROGRAM};
use crate::check::launch::Launch;
use crate::check::run::{Finished, Input, Runner, Subject};
use crate::language::plan::BuildMode;
use crate::results::{GraderFault, Judged, OutputMistake, Status, Verdict};
use crate::sandbox::{Limits, Wiring};
use crate::store::{Blob, Files};
use crate::support::error::{Context, Result};
use crate::support::parallel::lock;
use crate::support::text::{self, clip};
use crate::support::units::Time;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

/// So much of what passes is kept, and so many lines of it are shown in a report.
const KEPT_BYTES: usize = 1 << 20;
const SHOWN_LINES: usize = 24;

pub struct Interaction<'a> {
    pub validator: &'a Validator,
    pub checker: &'a dyn Runner,
    /// The validator's. None of them reaches the student's program.
    pub arguments: Vec<String>,
    pub files: Files,
    /// Of the last attempt.
    pub log: Log,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Program,
    Validator,
}

/// The ends of two pipes that one side is given.
struct Ends {
    stdin: PipeReader,
    stdout: PipeWriter,
}

#[derive(Default)]
pub struct Log(Mutex<Vec<(Side, u8)>>);

impl Interaction<'_> {
    pub fn judge(&self, subject: &Subject, launch: &Launch) -> Judged<()> {
        // Neither may wait for the other's build.
        subject.runner.choices(subject.program, subject.mode)?;
        self.checker
            .choices(PROGRAM, BuildMode::Plain)
            .map_err(program::blame)?;

        let (judged, validators_cpu) = self.attempt(subject, launch, subject.limits)?;
        let is_late = judged
            .as_ref()
            .is_err_and(|it| it.status() == Status::WallLimit);
        if !is_late || validators_cpu < subject.limits.wall.0 / 10 {
            return judged;
        }

        tracing::info!(
            "running it again with more time on the clock, since the checker took much of that"
        );
        let wall = Time(subject.limits.wall.0 + LIMITS.wall.0);
        self.attempt(
            subject,
            launch,
            Limits {
                wall,
                ..subject.limits
            },
        )?
        .0
    }

    pub fn validators_lines(&self, subject: &Subject, launch: &Launch) -> Blob {
        // The verdict is known already.
        let _ = self.judge(subject, launch);
        let kept = lock(&self.log.0);
        let said = kept.iter().filter(|(side, _)| *side == Side::Validator);
        Blob::new(Vec::from_iter(said.map(|(_, byte)| *byte)))
    }

    /// Also gives the CPU time of the validator.
    fn attempt(
        &self,
        subject: &Subject,
        launch: &Launch,
        limits: Limits,
    ) -> Result<(Judged<()>, Duration)> {
        let (programs, from_program, to_program) = Ends::new().or_grader("make a pipe")?;
        let (validators, from_validator, to_validator) = Ends::new().or_grader("make a pipe")?;
        let (log, first_to_end, cpu) = (&self.log, OnceLock::new(), OnceLock::new());
        lock(&log.0).clear();

        // A side sees the end of its input only once the other's end has been noted.
        let patience = Time(limits.wall.0 * 10 + LIMITS.wall.0);
        let (ending, said) = std::thread::scope(|scope| {
            scope.spawn(|| log.carry(Side::Program, from_program, to_validator));
            scope.spawn(|| log.carry(Side::Validator, from_validator, to_program));
            let validating = scope.spawn(|| {
                let said = self.validate(&validators, patience, &cpu);
                first_to_end.get_or_init(|| Side::Validator);
                drop(validators);
                said
            });

            let ending = run_program(subject, launch, &programs, limits);
            first_to_end.get_or_init(|| Side::Program);
            drop(programs);
            (ending, validating.join())
        });
        let said = said
            .unwrap_or_else(|_| Verdict::of(GraderFault::Machine("a thread failed".into())).fail());

        // What one side does after the other has failed may be only a consequence.
        let is_fault = |it: &Judged<()>| {
            it.as_ref()
                .is_err_and(|it| it.status() == Status::GraderError)
        };
        let is_rejected = said.as_ref().is_err_and(|it| it.partial.is_none());
        let judged =
            if first_to_end.get() == Some(&Side::Validator) && is_rejected && !is_fault(&ending) {
                said
            } else {
                ending.and(said)
            };
        let title = "what the program (>) and the checker (<) printed";
        let judged = judged.map_err(|verdict| Box::new(verdict.lines(title, log.lines())));
        Ok((judged, cpu.into_inner().unwrap_or_default()))
    }

    fn validate(&self, ends: &Ends, wall: Time, cpu: &OnceLock<Duration>) -> Judged<()> {
        let input = Input {
            args: &self.arguments,
            files: Some(&self.files),
            wiring: ends.wiring(true),
            ..Input::default()
        };
        let checker = Subject::new(self.checker, PROGRAM, Limits { wall, ..LIMITS });
        let ran = program::run(&checker, &input);
        cpu.get_or_init(|| checker.usage.get().cpu);

        let (finished, code) = ran?;
        self.validator.verdict(&finished, code)
    }
}

fn run_program(subject: &Subject, launch: &Launch, ends: &Ends, limits: Limits) -> Judged<()> {
    let input = Input {
        args: &launch.args,
        files: Some(&launch.files),
        wiring: ends.wiring(false),
        ..Input::default()
    };
    let finished = subject.run(&input, limits)?;
    match examine(subject, &finished) {
        Ok(()) => Ok(()),
        Err(failure) => finished.printed()?.add_to(*failure).fail(),
    }
}

fn examine(subject: &Subject, finished: &Finished) -> Judged<()> {
    let got = finished
        .survived(subject)
        .map_err(|verdict| match verdict.status() {
            Status::WallLimit => Box::new(
                verdict.text("Flush the output after each line, or the checker never sees it."),
            ),
            _ => verdict,
        })?;

    finished.did_not_leak(subject)?;
    if got != 0 {
        return Verdict::of(OutputMistake::ExitCode { got, wanted: 0 }).fail();
    }
    finished.leaks_were_checked()
}

impl Ends {
    /// Also gives the other ends: that of its output, and that of its input.
    fn new() -> io::Result<(Ends, PipeReader, PipeWriter)> {
        let ((stdin, to), (from, stdout)) = (io::pipe()?, io::pipe()?);
        // A program under another uid can then open /dev/stdin and /dev/stdout.
        for pipe in [stdin.as_fd(), stdout.as_fd()] {
            let _ = rustix::fs::fchmod(pipe, rustix::fs::Mode::from_raw_mode(0o666));
        }
        Ok((Ends { stdin, stdout }, from, to))
    }

    fn wiring(&self, is_partner: bool) -> Wiring<'_> {
        let (stdin, stdout) = (self.stdin.as_fd(), self.stdout.as_fd());
        Wiring::Pipes {
            stdin,
            stdout,
            is_partner,
        }
    }
}

impl Log {
    /// It goes on reading after the other side has gone, so that no writer is blocked or signalled.
    fn carry(&self, side: Side, mut from: PipeReader, mut to: PipeWriter) {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(count @ 1..) = from.read(&mut buffer) {
            let mut kept = lock(&self.0);
            let room = KEPT_BYTES - kept.len();
            kept.extend(buffer[..count.min(room)].iter().map(|byte| (side, *byte)));
            drop(kept);

            let _ = to.write_all(&buffer[..count]);
        }
    }

    fn lines(&self) -> Vec<String> {
        let kept = lock(&self.0);
        let lines = kept.chunk_by(|a, b| a.0 == b.0 && a.1 != b'\n');
        let mut shown = Vec::new();
        for line in lines.clone().take(SHOWN_LINES) {
            let sign = if line[0].0 == Side::Program { '>' } else { '<' };
            let bytes = Vec::from_iter(line.iter().map(|it| it.1).filter(|it| *it != b'\n'));
            shown.push(format!("{sign} {}", clip(bytes, 80)));
        }
        shown.extend((lines.count() > SHOWN_LINES).then(|| text::CUT.to_owned()));
        shown
    }
}
