//! What came of one task for one hand-in, as the cache keeps it.

use super::frozen::Procedure;
use crate::check::{Case, Subject};
use crate::results::{Choice, GraderFault, Judged, Status, Verdict};
use crate::sandbox::Usage;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Outcome {
    /// One for each of the task's checks.
    pub verdicts: Vec<Verdict>,
    /// It varies from run to run, so it is no part of the results.
    pub usage: Usage,
    /// What was left out in order to build the program.
    pub choices: Vec<Choice>,
}

impl Outcome {
    /// Judges each build of a program in turn. A later one's failure is the more telling: it finds
    /// the memory error behind a crash or a wrong answer.
    pub(super) fn of_each<'a>(
        case: &Case,
        checks: usize,
        subjects: impl Iterator<Item = Subject<'a>>,
    ) -> Judged<Outcome> {
        let mut outcome = Outcome {
            verdicts: vec![Verdict::passed(); checks],
            usage: Usage::default(),
            choices: Vec::new(),
        };
        let mut work = None;

        for subject in subjects {
            let judged = case.judge(&subject);
            let verdicts = judged.unwrap_or_else(|verdict| vec![*verdict; checks]);
            if verdicts.len() != checks {
                let verdicts = verdicts.len();
                return Verdict::of(GraderFault::Unsettled { checks, verdicts }).fail();
            }
            for (so_far, verdict) in outcome.verdicts.iter_mut().zip(verdicts) {
                if so_far.is_pass() || !verdict.is_pass() {
                    *so_far = verdict;
                }
            }
            outcome.usage = outcome.usage.max(subject.usage.get());
            outcome.choices.extend(subject.choices.take());
            work = work.or(subject.work.get());

            // A run that did too much work would be slower still with sanitizers.
            if outcome
                .verdicts
                .iter()
                .all(|it| it.status() == Status::WorkLimit)
            {
                break;
            }
        }

        // How far a run got before another limit stopped it differs from run to run.
        for verdict in &mut outcome.verdicts {
            verdict.work = work.filter(|work| work.is_over() || !work.stopped);
        }
        Ok(outcome)
    }

    pub fn first_failure(&self) -> Option<&Verdict> {
        self.verdicts.iter().find(|verdict| !verdict.is_pass())
    }

    pub(super) fn is_worth_keeping(&self, procedure: &Procedure) -> bool {
        let mut verdicts = self.verdicts.iter();
        let will_repeat =
            verdicts.all(|it| it.status() != Status::GraderError && !it.may_not_repeat);
        will_repeat && !procedure.limits.are_near(self.usage)
    }
}
