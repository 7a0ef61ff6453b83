//! A case of a `checker` check, and how a run is put to its checker.

use super::interactive::{Interaction, Log};
use super::kattis::{Validator, rejection};
use super::program::{self, LIMITS, PROGRAM};
use crate::check::launch::Launch;
use crate::check::run::{Finished, Input, Runner, Subject};
use crate::language::Track;
use crate::results::{GraderFault, Judged, OutputMistake, Points, Target, Verdict};
use crate::sandbox::Stream;
use crate::store::{Blob, Files};
use crate::support::text;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The files that a checker is given, in the order of its arguments.
const FILES: [&str; 3] = ["input", "output", "answer"];

/// A right output may be much longer than the answer, so at least this much is expected.
const LEAST_EXPECTED: u64 = 8 << 20;

#[derive(Clone, Serialize, Deserialize)]
pub struct Checker {
    pub(super) launch: Launch,
    pub(super) answer: Option<Blob>,
    pub(super) reads: Vec<String>,
    /// The checker, as a track whose only files are the course's.
    pub(super) checker: Arc<Track>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) checker_args: Vec<String>,
    /// Set if it speaks as Kattis's do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) validator: Option<Validator>,
}

impl Checker {
    pub(super) fn verdict(&self, subject: &Subject) -> Judged<Verdict> {
        let checker = subject
            .runner
            .derive(Arc::clone(&self.checker), Files::new());
        if let Some(interaction) = self.interaction(checker.as_ref())? {
            let judged = interaction.judge(subject, &self.launch);
            return judged.map(|()| Verdict::passed());
        }

        let answer_len = self.answer.as_ref().map_or(0, |answer| answer.len);
        let finished = self.launch.run(subject, answer_len.max(LEAST_EXPECTED))?;
        let judged = self.examine(subject, &finished, checker.as_ref());
        Ok(self.launch.conclude(&finished, judged)?)
    }

    /// `None` unless the checker is interactive.
    fn interaction<'a>(&'a self, checker: &'a dyn Runner) -> Judged<Option<Interaction<'a>>> {
        let Some(validator) = self.validator.as_ref().filter(|it| it.is_interactive) else {
            return Ok(None);
        };
        let mut files = self.checkers_files(None)?;
        Ok(Some(Interaction {
            validator,
            checker,
            arguments: self.arguments(&mut files),
            files,
            log: Log::default(),
        }))
    }

    /// What an interactive checker says to this hand-in. As a file, that repeats the run.
    pub(super) fn validators_lines(&self, subject: &Subject) -> Judged<Option<Blob>> {
        let checker = subject
            .runner
            .derive(Arc::clone(&self.checker), Files::new());
        let interaction = self.interaction(checker.as_ref())?;
        Ok(interaction.map(|it| it.validators_lines(subject, &self.launch)))
    }

    fn examine(&self, subject: &Subject, finished: &Finished, checker: &dyn Runner) -> Judged<()> {
        let got = finished.survived(subject)?;
        finished.did_not_leak(subject)?;
        if got != 0 {
            return Verdict::of(OutputMistake::ExitCode { got, wanted: 0 }).fail();
        }

        let mut files = self.checkers_files(Some(finished))?;
        let [_, output, _] = self.file_names();
        let input = Input {
            args: &self.arguments(&mut files),
            stdin: self.validator.as_ref().and(files.get(&output)),
            files: Some(&files),
            ..Input::default()
        };
        let (checkers_run, code) = program::run(&Subject::new(checker, PROGRAM, LIMITS), &input)?;
        match &self.validator {
            Some(validator) => validator.verdict(&checkers_run, code)?,
            None => own_verdict(&checkers_run, code)?,
        }
        finished.leaks_were_checked()
    }

    /// The names of the checker's three files. Each gives way to a file of the check's own.
    fn file_names(&self) -> [String; 3] {
        let own: Vec<&String> = self.launch.files.keys().chain(&self.reads).collect();
        FILES.map(|usual| {
            let mut name = usual.to_owned();
            while own.iter().any(|it| it.split('/').next() == Some(&name)) {
                name.push('_');
            }
            name
        })
    }

