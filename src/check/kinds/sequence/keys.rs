//! The keys of a `sequence` check, and the steps by which its case is judged.

use super::explain::explain;
use super::families::{self, Family};
use super::play::Sequence;
use super::replay::{one_after_another, replay};
use super::shrink::smallest;
use crate::check::kind::{Kind, Resolved};
use crate::check::resolver::Resolver;
use crate::check::run::{Bounds, Failed, Replay, Subject};
use crate::results::{Judged, Verdict};
use crate::spec::At;
use crate::store::Blob;
use crate::support::error::{Context, Result};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Keys {
    /// Families of sequences. All are run, shortest first.
    cases: Vec<Family>,
    /// The most that each counter may reach in one sequence.
    #[serde(default)]
    counters: Bounds,
    /// The [grid] table by which values are drawn.
    show: Option<At<String>>,
    /// Requests whose answers are drawn under a failing sequence.
    #[serde(default)]
    draw: Vec<String>,
}

impl Kind for Sequence {
    type Keys = Keys;

    fn resolve(keys: &Keys, resolver: &Resolver) -> Result<Vec<Resolved<Sequence>>> {
        let sequences = families::sequences(&keys.cases, resolver)?;
        let json = serde_json::to_vec(&sequences).or_grader("store the cases")?;
        let case = Sequence {
            cases: Blob::new(json),
            counters: keys.counters.clone(),
            grid: resolver.grid(keys.show.as_ref())?,
            draw: keys.draw.clone(),
        };
        Ok(vec![Resolved::single(None, case)])
    }

    fn replay(&self, subject: &Subject, failed: &Failed) -> Judged<Option<Replay>> {
        let sequences = self.sequences()?;
        let Ok(faults) = self.faults(subject, &sequences) else {
            return Ok(Some(
                subject.replay_by_probe(&one_after_another(&sequences)),
            ));
        };
        Ok(smallest(self, subject, faults).map(|it| replay(&sequences, subject, it, failed)))
    }

    fn judge(&self, subject: &Subject) -> Judged<Vec<Verdict>> {
        let faults = self.faults(subject, &self.sequences()?)?;
        let printed = subject.printed.take();

        // The runs that only explain the fault are no part of what the check used.
        let usage = subject.usage.get();
        let verdict = match smallest(self, subject, faults) {
            Some(example) => explain(self, subject, example, printed),
            None => Verdict::passed(),
        };
        subject.usage.set(usage);
        Ok(vec![verdict])
    }
}

#[cfg(test)]
mod tests {
    use crate::check::fake::FakeRunner;
    use crate::check::testing::{judge, try_judge};
    use crate::results::Status;
    use crate::support::error::Error;

    const RANDOM: &str = "kind = 'sequence'\nprogram = 'main'\n\
        cases = [{ random = { steps = ['add {1..5}', 'total'], length = 20, count = 5 } }]";

    /// A probe of a running total, which `add` changes as the given function says.
    fn totaller(add: fn(i32, i32) -> Option<i32>) -> FakeRunner {
        FakeRunner::new(move |asked| {
            let mut total = 0;
            asked.probe(|request| {
                match request.split_once(' ') {
                    Some(("add", number)) => total = add(total, number.parse().unwrap())?,
                    _ if request == "reset" => total = 0,
                    _ if request == "total" => return Some(total.to_string()),
                    _ => {}
                }
                Some(String::new())
            })
        })
    }

    fn right() -> FakeRunner {
        totaller(|total, number| Some(total + number))
    }

    #[test]
    fn the_references_own_answers_pass() {
        assert!(judge(RANDOM, Some(&right()), &right()).is_pass());
    }

    #[test]
    fn a_wrong_answer_is_shown_by_the_fewest_steps() {
        let skips_three = totaller(|total, number| Some(total + number % 3 + number / 4 * 3));
        let explained = judge(RANDOM, Some(&right()), &skips_three).explain();
        assert_eq!(explained.summary, "total gives `0`, and should give `3`");
        assert_eq!(explained.detail_lines(), ["add 3", "total    ← wrong"]);
    }

    #[test]
    fn a_crash_is_shown_at_its_step() {
        let crashes_at_two = totaller(|total, number| (number != 2).then_some(total + number));
        let explained = judge(RANDOM, Some(&right()), &crashes_at_two).explain();
        assert_eq!(explained.status, Status::Crashed);
        assert_eq!(explained.detail_lines(), ["add 2    ← here"]);
    }

    #[test]
    fn an_answer_in_the_spec_must_be_the_references() {
        let table = "kind = 'sequence'\nprogram = 'main'\n\
                     cases = [{ steps = ['add 1', 'total -> 2'] }]";
        assert!(matches!(
            try_judge(table, Some(&right()), &right()),
            Err(Error::Usage(_))
        ));
    }
}
