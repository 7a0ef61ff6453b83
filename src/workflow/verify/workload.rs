//! Sets the work of each solution and sample beside each limit on work, to help in choosing it.

use crate::results::{Status, Submission, WorkDone};
use crate::support::text::grouped;
use std::collections::BTreeMap;
use std::fmt::{self, Display};

/// A limit should be this many times what a right solution needs, since others will need more.
const MARGIN_WITHIN: f64 = 2.0;
/// A solution that is to fail should be this many times over. To let one through does less harm.
const MARGIN_OVER: f64 = 1.5;

#[derive(Default)]
pub struct Workload {
    /// By the names of the spec and the check.
    checks: BTreeMap<(String, String), Vec<Entry>>,
}

struct Entry {
    hand_in: String,
    work: WorkDone,
}

impl Workload {
    /// The work of a wrong answer says nothing of a limit, and is left out.
    pub fn add(&mut self, spec: &str, submission: &Submission) {
        for check in submission.tests.iter().flat_map(|test| &test.checks) {
            let verdict = check.own_verdict();
            let work = match (verdict.status(), verdict.work) {
                (Status::Passed, Some(work)) => work,
                (Status::WorkLimit, Some(work)) if work.is_over() => work,
                _ => continue,
            };
            let language = submission.language.as_deref().unwrap_or_default();
            let hand_in = format!("{} ({language})", submission.id);
            let entries = self.checks.entry((spec.to_owned(), check.name.clone()));
            let entries = entries.or_default();
            entries.push(Entry { hand_in, work });
            entries.sort_by(|a, b| (a.work.steps, &a.hand_in).cmp(&(b.work.steps, &b.hand_in)));
            // The reference may be listed as a model too.
            entries.dedup_by(|a, b| a.hand_in == b.hand_in);
        }
    }

    /// For each check, of the hand-in that is nearest to the limit on either side.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for ((spec, check), entries) in &self.checks {
            let (over, within): (Vec<_>, Vec<_>) = entries.iter().partition(|it| it.work.is_over());
            for (side, margin, outcome) in [
                (within, MARGIN_WITHIN, "passes"),
                (over, MARGIN_OVER, "fails"),
            ] {
                let nearest = side
                    .into_iter()
                    .min_by(|a, b| a.margin().total_cmp(&b.margin()));
                if let Some(entry) = nearest.filter(|it| it.margin() < margin && !it.work.stopped) {
                    let Entry { hand_in, work } = entry;

                    warnings.push(format!(
                        "{spec}: {check} has a thin margin of work, of less than {margin}×: \
                         {hand_in} {outcome} with {work}"
                    ));
                }
            }
        }
        warnings
    }
}

impl Entry {
    /// How many times it is from its limit, on whichever side.
    fn margin(&self) -> f64 {
        let WorkDone { steps, limit, .. } = self.work;
        steps.max(limit) as f64 / steps.min(limit).max(1) as f64
    }

    fn against_limit(&self) -> String {
        let work = &self.work;
        let mut text = format!(
            "{} the limit of {}",
            work.times(work.limit),
            grouped(work.limit)
        );
        if let Some(small) = work.small {
            text += &format!("; grew {} from {}", work.times(small), grouped(small));
        }
        text
    }
}

impl Display for Workload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for ((spec, check), entries) in &self.checks {
            writeln!(f, "Work in {check} of {spec}:")?;
            let widest = |width: fn(&Entry) -> usize| entries.iter().map(width).max().unwrap_or(0);
            let name_width = widest(|it| it.hand_in.chars().count());
            let steps_width = widest(|it| it.work.in_steps().len());

            for entry in entries {
                let sign = if entry.work.is_over() { '✗' } else { '✓' };
                let (name, steps) = (&entry.hand_in, entry.work.in_steps());
                let against = entry.against_limit();
                writeln!(
                    f,
                    "  {sign} {name:name_width$}  {steps:>steps_width$}  {against}"
                )?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
