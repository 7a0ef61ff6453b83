//! Runs one hand-in's tests on the right solution and on faulty ones.

use crate::check::kinds::suite::{Bench, Harness, Tried, Until};
use crate::check::run::Subject;
use crate::language::BuiltIn;
use crate::language::framework::Found;
use crate::results::{GraderFault, Judged, Mistake, Reason, Status, TestFault, Verdict};
use crate::store::{Blob, Digest, Files, overlay};
use crate::support::decoding;
use crate::support::error::Result;

pub struct Trial<'a> {
    pub subject: &'a Subject<'a>,
    pub harness: &'a Harness,
    pub tests: &'a Files,
    /// The right solution.
    pub code: &'a Files,
    pub max_tests: usize,
}

/// What the tests came to on the right solution.
pub struct Sifted {
    pub sound: Vec<Found>,
    pub unsound: Vec<Tried>,
    /// How many tests are past the most that count.
    pub surplus: usize,
    /// Why some files of tests could not be listed.
    pub failures: Vec<Verdict>,
}

impl Trial<'_> {
    /// The code is never run as it is written, so no hash of it, or of what it compiles to, is known
    /// to a test.
    fn bench(&self, changed: &Files) -> Result<Bench<'_>> {
        let disguise = Digest::of(&("disguise", self.code)).number() % 1_000_000;
        let blank_lines = "\n".repeat(1 + disguise as usize % 50);

        let mut code = overlay([self.code, changed]);
        for (_, blob) in code
            .iter_mut()
            .filter(|(name, _)| BuiltIn::of_file(name).is_some())
        {
            *blob =
                Blob::new([blank_lines.as_bytes(), &decoding::unmarked(&blob.bytes()?)].concat());
        }
        Bench::of_own_tests(self.subject, self.harness, self.tests, code, disguise)
    }

    pub fn key(&self) -> Judged<Digest> {
        self.bench(&Files::new())?.key()
    }

    pub fn sound_tests(&self) -> Judged<Sifted> {
        let mut listing = self.bench(&Files::new())?.list()?;
        let mut surplus = listing.tests.len().saturating_sub(self.max_tests);
        listing.tests.truncate(self.max_tests);

        // A family of tests shows its size only as it runs.
        let mut tried = self.run(&Files::new(), &listing.tests, Until::TheEnd)?;
        surplus += tried.len().saturating_sub(self.max_tests);
        tried.truncate(self.max_tests);

        let (sound, unsound): (Vec<Tried>, _) =
            tried.into_iter().partition(|it| it.verdict.is_pass());
        Ok(Sifted {
            sound: sound.into_iter().map(|it| it.test).collect(),
            unsound,
            surplus,
            failures: listing.failures,
        })
    }

    /// Those of the tests that fail on the solution with these files changed.
    pub fn failing(&self, changed: &Files, tests: &[Found], until: Until) -> Judged<Vec<Tried>> {
        let mut tried = self.run(changed, tests, until)?;
        tried.retain(|it| is_a_failure(&it.verdict));
        Ok(tried)
    }

    /// A mutant that can only be told by its time would cost each student that time.
    pub fn is_quickly_exposed(&self, changed: &Files, tests: &[Found]) -> Judged<bool> {
        let bench = self.bench(changed)?;
        let tried = bench.run(tests, Until::ATimeOut);
        if let Some(fault) = tried.iter().find(|it| is_fault_of_machine(&it.verdict)) {
            return fault.verdict.clone().fail();
        }
        Ok(!Until::ATimeOut.is_reached(&tried) && tried.iter().any(|it| is_a_failure(&it.verdict)))
    }

    fn run(&self, changed: &Files, tests: &[Found], until: Until) -> Judged<Vec<Tried>> {
        let tried = self.bench(changed)?.run(tests, until);
        match tried
            .iter()
            .find(|it| it.verdict.status() == Status::GraderError)
        {
            Some(fault) => fault.verdict.clone().fail(),
            None => Ok(tried),
        }
    }
}

/// A mutant that does not compile is one of the course's files that does not.
fn is_fault_of_machine(verdict: &Verdict) -> bool {
    matches!(&verdict.reason, Reason::GraderError(fault) if !matches!(fault, GraderFault::CourseFile(_)))
}

/// A test that is skipped or not built has said nothing of the solution.
pub fn is_a_failure(verdict: &Verdict) -> bool {
    match &verdict.reason {
        Reason::Wrong(Mistake::Test { fault, .. }) => {
            !matches!(fault, TestFault::Skipped | TestFault::NotRun)
        }
        reason => !matches!(
            reason.status(),
            Status::Passed | Status::BuildFailed | Status::GraderError
        ),
    }
}
