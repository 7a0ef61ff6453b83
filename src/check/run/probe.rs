//! Talking to a probe: a request per line on descriptor 3, an answer per line on descriptor 4.

use super::{Input, LEAKS, Subject};
use crate::results::{Judged, Location, Status, Verdict};
use crate::sandbox::Stream;
use crate::store::Blob;
use crate::support::text;
use std::ops::Range;

/// What a probe answered, as far as it got.
pub struct Transcript {
    bytes: Vec<u8>,
    /// For each answer, the rows that came before it and its own text.
    answers: Vec<(Range<usize>, Range<usize>)>,
    /// Why the probe did not reach a clean end. It may have answered everything first.
    pub failure: Option<Box<Verdict>>,
    /// Where leaked memory was allocated, on hosts that can tell.
    pub leak_site: Option<Location>,
}

impl Subject<'_> {
    pub fn probe(&self, requests: &[String]) -> Judged<Transcript> {
        let script = Blob::new(
            requests
                .iter()
                .flat_map(|request| [request, "\n"])
                .collect::<String>(),
        );
        let finished = self.run(
            &Input {
                requests: Some(&script),
                ..Input::default()
            },
            self.limits,
        )?;
        let mut transcript = Transcript::parse(finished.run.bytes(Stream::Answers)?);
        transcript.answers.truncate(requests.len());
        transcript.leak_site = finished.leak(self)?.and_then(|leak| leak.location);
        let early = |code| {
            let summary = format!("the program ended too soon, with exit code {code}");
            Box::new(
                Verdict::new(Status::Crashed, summary)
                    .text("A function under test must return, and not call exit."),
            )
        };
        transcript.failure = match finished.survived(self) {
            Err(verdict) => Some(verdict),
            Ok(_) if transcript.len() == requests.len() => None,
            Ok(code) => transcript.failure.or_else(|| Some(early(code))),
        };
        Ok(transcript)
    }
}

impl Transcript {
    pub const REFUSED: &str = "the course's probe refused a request";

    pub fn parse(bytes: Vec<u8>) -> Transcript {
        let (mut answers, mut failure, mut rows, mut at) = (Vec::new(), None, 0, 0);
        for line in bytes
            .split_inclusive(|&byte| byte == b'\n')
            .filter(|line| line.ends_with(b"\n"))
        {
            match line[0] {
                b'+' => {}
                b'=' if answers.len() < 1 << 22 => {
                    answers.push((rows..at, at + 1..at + line.len() - 1));
                    rows = at + line.len();
                }
                b'!' => {
                    let summary = format!(
                        "{}: {}",
                        Transcript::REFUSED,
                        text::clip(line[1..].trim_ascii(), 100)
                    );
                    failure = Some(Box::new(Verdict::new(Status::GraderError, summary)));
                    break;
                }
                _ => {
                    let summary = "the program wrote to descriptor 4, which is the grader's";
                    failure = Some(Box::new(Verdict::new(Status::Crashed, summary)));
                    break;
                }
            }
            at += line.len();
        }
        Transcript {
            bytes,
            answers,
            failure,
            leak_site: None,
        }
    }

    pub fn raw(&self) -> &[u8] {
        &self.bytes
    }

    pub fn len(&self) -> usize {
        self.answers.len()
    }

    /// An answer as it was sent, with `\n`, `\t` and `\\` still escaped.
    pub fn answer(&self, index: usize) -> Option<&[u8]> {
        self.answers
            .get(index)
            .map(|(_, text)| &self.bytes[text.clone()])
    }

    /// The lines that were sent before an answer, each starting with `+`.
    pub fn rows(&self, index: usize) -> &[u8] {
        self.answers
            .get(index)
            .map_or(&[], |(rows, _)| &self.bytes[rows.clone()])
    }

    /// Fails, naming the request that it was at, unless the probe got through them all and ended cleanly.
    pub fn finished(&self, subject: &Subject, requests: &[String]) -> Judged<()> {
        let Some(failure) = self.failure.clone() else {
            return Ok(());
        };
        let Some(last) = requests.get(self.len()) else {
            return failure.text("It happened as the program ended.").fail();
        };
        let before = requests[..self.len()]
            .iter()
            .rev()
            .take_while(|request| *request != "reset");
        let mut calls: Vec<String> = before
            .filter(|request| !request.starts_with('.'))
            .take(8)
            .map(|request| subject.call(request))
            .collect();
        calls.reverse();
        calls.push(format!("{}    ← here", subject.call(last)));
        failure.lines("", calls).fail()
    }

    /// Fails if the `.live` count at `second` is above the one at `first`, which was taken a like round earlier.
    pub fn no_leak(&self, first: usize, second: usize) -> Judged<()> {
        let live = |index| {
            std::str::from_utf8(self.answer(index)?)
                .ok()?
                .parse::<i64>()
                .ok()
        };
        match live(second)
            .zip(live(first))
            .map(|(second, first)| second.saturating_sub(first))
        {
            Some(growth @ 1..) => {
                let summary = format!(
                    "{LEAKS}: {} never freed",
                    text::count(growth as usize, "block")
                );
                let verdict = Verdict::new(Status::MemoryError, summary).cause(LEAKS);
                verdict
                    .lines(
                        "",
                        self.leak_site
                            .iter()
                            .map(|site| format!("allocated at {site}"))
                            .collect(),
                    )
                    .fail()
            }
            _ => Ok(()),
        }
    }
}

/// An answer as the probe meant it.
pub fn unescape(sent: &[u8]) -> Vec<u8> {
    let mut bytes = sent.iter().copied();
    let next = || match bytes.next()? {
        b'\\' => bytes.next().map(|byte| {
            if byte == b'n' {
                b'\n'
            } else if byte == b't' {
                b'\t'
            } else {
                byte
            }
        }),
        byte => Some(byte),
    };
    std::iter::from_fn(next).collect()
}
