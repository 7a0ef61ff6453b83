//! How a student's tokens stand, given those that they have spent.

use crate::spec::Tokens;
use crate::support::text::count;
use crate::support::units::Time;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};

/// One token's use.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Spend {
    pub at: Timestamp,
    /// The hash of the files that it was spent on.
    pub files: String,
}

/// A student's tokens at one moment. Each comes back one period after its own use.
pub struct Balance {
    now: Timestamp,
    pub left: u32,
    /// When `left` next goes up, if any token is out.
    pub next: Option<Timestamp>,
}

impl Balance {
    pub fn at(now: Timestamp, terms: &Tokens, spends: &[Spend]) -> Balance {
        let mut returns = Vec::new();
        for spend in spends {
            let back = spend.at.checked_add(terms.period.0);
            let back = back.unwrap_or(Timestamp::MAX);
            if back > now {
                returns.push(back);
            }
        }
        returns.sort();

        // More may be out than the terms allow, as when they have changed. Those bring none back.
        let overdrawn = returns.len().saturating_sub(terms.tokens as usize);
        Balance {
            now,
            left: terms.tokens.saturating_sub(returns.len() as u32),
            next: returns.get(overdrawn).copied(),
        }
    }
}

impl Display for Balance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} left.", count(self.left as usize, "token"))?;
        if let Some(next) = self.next {
            let wait = Time(next.duration_since(self.now).unsigned_abs());
            let next = next.strftime("%Y-%m-%d %H:%M:%S");
            write!(f, " The next comes back at {next} UTC, in {wait}.")?;
        }
        Ok(())
    }
}
