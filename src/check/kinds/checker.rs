//! The `checker` check: the instructor's own program judges an answer that is not unique.

use crate::check::kind::{Kind, Resolved};
use crate::check::launch::{Launch, LaunchKeys, keys_with_launch};
use crate::check::resolver::Resolver;
use crate::check::run::{Finished, Input, Runner, Subject};
use crate::language::plan::BuildMode;
use crate::language::plan::Program;
use crate::language::{BuiltIn, Language, Track};
use crate::results::{GraderFault, Judged, Mistake, OutputMistake, Points, Target, Verdict};
use crate::sandbox::{Limits, Stream};
use crate::spec::{self, At};
use crate::store::{Blob, Digest, Files};
use crate::support::error::Result;
use crate::support::files::{base_name, stays_inside};
use crate::support::text;
use crate::support::units::{Size, Time};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

keys_with_launch! {
    /// The checker's source file. It is run as `checker input output answer`, and prints pass, fail
    /// or a share.
    checker: At<String>,
    /// What the checker finds in the file `answer`.
    answer: Option<At<String>>,
    /// A file that holds the answer.
    answer_file: Option<At<String>>,
    /// Files that the program writes. The checker finds them in its folder.
    #[serde(default)]
    reads: Vec<At<String>>,
}

/// The files that a checker is given, in the order of its arguments.
const FILES: [&str; 3] = ["input", "output", "answer"];
const PROGRAM: &str = "checker";
const LIMITS: Limits = Limits {
    cpu: Time::secs(30),
    wall: Time::secs(61),
    output: Some(Size::mib(1)),
    ..Limits::RUN
};

/// A right output may be much longer than the answer, so at least this much is expected.
const LEAST_EXPECTED: u64 = 8 << 20;

#[derive(Clone, Serialize, Deserialize)]
pub struct Checker {
    launch: Launch,
    answer: Option<Blob>,
    reads: Vec<String>,
    /// The checker, as a track whose only file is the course's.
    checker: Arc<Track>,
}

impl Kind for Checker {
    type Keys = Keys;

    fn answer_paths(keys: &Keys) -> Vec<&str> {
        keys.launch()
            .paths(keys.answer_file.iter().chain([&keys.checker]))
    }

    fn resolve(keys: &Keys, resolver: &Resolver) -> Result<Vec<Resolved<Checker>>> {
        let checker = Arc::new(checker_track(keys, resolver)?);
        let (inline, file) = (keys.answer.as_ref(), keys.answer_file.as_ref());
        let answer = keys
            .launch()
            .inline_or_file(resolver, "answer", inline, file)?;

        let mut cases = Vec::new();
        for variant in keys.launch().variants(resolver)? {
            let case = Checker {
                launch: variant.launch,
                answer: variant.answer.or_else(|| answer.clone()),
                reads: spec::plain(&keys.reads),
                checker: Arc::clone(&checker),
            };
            cases.push(Resolved::single(variant.name, case));
        }
        Ok(cases)
    }

    fn own_tools(&self, runner: &dyn Runner) -> Judged<Option<Digest>> {
        let checker = runner.derive(Arc::clone(&self.checker), Files::new());
        checker.key(PROGRAM, BuildMode::Plain).map(Some)
    }

    fn judge(&self, subject: &Subject) -> Judged<Vec<Verdict>> {
        let answer_len = self.answer.as_ref().map_or(0, |answer| answer.len);
        let finished = self.launch.run(subject, answer_len.max(LEAST_EXPECTED))?;
        let judged = self.examine(subject, &finished);
        Ok(vec![self.launch.conclude(&finished, judged)?])
    }
}

