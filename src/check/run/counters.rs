//! Work that a probe counts and a check bounds. Unlike time, it is the same on every machine.

use crate::results::{GraderFault, Judged, Mistake, Verdict};
use crate::support::text::grouped;
use std::collections::BTreeMap;

/// The most that each counter may reach.
pub type Bounds = BTreeMap<String, u64>;

/// A probe's answer to `.counters`.
#[derive(Default)]
pub struct Counts(BTreeMap<String, u64>);

impl Counts {
    /// The answer is such as `compare=12 copy=3`.
    pub fn parse(answer: Option<&[u8]>) -> Counts {
        let mut counts = BTreeMap::new();
        for pair in String::from_utf8_lossy(answer.unwrap_or_default()).split(' ') {
            if let Some((name, digits)) = pair.rsplit_once('=')
                && let Ok(count) = digits.parse()
            {
                counts.insert(name.to_owned(), count);
            }
        }
        Counts(counts)
    }

    /// What was counted after `earlier`.
    pub fn since(mut self, earlier: &Counts) -> Counts {
        for (name, count) in &mut self.0 {
            *count = count.saturating_sub(*earlier.0.get(name).unwrap_or(&0));
        }
        self
    }

    pub fn within(&self, bounds: &Bounds) -> Judged<()> {
        for (name, &bound) in bounds {
            let Some(&count) = self.0.get(name) else {
                let name = name.clone();
                return Verdict::of(GraderFault::NoSuchCounter { name }).fail();
            };
            if count > bound {
                return too_much_work(name, count, bound).fail();
            }
        }
        Ok(())
    }
}

fn too_much_work(counter: &str, count: u64, bound: u64) -> Verdict {
    let mut excess = format!("That is {} too many", grouped(count - bound));
    if bound > 0 {
        excess += &format!(", or {:.1} times the limit", count as f64 / bound as f64);
    }
    let mistake = Mistake::TooMuchWork {
        counter: counter.to_owned(),
        count,
        bound,
    };
    Verdict::of(mistake).text(excess + ".")
}
