//! The file that a meter maps from descriptor 5, and counts in.
//!
//! It holds a header, a count for each number of the chart, and the chart's map. The first two are
//! words of 64 bits. `meter.c` and `meter.py` know this layout too.

use super::meter::Chart;
use crate::results::Location;
use crate::store::Blob;

const WORD: usize = size_of::<u64>();
/// The state, the total at which to stop, the total so far, and the number of counts.
const HEADER_WORDS: usize = 4;
const STATE: usize = 0;
const STOP_AT: usize = 1;
const TOTAL: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MeterState {
    NotStarted,
    Counting,
    /// It ended the program, which had done all the steps that it was given.
    Stopped,
    TurnedOff,
    OtherProcess,
}

/// What a meter counted.
#[derive(Clone)]
pub struct Tally {
    pub state: MeterState,
    pub steps: u64,
    /// Only the lines that did some.
    pub by_line: Vec<(Location, u64)>,
}

impl Tally {
    pub fn blank(chart: &Chart, stop_at: u64) -> Blob {
        let counts = Chart::FIRST_LINE as usize + chart.lines.len();
        let header: [u64; HEADER_WORDS] = [0, stop_at, 0, counts as u64];
        let mut bytes = header.map(u64::to_ne_bytes).concat();
        bytes.resize((HEADER_WORDS + counts) * WORD, 0);
        bytes.extend(&chart.map);
        Blob::new(bytes)
    }

    /// The program could write anything there. A file that makes no sense has been tampered with.
    pub fn read(chart: &Chart, bytes: &[u8]) -> Tally {
        let (words, _) = bytes.as_chunks::<WORD>();
        let word = |index: usize| words.get(index).copied().map(u64::from_ne_bytes);

        let mut by_line = Vec::new();
        for (line, index) in chart
            .lines
            .iter()
            .zip(HEADER_WORDS + Chart::FIRST_LINE as usize..)
        {
            if let Some(steps @ 1..) = word(index) {
                by_line.push((line.clone(), steps));
            }
        }

        let state = match word(STATE) {
            Some(0) => MeterState::NotStarted,
            Some(1) => MeterState::Counting,
            Some(2) => MeterState::Stopped,
            Some(4) => MeterState::OtherProcess,
            _ => MeterState::TurnedOff,
        };
        // The step at which the meter stops a program is not done.
        let steps = word(if state == MeterState::Stopped {
            STOP_AT
        } else {
            TOTAL
        })
        .unwrap_or_default();
        Tally {
            state,
            steps,
            by_line,
        }
    }
}
