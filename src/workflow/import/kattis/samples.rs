//! A package's sample solutions, and the verdicts that their folders promise.

use super::package::Package;
use crate::language::{BUILT_IN, BuiltIn};
use crate::results::{Mistake, OutputMistake, Points, Reason, Status, Submission};
use crate::store::Files;
use crate::support::error::Result;
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Promise {
    Accepted,
    PartlyAccepted,
    WrongAnswer,
    TimeLimit,
    RunTimeError,
    /// Any verdict but acceptance.
    Rejected,
}

const FOLDERS: [(&str, Promise); 7] = [
    ("accepted", Promise::Accepted),
    ("partially_accepted", Promise::PartlyAccepted),
    ("wrong_answer", Promise::WrongAnswer),
    ("time_limit_exceeded", Promise::TimeLimit),
    ("run_time_error", Promise::RunTimeError),
    ("rejected", Promise::Rejected),
    ("brute_force", Promise::Rejected),
];

pub struct Sample {
    /// Such as `accepted/hello.cc`.
    pub path: String,
    pub promise: Promise,
    pub language: &'static BuiltIn,
    pub files: Files,
}

/// Also gives the paths of those that are in another language, or in a folder that promises nothing.
pub fn samples(package: &Package) -> Result<(Vec<Sample>, Vec<String>)> {
    let mut by_path: BTreeMap<String, Files> = BTreeMap::new();
    for (path, name) in package.under("submissions") {
        if let [folder, entry, inner @ ..] = &Vec::from_iter(path.splitn(3, '/'))[..] {
            let files = by_path.entry(format!("{folder}/{entry}")).or_default();
            files.insert(
                inner.first().unwrap_or(entry).to_string(),
                package.files[name].clone(),
            );
        }
    }

    let (mut samples, mut others) = (Vec::new(), Vec::new());
    for (path, files) in by_path {
        let promise = FOLDERS
            .iter()
            .find(|(folder, _)| path.split('/').next() == Some(folder));
        match (promise, language_of(&files)?) {
            (Some(&(_, promise)), Some(language)) => samples.push(Sample {
                path,
                promise,
                language,
                files,
            }),
            _ => others.push(path),
        }
    }
    Ok((samples, others))
}

fn language_of(files: &Files) -> Result<Option<&'static BuiltIn>> {
    for blob in files.values() {
        let start = String::from_utf8_lossy(&blob.start(40)?).into_owned();
        if start.starts_with("#!") && start.contains("python2") {
            return Ok(None);
        }
    }
    Ok(files.keys().find_map(|name| BuiltIn::of_file(name)))
}

/// An accepted one, in the first of the built-in languages that has any.
pub fn reference(samples: &[Sample]) -> Option<&Sample> {
    let accepted = samples.iter().filter(|it| it.promise == Promise::Accepted);
    accepted.min_by_key(|sample| {
        BUILT_IN
            .iter()
            .position(|it| it.name == sample.language.name)
    })
}

impl Sample {
    /// The name of its folder among the spec's sample hand-ins.
    pub fn id(&self) -> String {
        self.path
            .replace(|c: char| !c.is_alphanumeric() && c != '_', "-")
    }

    pub fn is_borne_out_by(&self, submission: &Submission) -> bool {
        let mut checks = submission.tests.iter().flat_map(|test| &test.checks);
        let Some(failure) =
            checks.find(|it| !matches!(it.verdict.status(), Status::Passed | Status::Skipped))
        else {
            return self.promise == Promise::Accepted && submission.withheld().is_none();
        };

        let verdict = match (&failure.verdict.reason, failure.verdict.status()) {
            (_, Status::GraderError | Status::BuildFailed) => return false,
            (Reason::Wrong(Mistake::Output(OutputMistake::ExitCode { .. })), _) => {
                Promise::RunTimeError
            }
            (_, Status::Wrong | Status::OutputLimit) => Promise::WrongAnswer,
            (_, Status::CpuLimit | Status::WallLimit) => Promise::TimeLimit,
            _ => Promise::RunTimeError,
        };
        match self.promise {
            Promise::Rejected => true,
            Promise::PartlyAccepted => submission.score() > Some(Points::ZERO),
            promise => promise == verdict,
        }
    }
}
