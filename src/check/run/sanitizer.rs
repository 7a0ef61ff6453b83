//! Reads a sanitizer's report: what went wrong, and which of the student's lines took part.

use super::subject::Subject;
use crate::results::{Crash, Location, MemoryFault, Reason, Verdict};
use crate::support::text;
use regex::Regex;
use std::sync::LazyLock;

static HEADLINE: LazyLock<Regex> = LazyLock::new(|| {
    let address = r"ERROR: AddressSanitizer: (?:attempting )?(?<kind>[\w-]+)";
    let undefined = r"(?<path>\S+?):(?<line>\d+):(?:\d+:)? runtime error: (?<what>[^\n]*)";
    Regex::new(&format!("{address}|{undefined}")).expect("a valid pattern")
});
static FRAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\s*#\d+ .* (\S+?):(\d+)(?::\d+)?$").expect("a valid pattern"));
static ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"0x[0-9a-f]+").expect("a valid pattern"));

/// What a report says, before its paths are matched to the student's files.
pub struct Report<'a> {
    pub reason: Reason,
    /// The first is that of the fault itself.
    stacks: Vec<Stack<'a>>,
}

struct Stack<'a> {
    event: Event,
    /// A path and a line number for each, innermost first.
    frames: Vec<(&'a str, &'a str)>,
}

#[derive(Clone, Copy)]
enum Event {
    Fault,
    Freed,
    Allocated,
}

impl Stack<'_> {
    fn of(event: Event) -> Self {
        Stack {
            event,
            frames: Vec::new(),
        }
    }

    fn own_lines(&self, subject: &Subject) -> Vec<Location> {
        let frames = self.frames.iter();
        Vec::from_iter(frames.filter_map(|(path, line)| subject.own_line(path, line)))
    }

    fn innermost_own_line(&self, subject: &Subject) -> Option<Location> {
        self.own_lines(subject).into_iter().next()
    }
}

impl Report<'_> {
    pub fn parse(stderr: &str) -> Option<Report<'_>> {
        let found = HEADLINE.captures(stderr)?;
        let mut stacks = stacks(&stderr[found.get(0)?.start()..]);
        if let Some(kind) = found.name("kind") {
            let reason = address_fault(kind.as_str());
            return Some(Report { reason, stacks });
        }

        let place = (found.name("path")?.as_str(), found.name("line")?.as_str());
        stacks[0].frames.insert(0, place);
        let reason = undefined_behaviour(&found["what"]).into();
        Some(Report { reason, stacks })
    }
}

fn stacks(report: &str) -> Vec<Stack<'_>> {
    let mut stacks = vec![Stack::of(Event::Fault)];
    for line in report.lines() {
        if line.contains("freed by thread") {
            stacks.push(Stack::of(Event::Freed));
        } else if line.contains("allocated by thread") || line.contains("allocated from:") {
            stacks.push(Stack::of(Event::Allocated));
        } else if let (Some(frame), Some(stack)) = (FRAME.captures(line), stacks.last_mut()) {
            let (_, [path, number]) = frame.extract();
            stack.frames.push((path, number));
        }
    }
    stacks
}

/// `kind` is AddressSanitizer's name for the fault.
fn address_fault(kind: &str) -> Reason {
    let fault = match kind {
        "SEGV" => return Crash::BadPointer.into(),
        "FPE" => return Crash::Arithmetic.into(),
        "stack-overflow" => return Crash::StackOverflow.into(),
        "double-free" => MemoryFault::DoubleFree,
        "heap-use-after-free" => MemoryFault::UseAfterFree,
        "free" | "bad-free" => MemoryFault::BadFree,
        "alloc-dealloc-mismatch" | "new-delete-type-mismatch" => MemoryFault::MismatchedFree,
        "stack-use-after-scope" => MemoryFault::UseAfterScope,
        _ if kind.ends_with("buffer-overflow") || kind.ends_with("buffer-underflow") => {
            MemoryFault::OutOfBounds
        }
        _ => MemoryFault::Other {
            kind: text::clip(kind, 60),
        },
    };
    fault.into()
}

fn undefined_behaviour(what: &str) -> MemoryFault {
    if what.ends_with("to null pointer") {
        return MemoryFault::NullIndexed;
    }
    // An address differs from run to run.
    MemoryFault::UndefinedBehaviour {
        what: text::clip(ADDRESS.replace_all(what, "…").as_bytes(), 160),
        involves_null: what.contains("null"),
    }
}

/// Whether `stderr` reports that an allocation was refused outright.
pub fn is_out_of_memory(stderr: &str) -> bool {
    stderr.contains("AddressSanitizer: out-of-memory")
        || stderr.contains("AddressSanitizer: allocation-size-too-big")
}

/// The memory error or undefined behaviour that `stderr` reports.
pub fn fault(stderr: &str, subject: &Subject) -> Option<Verdict> {
    let report = Report::parse(stderr)?;
    let mut lines = Vec::new();
    let mut earlier = Vec::new();
    for stack in &report.stacks {
        let Some(place) = stack.innermost_own_line(subject) else {
            continue;
        };
        match stack.event {
            Event::Fault => lines = stack.own_lines(subject),
            Event::Freed => earlier.push(format!("freed before at {place}")),
            Event::Allocated => earlier.push(format!("allocated at {place}")),
        }
    }
    let verdict = subject.placed(Verdict::of(report.reason), lines);
    Some(verdict.lines("", earlier))
}

/// The leak that `stderr` reports, placed where the student's code allocated it.
pub fn leak(stderr: &str, subject: &Subject) -> Option<Verdict> {
    let start = stderr.find("ERROR: LeakSanitizer: detected memory leaks")?;
    let stacks = stacks(&stderr[start..]);
    let place = stacks
        .iter()
        .find_map(|stack| stack.innermost_own_line(subject));
    Some(Verdict::of(MemoryFault::Leak).at(place))
}
