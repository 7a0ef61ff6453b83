//! Counters: work that a probe counts and a check bounds. Unlike time, they are the same on every machine.

use crate::results::{Judged, Status, Verdict};
use crate::support::text::grouped;
use std::collections::BTreeMap;

/// The most that each counter may reach.
pub type Bounds = BTreeMap<String, u64>;

/// A probe's answer to `.counters`.
#[derive(Default)]
pub struct Counts(BTreeMap<String, u64>);

impl Counts {
    pub fn parse(answer: Option<&[u8]>) -> Counts {
        let answer = String::from_utf8_lossy(answer.unwrap_or_default());
        let pairs = answer.split(' ').filter_map(|pair| pair.rsplit_once('='));
        Counts(
            pairs
                .filter_map(|(name, value)| Some((name.to_owned(), value.parse().ok()?)))
                .collect(),
        )
    }

    /// What was counted after `earlier`.
    pub fn since(mut self, earlier: &Counts) -> Counts {
        self.0.iter_mut().for_each(|(name, value)| {
            *value = value.saturating_sub(*earlier.0.get(name).unwrap_or(&0))
        });
        self
    }

    pub fn within(&self, bounds: &Bounds) -> Judged<()> {
        for (name, &bound) in bounds {
            let Some(&count) = self.0.get(name) else {
                return Verdict::new(
                    Status::GraderError,
                    format!("the course's probe has no counter `{name}`"),
                )
                .fail();
            };
            if count > bound {
                let summary = format!(
                    "too much work: `{name}` was counted {} times, and {} is the most allowed",
                    grouped(count),
                    grouped(bound)
                );
                let times = if bound > 0 {
                    format!(", or {:.1} times the limit", count as f64 / bound as f64)
                } else {
                    String::new()
                };
                let verdict = Verdict::wrong(summary).cause(format!("too much work: `{name}`"));
                return verdict
                    .text(format!(
                        "That is {} too many{times}.",
                        grouped(count - bound)
                    ))
                    .fail();
            }
        }
        Ok(())
    }
}
