//! What a limit on work means for a toolchain.
//!
//! A *meter* runs inside a counted program. For each step it looks up the student's line in the
//! program's *chart*, and adds to that line's count.

use crate::results::Location;
use crate::store::Files;
use crate::support::error::Result;
use std::collections::BTreeSet;
use std::time::Duration;

pub struct Meter {
    /// Ample time for one step, with its counting.
    pub step_time: Duration,
    /// The most steps that a run may go past its limit, so that its report can say by how much.
    pub most_over: u64,
    /// What the program's environment needs.
    pub env: &'static [(&'static str, &'static str)],

    /// Charts a built program from its files.
    pub chart: fn(&Metered, &Files) -> Result<Result<Chart, Escape>>,
}

/// A word in a built program, by which it would escape the count.
pub struct Escape(pub String);

/// A counted program, and whose its sources are.
pub struct Metered {
    pub meter: &'static Meter,
    pub binary: String,
    pub students: BTreeSet<String>,
    pub probes: BTreeSet<String>,
}

/// Tells a meter whose each step is. It numbers the places at which work can be done.
#[derive(Default)]
pub struct Chart {
    /// The first has the number [`Chart::FIRST_LINE`].
    pub lines: Vec<Location>,
    /// In a form that is the meter's own.
    pub map: Vec<u8>,
}

impl Chart {
    /// A library's steps, and a provided file's, go to the student's line that called it.
    pub const LIBRARY: u32 = 0;
    /// A probe's steps are not counted.
    pub const PROBE: u32 = 1;
    pub const FIRST_LINE: u32 = 2;

    /// Gives the line's number.
    pub fn add(&mut self, line: Location) -> u32 {
        self.lines.push(line);
        Chart::FIRST_LINE + self.lines.len() as u32 - 1
    }
}