fn checker_track(keys: &Keys, resolver: &Resolver) -> Result<Track> {
    let name = base_name(&keys.checker);
    let Some(built_in) = BuiltIn::of_file(name) else {
        let help = "name a .c, .cpp, .cc, .cxx, .rs, .py or .java file";
        return Err(resolver.error_at(keys.checker.span(), "no toolchain builds this file", help));
    };
    for file in &keys.reads {
        if !stays_inside(file) || **file == name {
            let help = "use a plain relative name that the checker's own files do not have";
            return Err(resolver.error_at(file.span(), "this name cannot be used", help));
        }
    }

    let program = Program {
        sources: vec![name.to_owned()],
        ..Program::default()
    };
    let mut track = Track::empty(Language::BuiltIn(built_in));
    track
        .provided
        .insert(name.to_owned(), resolver.file(&keys.checker)?);
    track.programs.insert(PROGRAM.into(), program);
    Ok(track)
}

impl Checker {
    fn examine(&self, subject: &Subject, finished: &Finished) -> Judged<()> {
        let got = finished.survived(subject)?;
        finished.did_not_leak(subject)?;
        if got != 0 {
            return Verdict::of(OutputMistake::ExitCode { got, wanted: 0 }).fail();
        }

        let said = self.ask_checker(subject.runner, &self.checkers_files(finished)?)?;
        let (first_line, message) = said.split_once('\n').unwrap_or((&said, ""));
        let Some(share) = share_of(first_line.trim()) else {
            let first_line = text::clip(first_line, 40);
            return Verdict::of(GraderFault::CheckerUnclear { first_line }).fail();
        };

        if share == Points::ONE {
            return finished.leaks_were_checked();
        }
        rejection(share, message).fail()
    }

    /// The names of the checker's three files. Each gives way to a file of the check's own.
    fn arguments(&self) -> [String; 3] {
        let own: Vec<&String> = self.launch.files.keys().chain(&self.reads).collect();
        FILES.map(|usual| {
            let mut name = usual.to_owned();
            while own.iter().any(|it| it.split('/').next() == Some(&name)) {
                name.push('_');
            }
            name
        })
    }

    /// What the checker finds in its folder.
    fn checkers_files(&self, finished: &Finished) -> Judged<Files> {
        let mut files = self.launch.files.clone();
        for name in &self.reads {
            let Some(written) = finished.run.file(name)? else {
                return Verdict::of(OutputMistake::NotWritten(Target::File(name.clone()))).fail();
            };
            files.insert(name.clone(), written);
        }

        let output = finished.run.output(Stream::Stdout)?;
        let contents = [self.launch.stdin.clone(), Some(output), self.answer.clone()];
        for (name, blob) in self.arguments().into_iter().zip(contents) {
            files.insert(name, blob.unwrap_or_else(|| Blob::new("")));
        }
        Ok(files)
    }

    /// What the checker prints. However it fails, that is the course's fault.
    fn ask_checker(&self, student: &dyn Runner, files: &Files) -> Judged<String> {
        let runner = student.derive(Arc::clone(&self.checker), Files::new());
        let checker = Subject::new(runner.as_ref(), PROGRAM, LIMITS);
        let input = Input {
            args: &self.arguments(),
            files: Some(files),
            ..Input::default()
        };

        let finished = checker.run(&input, LIMITS).map_err(blame_checker)?;
        match finished.survived(&checker).map_err(blame_checker)? {
            0 => Ok(finished.run.output(Stream::Stdout)?.text()?),
            code => Verdict::of(GraderFault::CheckerExited { code }).fail(),
        }
    }
}

fn blame_checker(mut verdict: Box<Verdict>) -> Box<Verdict> {
    verdict.reason = GraderFault::CheckerFailed(Box::new(verdict.reason)).into();
    verdict
}

/// The share that a checker's first line gives.
fn share_of(first_line: &str) -> Option<Points> {
    match first_line {
        "pass" => Some(Points::ONE),
        "fail" => Some(Points::ZERO),
        number => Points::share(number.parse().ok()?),
    }
}

fn rejection(share: Points, message: &str) -> Verdict {
    let mut lines = text::head(message.trim().as_bytes(), 10, 200).into_iter();
    let message = lines.next();
    let mut verdict = Verdict::of(Mistake::Rejected { message }).lines("", lines.collect());
    if share > Points::ZERO {
        verdict.partial = Some(share);
    }
    verdict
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
