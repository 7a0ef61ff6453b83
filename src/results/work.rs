//! How much work a run did, beside how much it might.

use crate::support::text::grouped;
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};
use std::ops::Not;

/// All in steps: basic blocks of compiled code, or lines of Python.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct WorkDone {
    pub steps: u64,
    pub limit: u64,
    /// The run did not get to its end, and would have done more.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub stopped: bool,
    /// In a check of growth: the steps at the small input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub small: Option<u64>,
}

impl WorkDone {
    pub fn is_over(&self) -> bool {
        self.steps > self.limit
    }

    /// Such as "2.5 times", or "over 10.0 times" of a run that was stopped.
    pub fn times(&self, base: u64) -> String {
        let over = if self.stopped { "over " } else { "" };
        format!("{over}{} times", ratio(self.steps, base))
    }

    /// Such as "1,200 steps".
    pub fn in_steps(&self) -> String {
        let over = if self.stopped { "over " } else { "" };
        let noun = if self.steps == 1 { "step" } else { "steps" };
        format!("{over}{} {noun}", grouped(self.steps))
    }
}

/// With as many decimals as it takes not to read as 1, or as 0.
fn ratio(part: u64, base: u64) -> String {
    let ratio = part as f64 / base.max(1) as f64;
    let gap = (ratio - 1.0).abs().min(ratio);
    let decimals = (1..9).find(|&decimals| gap == 0.0 || gap >= 0.1f64.powi(decimals) / 2.0);
    format!("{ratio:.*}", decimals.unwrap_or(9) as usize)
}

impl Display for WorkDone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.in_steps())?;
        if let Some(small) = self.small {
            let (times, small) = (self.times(small), grouped(small));
            write!(f, ", {times} the {small} of the small input")?;
        }
        write!(f, "; the limit is {}", grouped(self.limit))
    }
}

#[cfg(test)]
mod tests {
    use super::ratio;

    #[test]
    fn a_near_miss_does_not_read_as_the_limit() {
        assert_eq!(ratio(25, 10), "2.5");
        assert_eq!(ratio(1002, 1000), "1.002");
        assert_eq!(ratio(7, 7), "1.0");
    }
}
