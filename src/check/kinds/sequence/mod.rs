//! The `sequence` check: do many short sequences of operations get the answers that the reference gives?

mod cases;
mod explain;
mod shrink;

use crate::check::run::{Bounds, Counts, Transcript, unescape};
use crate::check::{Kind, Resolver, Subject};
use crate::results::{Judged, Verdict};
use crate::spec::{At, Grid};
use crate::store::Blob;
use crate::support::error::{Context, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Keys {
    /// Families of sequences. All are run, shortest first.
    cases: Vec<cases::Family>,
    /// The most that each counter may reach in one sequence.
    #[serde(default)]
    counters: Bounds,
    /// The [grid] table by which values are drawn.
    show: Option<At<String>>,
    /// Requests whose answers are drawn under a failing sequence.
    #[serde(default)]
    draw: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Sequence {
    /// The JSON of a list of lists of [`Step`].
    cases: Blob,
    counters: Bounds,
    grid: Option<Grid>,
    draw: Vec<String>,
}

/// A request, and the answer that it must get, if any is known.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Step(String, Option<String>);

/// How one sequence went wrong.
struct Fault {
    /// Cut to the step at which it went wrong.
    steps: Vec<Step>,
    sort: Sort,
}

enum Sort {
    /// The last step gave this.
    Answer(String),
    /// The program ended at the last step.
    Ended(Box<Verdict>),
    /// The steps as a whole, with the clearing up after them, are at fault.
    Whole(Box<Verdict>),
}

impl Kind for Sequence {
    type Keys = Keys;

    fn resolve(keys: &Keys, resolver: &Resolver) -> Result<Vec<(Option<String>, Sequence)>> {
        let cases = serde_json::to_vec(&cases::resolve(&keys.cases, resolver)?)
            .or_grader("store the cases")?;
        let (counters, draw) = (keys.counters.clone(), keys.draw.clone());
        Ok(vec![(
            None,
            Sequence {
                cases: Blob::new(cases),
                counters,
                grid: resolver.grid(keys.show.as_ref())?,
                draw,
            },
        )])
    }

    fn judge(&self, subject: &Subject) -> Judged<()> {
        let cases: Vec<Vec<Step>> =
            serde_json::from_slice(&self.cases.bytes()?).or_grader("read the cases")?;
        let Some(fault) = self.first_fault(subject, &cases)? else {
            return Ok(());
        };
        let usage = subject.usage.get();
        let is_right_alone = matches!(fault.sort, Sort::Answer(_))
            && self
                .first_fault(subject, std::slice::from_ref(&fault.steps))
                .is_ok_and(|again| again.is_none());
        let verdict = match is_right_alone {
            true => explain::explain(self, subject, fault).text(
                "These steps go wrong only after others on earlier objects. Something may be static, global or not initialised.",
            ),
            false => explain::explain(self, subject, shrink::shrink(self, subject, fault)),
        };
        subject.usage.set(usage);
        verdict.fail()
    }
}

impl Sequence {
    fn first_fault(&self, subject: &Subject, cases: &[Vec<Step>]) -> Judged<Option<Fault>> {
        // A sanitized sequence is played twice: what the first round left allocated may be a cache, but no more may come.
        let rounds = if subject.sanitize { 2 } else { 1 };
        let round = |steps: &Vec<Step>| {
            steps
                .iter()
                .map(|step| step.0.clone())
                .chain(ENDING.map(String::from))
                .collect::<Vec<_>>()
        };
        let requests: Vec<String> = cases
            .iter()
            .flat_map(|steps| vec![round(steps); rounds])
            .flatten()
            .collect();
        let mut transcript = subject.probe(&requests)?;
        let mut at = 0;
        for steps in cases {
            let length = steps.len() + ENDING.len();
            for start in (0..rounds).map(|round| at + round * length) {
                if let Some(fault) = self.examine(steps, &mut transcript, start) {
                    return Ok(Some(fault));
                }
            }
            at += rounds * length;
            if let Err(leak) = transcript.no_leak(at - (rounds - 1) * length - 1, at - 1) {
                return Ok(Some(Fault {
                    steps: steps.clone(),
                    sort: Sort::Whole(leak),
                }));
            }
        }
        transcript.finished(subject, &requests).map(|()| None)
    }

    /// One round of one sequence, whose answers begin at `start`.
    fn examine(&self, steps: &[Step], transcript: &mut Transcript, start: usize) -> Option<Fault> {
        for (index, Step(_, expected)) in steps.iter().enumerate() {
            let sort = match transcript.answer(start + index).map(answer_text) {
                None => Sort::Ended(transcript.failure.take()?),
                Some(got) if expected.as_ref().is_some_and(|expected| *expected != got) => {
                    Sort::Answer(got)
                }
                Some(_) => continue,
            };
            return Some(Fault {
                steps: steps[..=index].to_vec(),
                sort,
            });
        }
        let end = start + steps.len();
        let whole = if transcript.len() < end + ENDING.len() {
            Box::new(
                transcript
                    .failure
                    .take()?
                    .text("It happened when the objects were destroyed, after these steps."),
            )
        } else if self.counters.is_empty() {
            return None;
        } else {
            let before = Counts::parse(
                start
                    .checked_sub(2)
                    .and_then(|index| transcript.answer(index)),
            );
            Counts::parse(transcript.answer(end + 1))
                .since(&before)
                .within(&self.counters)
                .err()?
        };
        Some(Fault {
            steps: steps.to_vec(),
            sort: Sort::Whole(whole),
        })
    }
}

/// What follows each round.
const ENDING: [&str; 3] = ["reset", ".counters", ".live"];

/// An answer as text. Bytes that are not UTF-8 are spelt out, so that no two different answers become one.
fn answer_text(sent: &[u8]) -> String {
    String::from_utf8(unescape(sent))
        .unwrap_or_else(|error| crate::support::text::escape(error.as_bytes()))
}
