//! Holds a counted run to its limit on work, and says where the work went.

use super::runner::Finished;
use super::subject::Subject;
use crate::language::plan::{MeterState, Tally};
use crate::language::syntax::Functions;
use crate::results::{GraderFault, Judged, Location, Verdict, WorkDone, WorkFault};
use crate::sandbox::End;
use crate::support::error::Result;
use crate::support::text::{clip, escape};
use std::cmp::Reverse;
use std::collections::BTreeMap;

const MOST_SHOWN: usize = 3;
/// A function that did a smaller share than one in so many is not worth showing.
const LEAST_SHARE: u64 = 20;

/// One function's part of the work.
struct Share {
    /// `None` for a file's top level.
    function: Option<String>,
    steps: u64,
    busiest_line: Location,
    steps_on_that_line: u64,
}

impl Finished {
    /// Fails if the run did too much work, or kept its work from being counted.
    pub fn kept_to_its_work(&self, subject: &Subject) -> Judged<()> {
        let (Some(tally), Some(done)) = (&self.tally, subject.work_of(self)) else {
            return Ok(());
        };
        match tally.state {
            MeterState::TurnedOff => Verdict::of(WorkFault::TurnedOff).fail(),
            MeterState::OtherProcess => Verdict::of(WorkFault::OtherProcess).fail(),
            MeterState::NotStarted if matches!(self.run.end, End::Exited(_)) => {
                Verdict::of(GraderFault::NotCounted).fail()
            }
            _ if done.is_over() => too_much(done, tally, subject)?.fail(),
            _ => Ok(()),
        }
    }
}

fn too_much(done: WorkDone, tally: &Tally, subject: &Subject) -> Result<Verdict> {
    let fault = match subject.growth {
        Some(growth) if growth.limit() == done.limit => WorkFault::GrowsTooFast {
            done,
            allowed: growth.allowed,
        },
        _ => WorkFault::TooMuch(done),
    };

    let shares = shares(tally, subject)?;
    let mut lines = Vec::new();
    for share in shares.iter().take(MOST_SHOWN) {
        if lines.is_empty() || share.steps >= tally.steps / LEAST_SHARE {
            let percent = (100.0 * share.steps as f64 / tally.steps as f64).min(100.0);
            let function = share
                .function
                .as_deref()
                .unwrap_or("code outside any function");
            let place = &share.busiest_line;
            lines.push(format!("{percent:3.0}% in {function}, most at {place}"));
        }
    }

    let mut verdict = Verdict::of(fault).lines("where the work went", lines);
    if done.stopped {
        verdict = verdict.text("It was stopped there, and may loop for ever.");
    }
    Ok(verdict.at(shares.first().map(|share| share.busiest_line.clone())))
}

/// The largest first.
fn shares(tally: &Tally, subject: &Subject) -> Result<Vec<Share>> {
    let runner = subject.runner;
    let mut functions_by_file = BTreeMap::new();
    let mut shares = BTreeMap::new();

    for (Location { file, line }, steps) in &tally.by_line {
        if !functions_by_file.contains_key(file) {
            let text = runner
                .files()
                .get(file)
                .map(|blob| blob.text())
                .transpose()?;
            let source = runner.track().language.grammar().zip(text);
            functions_by_file.insert(file, source.and_then(|(it, text)| Functions::of(it, text)));
        }
        let functions = functions_by_file[file].as_ref();
        let function = functions.and_then(|it| it.around(*line));
        let place = Location {
            file: escape(file),
            line: *line,
        };

        let share = shares.entry((file, function.cloned())).or_insert(Share {
            function: function.map(|name| clip(name, 80)),
            steps: 0,
            busiest_line: place.clone(),
            steps_on_that_line: 0,
        });
        share.steps = share.steps.saturating_add(*steps);
        if *steps > share.steps_on_that_line {
            (share.busiest_line, share.steps_on_that_line) = (place, *steps);
        }
    }

    let mut shares = Vec::from_iter(shares.into_values());
    shares.sort_by_key(|share| Reverse(share.steps));
    Ok(shares)
}
