//! A sanitizer's dump → one sentence, and the lines of the student's own that took part.

use super::{LEAKS, Subject};
use crate::results::{Location, Status, Verdict};
use crate::support::text;
use regex::Regex;
use std::sync::LazyLock;

static FRAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\s*#\d+ .* (\S+?):(\d+)(?::\d+)?$").expect("a valid pattern"));
static HEADLINE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"ERROR: AddressSanitizer: (?:attempting )?([\w-]+)|(\S+?):(\d+):(?:\d+:)? runtime error: ([^\n]*)")
        .expect("a valid pattern")
});
static ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"0x[0-9a-f]+").expect("a valid pattern"));

/// What a report says, before its paths are matched to the student's files.
#[derive(Debug, PartialEq)]
pub struct Report<'a> {
    pub status: Status,
    pub summary: String,
    /// Each stack, innermost frame first, under what happened there.
    pub stacks: Vec<(&'static str, Vec<(&'a str, &'a str)>)>,
}

fn stacks(report: &str) -> Vec<(&'static str, Vec<(&str, &str)>)> {
    let mut stacks = vec![("at", Vec::new())];
    for line in report.lines() {
        if line.contains("freed by thread") {
            stacks.push(("freed before at", Vec::new()));
        } else if line.contains("allocated by thread") || line.contains("allocated from:") {
            stacks.push(("allocated at", Vec::new()));
        } else if let (Some(frame), Some((_, frames))) = (FRAME.captures(line), stacks.last_mut()) {
            let (_, [path, number]) = frame.extract();
            frames.push((path, number));
        }
    }
    stacks
}

pub fn parse(stderr: &str) -> Option<Report<'_>> {
    let found = HEADLINE.captures(stderr)?;
    let mut stacks = stacks(&stderr[found.get(0)?.start()..]);
    let Some(kind) = found.get(1) else {
        stacks[0]
            .1
            .insert(0, (found.get(2)?.as_str(), found.get(3)?.as_str()));
        let what = if found[4].ends_with("to null pointer") {
            "a null pointer is indexed".into()
        } else {
            text::clip(ADDRESS.replace_all(&found[4], "…").as_bytes(), 160)
        };
        return Some(Report {
            status: Status::MemoryError,
            summary: format!("undefined behaviour: {what}"),
            stacks,
        });
    };
    let (status, summary) = match kind.as_str() {
        "SEGV" => (
            Status::Crashed,
            "the program crashed: a segmentation fault (SIGSEGV). It used a null or bad pointer",
        ),
        "FPE" => (
            Status::Crashed,
            "the program crashed: an arithmetic fault (SIGFPE), such as a division by zero",
        ),
        "stack-overflow" => (
            Status::Crashed,
            "the program crashed: the stack overflowed, as in a recursion with no end",
        ),
        "double-free" => (Status::MemoryError, "the same memory is freed twice"),
        "heap-use-after-free" => (Status::MemoryError, "memory is used after it was freed"),
        "free" | "bad-free" => (
            Status::MemoryError,
            "a pointer is freed that was never allocated",
        ),
        "alloc-dealloc-mismatch" | "new-delete-type-mismatch" => (
            Status::MemoryError,
            "memory is freed in the wrong way: new goes with delete, new[] with delete[], malloc with free",
        ),
        "stack-use-after-scope" => (
            Status::MemoryError,
            "a local variable is used after its end",
        ),
        kind if kind.ends_with("buffer-overflow") || kind.ends_with("buffer-underflow") => (
            Status::MemoryError,
            "an array is read or written out of bounds",
        ),
        kind => {
            return Some(Report {
                status: Status::MemoryError,
                summary: format!("a memory error: {}", text::clip(kind, 60)),
                stacks,
            });
        }
    };
    Some(Report {
        status,
        summary: summary.into(),
        stacks,
    })
}

fn first_own(frames: &[(&str, &str)], subject: &Subject) -> Option<Location> {
    frames
        .iter()
        .find_map(|(path, line)| subject.own_line(path, line))
}

/// The memory error or undefined behaviour that `stderr` reports.
pub fn fault(stderr: &str, subject: &Subject) -> Option<Verdict> {
    let report = parse(stderr)?;
    let own = |(what, frames): &(&'static str, Vec<_>)| Some((*what, first_own(frames, subject)?));
    let places: Vec<(&str, Location)> = report.stacks.iter().filter_map(own).collect();
    let cause = report.summary.replace(|c: char| c.is_ascii_digit(), "");
    let verdict = Verdict::new(report.status, report.summary).cause(cause);
    let earlier = places
        .iter()
        .filter(|(what, _)| *what != "at")
        .map(|(what, place)| format!("{what} {place}"));
    Some(
        verdict.lines("", earlier.collect()).at(places
            .first()
            .filter(|(what, _)| *what == "at")
            .map(|(_, place)| place.clone())),
    )
}

/// The leak that `stderr` reports, placed where the student's code allocated it.
pub fn leak(stderr: &str, subject: &Subject) -> Option<Verdict> {
    let report = &stderr[stderr.find("ERROR: LeakSanitizer: detected memory leaks")?..];
    let place = stacks(report)
        .iter()
        .find_map(|(_, frames)| first_own(frames, subject));
    Some(
        Verdict::new(
            Status::MemoryError,
            format!("{LEAKS}: it is allocated and never freed"),
        )
        .at(place),
    )
}
