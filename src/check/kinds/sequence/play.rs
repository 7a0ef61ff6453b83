//! Plays sequences to a probe, all in one run, and finds the first that goes wrong.

use super::step::{Step, answer_text};
use crate::check::run::{Bounds, Counts, Subject, Transcript};
use crate::results::{Judged, Status, Verdict};
use crate::spec::Grid;
use crate::store::Blob;
use crate::support::error::{Context, Result};
use serde::{Deserialize, Serialize};

/// The requests that follow each round of a sequence.
const ENDING: [&str; 3] = ["reset", ".counters", ".live"];
const COUNTERS_IN_ENDING: usize = 1;
const LIVE_IN_ENDING: usize = 2;

#[derive(Clone, Serialize, Deserialize)]
pub struct Sequence {
    /// The JSON of a list of lists of [`Step`].
    pub(super) cases: Blob,
    pub(super) counters: Bounds,
    pub(super) grid: Option<Grid>,
    pub(super) draw: Vec<String>,
}

/// How one sequence went wrong.
pub struct Fault {
    /// Cut to the step at which it went wrong.
    pub steps: Vec<Step>,
    pub symptom: Symptom,
}

pub enum Symptom {
    /// The last step gave this.
    WrongAnswer(String),
    /// The program ended at the last step.
    Ended(Box<Verdict>),
    /// The steps as a whole, with the clearing up after them, are at fault.
    Overall(Box<Verdict>),
}

impl Fault {
    fn new(steps: &[Step], symptom: Symptom) -> Fault {
        Fault {
            steps: steps.to_vec(),
            symptom,
        }
    }

    pub fn is_wrong_answer(&self) -> bool {
        matches!(self.symptom, Symptom::WrongAnswer(_))
    }

    pub fn status(&self) -> Status {
        match &self.symptom {
            Symptom::WrongAnswer(_) => Status::Wrong,
            Symptom::Ended(verdict) | Symptom::Overall(verdict) => verdict.status(),
        }
    }
}

impl Sequence {
    pub(super) fn sequences(&self) -> Result<Vec<Vec<Step>>> {
        serde_json::from_slice(&self.cases.bytes()?).or_grader("read the cases")
    }

    pub(super) fn first_fault(
        &self,
        subject: &Subject,
        sequences: &[Vec<Step>],
    ) -> Judged<Option<Fault>> {
        Ok(self.faults(subject, sequences)?.into_iter().next())
    }

    /// The first fault. If that is a wrong answer, each later one that takes still fewer steps
    /// follows.
    pub(super) fn faults(&self, subject: &Subject, sequences: &[Vec<Step>]) -> Judged<Vec<Fault>> {
        // A sanitized sequence is played twice. What the first round leaves allocated may be a
        // cache, but the second may leave no more.
        let rounds = if subject.is_sanitized() { 2 } else { 1 };
        let mut requests = Vec::new();
        for steps in sequences {
            for _ in 0..rounds {
                requests.extend(steps.iter().map(|step| step.request.clone()));
                requests.extend(ENDING.map(String::from));
            }
        }
        let transcript = subject.probe(&requests)?;

        let mut start = 0;
        for (index, steps) in sequences.iter().enumerate() {
            let first_live = start + steps.len() + LIVE_IN_ENDING;
            let next = start + rounds * (steps.len() + ENDING.len());
            for _ in 0..rounds {
                if let Some(fault) = self.examine_round(steps, &transcript, start) {
                    let later = &sequences[index + 1..];
                    return Ok(self.with_shorter(fault, later, &transcript, next, rounds));
                }
                start += steps.len() + ENDING.len();
            }

            let last_live = start - ENDING.len() + LIVE_IN_ENDING;
            if let Err(leak) = transcript.no_leak(first_live, last_live) {
                return Ok(vec![Fault::new(steps, Symptom::Overall(leak))]);
            }
        }

        subject.got_through(&transcript, &requests)?;
        Ok(Vec::new())
    }

    /// The answers to the `later` sequences begin at `start`.
    fn with_shorter(
        &self,
        first: Fault,
        later: &[Vec<Step>],
        transcript: &Transcript,
        mut start: usize,
        rounds: usize,
    ) -> Vec<Fault> {
        if !first.is_wrong_answer() {
            return vec![first];
        }

        let mut fewest = first.steps.len();
        let mut faults = vec![first];
        for steps in later {
            if let Some(fault) = self.examine_round(steps, transcript, start)
                && fault.is_wrong_answer()
                && fault.steps.len() < fewest
            {
                fewest = fault.steps.len();
                faults.push(fault);
            }
            start += rounds * (steps.len() + ENDING.len());
        }
        faults
    }

    /// The answers to this round begin at `start`.
    fn examine_round(
        &self,
        steps: &[Step],
        transcript: &Transcript,
        start: usize,
    ) -> Option<Fault> {
        for (index, step) in steps.iter().enumerate() {
            let so_far = &steps[..=index];
            let Some(got) = transcript.answer(start + index).map(answer_text) else {
                return Some(Fault::new(
                    so_far,
                    Symptom::Ended(transcript.failure.clone()?),
                ));
            };
            if step
                .answer
                .as_ref()
                .is_some_and(|expected| *expected != got)
            {
                return Some(Fault::new(so_far, Symptom::WrongAnswer(got)));
            }
        }

        let ending = start + steps.len();
        let verdict = if transcript.len() < ending + ENDING.len() {
            let when = "It happened when the objects were destroyed, after these steps.";
            Box::new(transcript.failure.clone()?.text(when))
        } else {
            self.within_counters(transcript, start, ending).err()?
        };
        Some(Fault::new(steps, Symptom::Overall(verdict)))
    }

    /// A round's work is what the counters gained since the ending of the round before.
    fn within_counters(&self, transcript: &Transcript, start: usize, ending: usize) -> Judged<()> {
        if self.counters.is_empty() {
            return Ok(());
        }
        let before = match start.checked_sub(ENDING.len()) {
            Some(earlier) => Counts::parse(transcript.answer(earlier + COUNTERS_IN_ENDING)),
            None => Counts::default(),
        };
        let after = Counts::parse(transcript.answer(ending + COUNTERS_IN_ENDING));
        after.since(&before).within(&self.counters)
    }
}
