//! A frozen suite, and how a hand-in is judged by it.

use super::bench::Bench;
use super::harness::Harness;
use super::keys::Keys;
use super::resolve;
use super::session::Until;
use crate::build;
use crate::check::kind::{Kind, Resolved};
use crate::check::resolver::Resolver;
use crate::check::run::{Failed, Replay, Runner, Subject};
use crate::language::Track;
use crate::language::framework::Found;
use crate::language::plan::Program;
use crate::results::{GraderFault, Judged, Status, Verdict};
use crate::sandbox::Limits;
use crate::spec::{CheckSpec, Spec};
use crate::store::{Digest, Files};
use crate::support::error::Result;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

/// The tests of one table that have one visibility.
#[derive(Clone, Serialize, Deserialize)]
pub struct Suite {
    harness: Harness,
    tests: Vec<Found>,
}

impl Kind for Suite {
    type Keys = Keys;

    const NAMES_A_PROGRAM: bool = false;

    fn answer_paths(keys: &Keys) -> Vec<&str> {
        keys.sources.iter().map(|it| it.as_str()).collect()
    }

    fn program_in(
        keys: &Keys,
        spec: &Spec,
        check: &CheckSpec,
        track: &Track,
    ) -> Result<Option<Program>> {
        Ok(Some(
            resolve::harness_of(keys, spec, check, track)?.program(track),
        ))
    }

    fn resolve(keys: &Keys, resolver: &Resolver) -> Result<Vec<Resolved<Suite>>> {
        let shares = resolve::shares(keys, resolver)?.into_iter();
        let cases = shares.map(|share| Resolved {
            case: Suite {
                harness: share.harness,
                tests: share.tests,
            },
            checks: share.checks,
        });
        Ok(cases.collect())
    }

    fn test_files(&self) -> Option<&Files> {
        Some(&self.harness.files)
    }

    fn own_program(&self, track: &Track) -> Option<Program> {
        Some(self.harness.program(track))
    }

    fn build_failures(&self, subject: &Subject) -> Judged<Vec<Verdict>> {
        let mut failures = Bench::of_hand_in(subject, &self.harness)?.list()?.failures;
        failures.retain(|it| matches!(it.status(), Status::BuildFailed | Status::GraderError));
        Ok(failures)
    }

    fn own_tools(&self, runner: &dyn Runner) -> Judged<Option<Digest>> {
        let subject = Subject::new(runner, "", Limits::RUN);
        Bench::of_hand_in(&subject, &self.harness)?.key().map(Some)
    }

    fn replay(&self, subject: &Subject, failed: &Failed) -> Judged<Option<Replay>> {
        let bench = Bench::of_hand_in(subject, &self.harness)?;
        bench.replay(&self.tests[failed.index])
    }

    fn judge(&self, subject: &Subject) -> Judged<Vec<Verdict>> {
        let (track, own) = (subject.runner.track(), subject.runner.files());
        if let (true, Some(lacking)) = (own.is_empty(), track.lacking(own).next()) {
            return build::missing(lacking).fail();
        }

        let bench = Bench::of_hand_in(subject, &self.harness)?;
        let mut by_test = HashMap::new();
        for tried in bench.run(&self.tests, Until::TheEnd) {
            by_test.insert((tried.test.file, tried.test.id), tried.verdict);
        }

        let (checks, verdicts) = (self.tests.len(), by_test.len());
        let each = self
            .tests
            .iter()
            .map(|it| by_test.remove(&(it.file.clone(), it.id.clone())));
        let unsettled = GraderFault::Unsettled { checks, verdicts };
        Ok(each
            .map(|it| it.unwrap_or_else(|| Verdict::of(unsettled.clone())))
            .collect())
    }
}
