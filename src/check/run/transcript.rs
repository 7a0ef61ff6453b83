//! What a probe wrote on descriptor 4: an answer per line, each after any rows of its own.

use crate::results::{Crash, GraderFault, Judged, Location, MemoryFault, Mistake, Verdict};
use crate::support::text;
use std::ops::Range;

const MAX_ANSWERS: usize = 1 << 22;

/// What a probe answered, as far as it got.
pub struct Transcript {
    bytes: Vec<u8>,
    answers: Vec<Answer>,
    /// Why the probe did not reach a clean end. It may have answered everything first.
    pub failure: Option<Box<Verdict>>,
    /// Where leaked memory was allocated, on hosts that can tell.
    pub leak_site: Option<Location>,
}

/// Where the parts of one answer are in the transcript.
struct Answer {
    rows: Range<usize>,
    text: Range<usize>,
}

impl Transcript {
    pub fn parse(bytes: Vec<u8>) -> Transcript {
        let mut answers = Vec::new();
        let mut failure = None;
        let mut rows_start = 0;
        let mut line_start = 0;

        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            let line_end = line_start + line.len();
            match line {
                [b'+', .., b'\n'] => {}
                [b'=', .., b'\n'] if answers.len() < MAX_ANSWERS => {
                    answers.push(Answer {
                        rows: rows_start..line_start,
                        text: line_start + 1..line_end - 1,
                    });
                    rows_start = line_end;
                }
                [b'!', message @ .., b'\n'] => {
                    let message = text::clip(message.trim_ascii(), 100);
                    failure = Some(Verdict::of(GraderFault::ProbeRefused { message }));
                    break;
                }
                [b'-', counter @ .., b'\n'] => {
                    let counter = text::clip(counter, 60);
                    failure = Some(Verdict::of(Mistake::LoweredCounter { counter }));
                    break;
                }
                [.., b'\n'] => {
                    failure = Some(Verdict::of(Crash::WroteToAnswers));
                    break;
                }
                // The probe ended in the middle of its last line.
                _ => {}
            }
            line_start = line_end;
        }

        Transcript {
            bytes,
            answers,
            failure: failure.map(Box::new),
            leak_site: None,
        }
    }

    pub fn raw(&self) -> &[u8] {
        &self.bytes
    }

    /// The number of answers.
    pub fn len(&self) -> usize {
        self.answers.len()
    }

    /// Holds it to the number of requests. A probe sends one line for each, so a refusal that is
    /// one line too many is not the probe's.
    pub(super) fn fit_to(&mut self, requests: usize) {
        self.answers.truncate(requests);

        let lines = self.bytes.split_inclusive(|&byte| byte == b'\n');
        let replies = lines.filter(|line| !line.starts_with(b"+"));
        if self.failure.is_some() && replies.count() > requests {
            self.failure = Some(Box::new(Verdict::of(Crash::WroteToAnswers)));
        }
    }

    /// An answer as it was sent, with `\n`, `\t` and `\\` still escaped.
    pub fn answer(&self, index: usize) -> Option<&[u8]> {
        Some(&self.bytes[self.answers.get(index)?.text.clone()])
    }

    /// The lines that were sent before an answer, each starting with `+`.
    pub fn rows(&self, index: usize) -> &[u8] {
        match self.answers.get(index) {
            Some(answer) => &self.bytes[answer.rows.clone()],
            None => &[],
        }
    }

    /// Fails if the `.live` count at `second` is above the one at `first`, which was taken a like
    /// round earlier.
    pub fn no_leak(&self, first: usize, second: usize) -> Judged<()> {
        let (Some(before), Some(after)) = (self.number(first), self.number(second)) else {
            return Ok(());
        };
        if after <= before {
            return Ok(());
        }

        let leaked = MemoryFault::LeakedBlocks(after.saturating_sub(before) as usize);
        let site = self
            .leak_site
            .iter()
            .map(|site| format!("allocated at {site}"));
        Verdict::of(leaked).lines("", site.collect()).fail()
    }

    fn number(&self, index: usize) -> Option<i64> {
        std::str::from_utf8(self.answer(index)?).ok()?.parse().ok()
    }
}

/// An answer as the probe meant it.
pub fn unescape(sent: &[u8]) -> Vec<u8> {
    let mut meant = Vec::with_capacity(sent.len());
    let mut bytes = sent.iter().copied();
    while let Some(byte) = bytes.next() {
        if byte != b'\\' {
            meant.push(byte);
            continue;
        }
        match bytes.next() {
            Some(b'n') => meant.push(b'\n'),
            Some(b't') => meant.push(b'\t'),
            other => meant.extend(other),
        }
    }
    meant
}
