//! Runs a student's tests on their own solution. That earns nothing, but needs no secret.

use super::trial::is_a_failure;
use crate::check::kinds::suite::{Bench, Harness, Tried, Until, patterns};
use crate::check::run::{Replay, Subject};
use crate::language::framework::Found;
use crate::results::{Judged, Mistake, OwnTestsFault, Reason, Status, TestFault, Verdict};
use crate::store::{Digest, Files};

const MOST_OTHERS: usize = 10;

pub struct Rehearsal<'a> {
    pub bench: Bench<'a>,
    pub max_tests: usize,
    /// The names of the tests to run, or none for all.
    pub picked: &'a [String],
}

impl Rehearsal<'_> {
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

        let mut others = Vec::from_iter(failing.map(|it| it.verdict.explain().headline()));
        if others.len() > MOST_OTHERS {
            let more = others.split_off(MOST_OTHERS).len();
            others.push(format!("and {more} more"));
        }
        let verdict = first
            .verdict
            .text("This is a test of yours on your own code, so either may be wrong.");
        Ok(verdict.lines("these fail too", others))
    }

    /// Of the tests that are `wanted`. It stops at a timeout, since the course waits for it.
    pub fn first_failure(&self, wanted: impl Fn(&Found) -> bool) -> Option<Verdict> {
        let mut tests = self.tests().ok()?;
        tests.retain(wanted);
        let tried = self.bench.run(&tests, Until::ATimeOut).into_iter();
        tried.map(|it| it.verdict).find(is_a_failure)
    }

    pub fn replay(&self) -> Judged<Option<Replay>> {
        let failing = self.failing().unwrap_or_default();
        match failing.first() {
            Some(first) => self.bench.replay(&first.test),
            None => Ok(None),
        }
    }

    fn failing(&self) -> Judged<Vec<Tried>> {
        let mut tried = self.bench.run(&self.tests()?, Until::TheEnd);
        tried.retain(|it| !it.verdict.is_pass() && !is_skipped(&it.verdict));
        Ok(tried)
    }

    fn tests(&self) -> Judged<Vec<Found>> {
        let mut listing = self.bench.list()?;
        if let Some(failure) = listing.failures.into_iter().next() {
            return failure.fail();
        }
        listing.tests.truncate(self.max_tests);
        if !self.picked.is_empty() {
            listing
                .tests
                .retain(|test| self.picked.iter().any(|name| is_named(test, name)));
        }
        if listing.tests.is_empty() {
            return Verdict::of(Mistake::OwnTests(OwnTestsFault::NoneFound)).fail();
        }
        Ok(listing.tests)
    }
}

/// The rounds of a parametrised test may be known only once it runs, so it is picked whole.
fn is_named(test: &Found, name: &str) -> bool {
    patterns::matches(name.split('[').next().unwrap_or(name), test)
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
