//! A source rule that is broken.

use crate::results::Verdict;

pub struct Breach {
    pub line: u32,
    pub verdict: Verdict,
}
