//! One check of one hand-in → its verdict, from the cache if nothing that could change it has changed.

use super::Session;
use crate::build::{Builder, is_missing};
use crate::check::{LEAKS, Subject};
use crate::engine::frozen::{Check, Task};
use crate::results::{Block, Judged, Status, Verdict};
use crate::sandbox::Usage;
use crate::store::Digest;
use crate::support::error::Error;
use serde::{Deserialize, Serialize};

/// Signs of a failure that may go away with no change to any key: a library gets installed, or memory is freed.
const MAY_BE_THE_MACHINE: [&str; 6] = [
    "No such file or directory",
    "file not found",
    "cannot find -l",
    "No module named",
    "does not exist",
    "SIGKILL",
];

#[derive(Clone, Serialize, Deserialize)]
pub struct Outcome {
    pub verdict: Verdict,
    /// It varies from run to run, so it is no part of the results.
    pub usage: Usage,
}

impl Session<'_> {
    pub fn judge(&self, builder: &Builder, check: &Check) -> Outcome {
        let mut outcome = self
            .outcome(builder, check)
            .unwrap_or_else(|verdict| Outcome {
                verdict: *verdict,
                usage: Usage::default(),
            });
        outcome.verdict = self.blame(builder, check, outcome.verdict);
        if let Some(hint) = &check.hint
            && !matches!(
                outcome.verdict.status,
                Status::Passed | Status::BuildFailed | Status::GraderError
            )
        {
            outcome.verdict = hint.lines().fold(outcome.verdict, |verdict, line| {
                verdict.text(crate::support::text::escape(line))
            });
        }
        outcome
    }

    /// Adds to a crash the student's line, if a sanitized run of the same check finds one. The status stays.
    pub fn place_crash(&self, builder: &Builder, check: &Check, crash: Verdict) -> Verdict {
        let program = check.task.program.as_deref().unwrap_or_default();
        if crash.location.is_some() || check.task.sanitize || !builder.can_instrument(program) {
            return crash;
        }
        let sanitized = Check {
            task: Task {
                sanitize: true,
                ..check.task.clone()
            },
            ..check.clone()
        };
        let found = self
            .outcome(builder, &sanitized)
            .map(|outcome| outcome.verdict)
            .ok();
        let is_fault =
            |found: &Verdict| matches!(found.status, Status::Crashed | Status::MemoryError);
        match found.filter(|found| {
            is_fault(found) && found.location.is_some() && !found.summary.starts_with(LEAKS)
        }) {
            Some(found) if found.status == Status::Crashed => crash.at(found.location),
            Some(Verdict {
                summary, location, ..
            }) => {
                let place = location
                    .as_ref()
                    .map(ToString::to_string)
                    .unwrap_or_default();
                let found = Block::Text {
                    text: format!("A sanitized run stops at {place}: {summary}."),
                };
                // Undefined behaviour such as an overflow may have nothing to do with the crash.
                let location = location
                    .filter(|_| !summary.starts_with("undefined") || summary.contains("null"));
                Verdict {
                    location,
                    details: [vec![found], crash.details].concat(),
                    ..crash
                }
            }
            None => crash,
        }
    }

    /// A failure at no line of the student's is the course's, if the reference meets the very same.
    fn blame(&self, builder: &Builder, check: &Check, verdict: Verdict) -> Verdict {
        let is_peer = |other: &&Builder| {
            other.language.language.to_string() == builder.language.language.to_string()
        };
        let shares_it = |reference| {
            let own = self
                .outcome(reference, check)
                .map_or_else(|verdict| *verdict, |outcome| outcome.verdict);
            (own.status, &own.summary) == (verdict.status, &verdict.summary)
        };
        let is_unplaced = matches!(verdict.status, Status::BuildFailed | Status::Crashed)
            && verdict.location.is_none();
        if is_unplaced
            && !is_missing(&verdict)
            && self
                .reference
                .as_ref()
                .filter(is_peer)
                .is_some_and(shares_it)
        {
            let summary = format!(
                "the reference fails in the same way, so the spec is at fault: {}",
                verdict.summary
            );
            return Verdict {
                status: Status::GraderError,
                summary,
                cause: None,
                ..verdict
            };
        }
        verdict
    }

    fn outcome(&self, builder: &Builder, check: &Check) -> Judged<Outcome> {
        let task = &check.task;
        let case = task
            .case
            .as_ref()
            .map_err(|fault| Error::Grader(fault.clone()))?;
        let program = task.program.as_deref();
        let made_of = match program {
            Some(program) => builder.key(program, task.sanitize)?,
            None => Digest::of(&(
                &builder.files,
                &builder.language.starter,
                &builder.language.files,
            )),
        };
        // The reference, the spelling of calls and the names of the student's files only shape the explanation.
        let reference = self
            .reference
            .as_ref()
            .zip(program)
            .and_then(|(reference, program)| reference.key(program, false).ok());
        let wording = (
            reference,
            &builder.language.language.to_string(),
            &builder.language.calls,
            builder.files.keys().collect::<Vec<_>>(),
        );
        let key = Digest::of(&(
            "verdict",
            task,
            made_of,
            case.own_tools(self.workshop)?,
            wording,
            self.workshop.sandbox.isolates_files(),
        ));
        if let Some(kept) = self.workshop.cache.get(key) {
            return Ok(kept);
        }
        let subject = Subject::new(
            builder,
            self.reference.as_ref(),
            program.unwrap_or_default(),
            task.sanitize,
            task.limits,
        );
        let verdict = case
            .judge(&subject)
            .map_or_else(|verdict| *verdict, |()| Verdict::passed());
        let outcome = Outcome {
            verdict,
            usage: subject.usage.get(),
        };
        match outcome.verdict.status {
            Status::GraderError | Status::WallLimit => {}
            Status::BuildFailed if builder.was_stopped() => {}
            Status::BuildFailed | Status::Crashed
                if MAY_BE_THE_MACHINE
                    .iter()
                    .any(|sign| outcome.verdict.feedback().contains(sign)) => {}
            _ => self.workshop.cache.put(key, &outcome),
        }
        Ok(outcome)
    }
}