    fn arguments(&self, files: &mut Files) -> Vec<String> {
        let mut arguments = match (self.file_names(), &self.validator) {
            ([input, _, answer], Some(_)) => Validator::arguments(input, answer, files),
            (names, None) => names.into(),
        };
        arguments.extend_from_slice(&self.checker_args);
        arguments
    }

    /// What the checker finds in its folder, after the program's run or before it.
    fn checkers_files(&self, finished: Option<&Finished>) -> Judged<Files> {
        let mut files = self.launch.files.clone();
        let mut output = None;
        if let Some(finished) = finished {
            for name in &self.reads {
                let Some(written) = finished.run.file(name)? else {
                    return Verdict::of(OutputMistake::NotWritten(Target::File(name.clone())))
                        .fail();
                };
                files.insert(name.clone(), written);
            }
            output = Some(finished.run.output(Stream::Stdout)?);
        }

        let contents = [self.launch.stdin.clone(), output, self.answer.clone()];
        for (name, blob) in self.file_names().into_iter().zip(contents) {
            files.insert(name, blob.unwrap_or_else(|| Blob::new("")));
        }
        Ok(files)
    }
}

/// By fairmark's own protocol.
fn own_verdict(checker: &Finished, code: i32) -> Judged<()> {
    if code != 0 {
        return Verdict::of(GraderFault::CheckerExited { code }).fail();
    }
    let said = checker.run.output(Stream::Stdout)?.text()?;
    let (first_line, message) = said.split_once('\n').unwrap_or((&said, ""));

    match share_of(first_line.trim()) {
        Some(Points::ONE) => Ok(()),
        Some(share) => rejection(share, message).fail(),
        None => {
            let first_line = text::clip(first_line, 40);
            Verdict::of(GraderFault::CheckerUnclear { first_line }).fail()
        }
    }
}

/// The share that a checker's first line gives.
fn share_of(first_line: &str) -> Option<Points> {
    match first_line {
        "pass" => Some(Points::ONE),
        "fail" => Some(Points::ZERO),
        number => Points::share(number.parse().ok()?),
    }
}

#[cfg(test)]
mod tests {
    use crate::check::fake::{FakeRun, FakeRunner};
    use crate::check::testing::judge;
    use crate::results::testing::points;
    use crate::results::{Status, Verdict};

    /// The fake builds nothing, so any source file will do as the checker.
    const TABLE: &str = "kind = 'checker'\nprogram = 'main'\nchecker = 'main.rs'\nanswer = '7'";

    fn judged_by(checker: FakeRun) -> Verdict {
        let runner = FakeRunner::new(move |asked| {
            if asked.program == "main" {
                return FakeRun::printing("8");
            }
            let files = asked.input.files.unwrap();
            assert_eq!(files["output"].text().unwrap(), "8");
            assert_eq!(files["answer"].text().unwrap(), "7");
            checker.clone()
        });
        judge(TABLE, None, &runner)
    }

    #[test]
    fn the_checkers_first_line_is_the_credit() {
        for (said, credit) in [
            ("pass\n", "1"),
            ("1\n", "1"),
            ("fail\n", "0"),
            ("0.25\r\nnearly", "0.25"),
            ("0.9999999", "0.999999"),
        ] {
            assert_eq!(judged_by(FakeRun::printing(said)).credit(), points(credit));
        }
    }

    #[test]
    fn a_checker_that_fails_is_never_the_students_fault() {
        for checker in [
            FakeRun::printing("ok"),
            FakeRun::printing("1.5"),
            FakeRun::printing(""),
            FakeRun::exiting(2, ""),
            FakeRun::exiting(101, "panicked at main.rs:1:1:\nno"),
        ] {
            assert_eq!(judged_by(checker).status(), Status::GraderError);
        }
    }
}
