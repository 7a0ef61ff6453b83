//! A failing case, in the form in which a student can run it without fairmark.

use super::runner::{Input, Runner};
use super::subject::Subject;
use crate::language::debugging::{CaseCode, Draft};
use crate::language::plan::Program;
use crate::results::{Status, Verdict};
use crate::sandbox::End;
use crate::store::{Blob, Files};
use std::sync::Arc;

const PROGRAM: &str = "case";

/// A longer case would be no short program.
const MAX_CODE: usize = 64 << 10;

/// The check that is to be replayed.
pub struct Failed<'a> {
    pub name: &'a str,
    /// Its place among the checks of its case.
    pub index: usize,
    pub verdict: &'a Verdict,
}

#[derive(Default)]
pub struct Replay {
    /// `None` is the hand-in's own.
    pub runner: Option<Box<dyn Runner>>,
    pub program: String,
    /// The command, in place of the program's own.
    pub start: Option<Vec<String>>,
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
    pub stdin: Option<Blob>,
    /// For a probe or a driver.
    pub requests: Option<Blob>,
    /// What it should print.
    pub answer: Option<Blob>,
    pub files: Files,
    /// The file in which the case is code, and the line at which it goes wrong if that is known.
    pub code: Option<(String, Option<u32>)>,
    pub caveat: Option<Caveat>,
}

/// How a replay falls short of the check itself.
#[derive(Clone, Copy, PartialEq)]
pub enum Caveat {
    /// The call could not be written as a program, so a driver makes it.
    ByDriver,
    /// The check stops while the program waits, and the replay goes on to the end of input.
    InputEnds,
    /// The values are built and compared by requests to a probe, and not by code.
    ComparesByProbe,
}

impl Replay {
    /// The check's own program, with nothing to read.
    pub fn of(subject: &Subject) -> Replay {
        Replay {
            program: subject.program.into(),
            ..Replay::default()
        }
    }

    /// The case as a program of its own, if one can be written that builds and fails as the check
    /// did. `base` has the flags and the sources that it is built with.
    pub fn as_code(
        subject: &Subject,
        failed: &Failed,
        mut case: CaseCode,
        base: &Program,
        files: &Files,
    ) -> Option<Replay> {
        case.heading = vec![
            format!("The check {}, as a program.", failed.name),
            failed.verdict.reason.to_string(),
        ];
        let debugging = subject.runner.track().language.built_in()?.debugging;
        let mut drafts = debugging.drafts(&case).into_iter();
        drafts.find_map(|draft| try_draft(subject, failed, draft, base, files))
    }
}

fn try_draft(
    subject: &Subject,
    failed: &Failed,
    draft: Draft,
    base: &Program,
    files: &Files,
) -> Option<Replay> {
    let mut track = subject.runner.track().clone();
    let is_taken =
        subject.runner.files().contains_key(&draft.file) || track.is_course_file(&draft.file);
    if is_taken || draft.text.len() > MAX_CODE {
        return None;
    }

    let mut program = base.clone();
    program.sources = [vec![draft.file.clone()], draft.sources, program.sources].concat();
    program.archive.extend(draft.archive);
    program.flags.extend(draft.flags);
    program
        .replace
        .insert(draft.file.clone(), Blob::new(draft.text));
    track.programs = [(PROGRAM.to_owned(), program)].into();

    let runner = subject
        .runner
        .derive(Arc::new(track), subject.runner.files().clone());
    let mut trial = Subject::new(&*runner, PROGRAM, subject.limits);
    trial.mode = subject.mode;
    if !fails_alike(&trial, failed.verdict, files) {
        return None;
    }
    Some(Replay {
        runner: Some(runner),
        program: PROGRAM.into(),
        files: files.clone(),
        code: Some((draft.file, Some(draft.last_line))),
        ..Replay::default()
    })
}

/// Whether it builds, and gets as far as the check did.
fn fails_alike(trial: &Subject, failure: &Verdict, files: &Files) -> bool {
    if !matches!(
        failure.status(),
        Status::Wrong | Status::Crashed | Status::MemoryError
    ) {
        return trial.runner.choices(PROGRAM, trial.mode).is_ok();
    }
    let input = Input {
        files: Some(files),
        ..Input::default()
    };
    let Ok(finished) = trial.run(&input, trial.limits) else {
        return false;
    };

    let is_signalled = matches!(finished.run.end, End::Signalled(_));
    match (finished.survived(trial), failure.status()) {
        (Ok(_), Status::Wrong) => true,
        (Ok(_), _) if failure.reason.names_its_bug() => finished.did_not_leak(trial).is_err(),
        // In Rust, an error is a value.
        (Ok(code), _) => code != 0 || failure.called.is_some(),
        // What gives a wrong answer may well crash as its objects are destroyed.
        (Err(own), Status::Wrong) => own.status() == Status::MemoryError || is_signalled,
        (Err(own), _) => {
            let is_same_line = failure.location.is_none() || own.location == failure.location;
            is_same_line || is_signalled
        }
    }
}
