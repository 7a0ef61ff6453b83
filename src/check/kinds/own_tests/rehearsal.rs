//! Runs a student's tests on their own solution. That earns nothing, but needs no secret.

use super::trial::is_a_failure;
use crate::check::kinds::suite::{Bench, Harness, Tried, Until};
use crate::check::run::{Replay, Subject};
use crate::language::framework::Found;
use crate::results::{Judged, Mistake, OwnTestsFault, Reason, Status, TestFault, Verdict};
use crate::store::{Digest, Files};
use crate::support::error::Result;
use crate::support::text::{self, clip};

pub struct Rehearsal<'a> {
    bench: Bench<'a>,
    max_tests: usize,
}

impl<'a> Rehearsal<'a> {
    pub fn of(
        subject: &'a Subject,
        harness: &'a Harness,
        tests: &Files,
        max_tests: usize,
    ) -> Result<Rehearsal<'a>> {
        let bench = Bench::of_tests_on_own_code(subject, harness, tests)?;
        Ok(Rehearsal { bench, max_tests })
    }

    pub fn key(&self) -> Judged<Digest> {
        self.bench.key()
    }

    pub fn build_failures(&self) -> Judged<Vec<Verdict>> {
        let mut failures = self.bench.list()?.failures;
        failures.retain(|it| it.status() == Status::BuildFailed);
        Ok(failures)
    }

    /// That of the first test that fails. It is told in full, since all that ran is the student's.
    pub fn verdict(&self) -> Judged<Verdict> {
        let mut failing = self.failing()?.into_iter();
        let Some(first) = failing.next() else {
            return Ok(Verdict::passed());
        };

        let mut verdict = first.verdict;
        let others = Vec::from_iter(failing.map(|it| clip(&it.test.short_name, 60)));
        if !others.is_empty() {
            verdict = verdict.text(format!("These fail too: {}.", text::first_few(others)));
        }
        Ok(verdict.text("This is a test of yours on your own code, so either may be wrong."))
    }

    /// The tests that run and fail.
    pub fn failures(&self) -> Vec<Tried> {
        let mut failing = self.failing().unwrap_or_default();
        failing.retain(|it| is_a_failure(&it.verdict));
        failing
    }

    pub fn replay(&self) -> Judged<Option<Replay>> {
        let failing = self.failing().unwrap_or_default();
        match failing.first() {
            Some(first) => self.bench.replay(&first.test),
            None => Ok(None),
        }
    }

    fn failing(&self) -> Judged<Vec<Tried>> {
        let mut tried = self.bench.run(&self.tests()?, Until::ATimeOut);
        tried.retain(|it| !it.verdict.is_pass() && !is_skipped(&it.verdict));
        Ok(tried)
    }

    fn tests(&self) -> Judged<Vec<Found>> {
        let mut listing = self.bench.list()?;
        if let Some(failure) = listing.failures.into_iter().next() {
            return failure.fail();
        }
        if listing.tests.is_empty() {
            return Verdict::of(Mistake::OwnTests(OwnTestsFault::NoneFound)).fail();
        }
        listing.tests.truncate(self.max_tests);
        Ok(listing.tests)
    }
}

fn is_skipped(verdict: &Verdict) -> bool {
    matches!(
        verdict.reason,
        Reason::Wrong(Mistake::Test {
            fault: TestFault::Skipped,
            ..
        })
    )
}

/// Why the `tests` cannot be built or loaded with the starter in place of the solution.
pub fn failures_with_starter(
    subject: &Subject,
    harness: &Harness,
    tests: &Files,
    starter: Files,
) -> Judged<Vec<Verdict>> {
    let apart = Subject::new(subject.runner, "", subject.limits);
    let bench = Bench::of_own_tests(&apart, harness, tests, starter, 0)?;
    Ok(bench.list()?.failures)
}
