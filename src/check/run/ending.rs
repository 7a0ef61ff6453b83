//! Each way in which a run can go wrong → its own status and a plain sentence.

use super::{Finished, Subject, sanitizer};
use crate::build::LeakChecker;
use crate::results::{Judged, Location, Status, Verdict};
use crate::sandbox::{End, Limit, Stream};
use crate::support::text;
use crate::support::units::Size;
use regex::Regex;
use std::sync::LazyLock;

/// What the runtimes say when an allocation is refused outright, which no measuring would see.
const OUT_OF_MEMORY: [&str; 6] = [
    "std::bad_alloc",
    "memory allocation of",
    "\nMemoryError",
    "java.lang.OutOfMemoryError",
    "AddressSanitizer: out-of-memory",
    "AddressSanitizer: allocation-size-too-big",
];

/// The message of an uncaught error in Rust, Python, Java and C++, and of a failed `assert`.
static MESSAGE: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r"panicked at [^\n]*:\n([^\n]*)",
        r"Traceback \(most recent call last\):\n(?: [^\n]*\n)*([^\n]*)\n?\z",
        r#"Exception in thread "[^"\n]*" ([^\n]*)"#,
        r"terminate called after throwing an instance of '([^\n]*(?:\n  what\(\): [^\n]*)?)",
        r": (Assertion [^\n]* failed)",
    ];
    Regex::new(&forms.join("|")).expect("a valid pattern")
});

/// A file and line in one of those reports.
static PLACE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"File "([^"\n]+)", line (\d+)|([^\s():]+\.\w+):(\d+)"#).expect("a valid pattern")
});

impl Finished {
    pub fn stderr_tail(&self) -> Judged<String> {
        Ok(self.run.tail(Stream::Stderr)?)
    }

    /// Fails if the program went over a limit, crashed or misused memory. An exit of its own accord, with any code, is
    /// left to the check, and so is a leak.
    pub fn survived(&self, subject: &Subject) -> Judged<i32> {
        let signal = match self.run.end {
            End::Over(limit) => return self.over(limit).fail(),
            End::Exited(0) => return Ok(0),
            End::Exited(_) => None,
            End::Signalled(signal) => Some(signal),
        };
        let stderr = self.stderr_tail()?;
        if OUT_OF_MEMORY.iter().any(|sign| stderr.contains(sign)) {
            let summary = format!(
                "the program asked for more than its {}",
                self.limits.allowance(Limit::Memory)
            );
            return Verdict::new(Status::MemoryLimit, summary).fail();
        }
        if let Some(verdict) = self
            .leak_checker
            .and_then(|_| sanitizer::fault(&stderr, subject))
        {
            return verdict.fail();
        }
        if let Some(found) = MESSAGE.captures(&stderr) {
            let message = found
                .iter()
                .skip(1)
                .flatten()
                .next()
                .map_or("", |group| group.as_str());
            let message = text::clip(
                if found.get(4).is_some() {
                    message
                        .replace("'\n  what(): ", ":")
                        .trim_end_matches('\'')
                        .to_owned()
                } else {
                    message.to_owned()
                },
                160,
            );
            let verdict = Verdict::new(
                Status::Crashed,
                format!("the program stopped with an error: {message}"),
            );
            let kind = message
                .split(':')
                .next()
                .unwrap_or_default()
                .replace(|c: char| c.is_ascii_digit(), "");
            return verdict
                .cause(format!("the program stopped with an error: {kind}"))
                .at(place(&stderr, subject))
                .fail();
        }
        match (signal, self.run.end) {
            (None, End::Exited(code)) => Ok(code),
            _ => {
                let summary = format!(
                    "the program crashed: {}",
                    signal_in_words(signal.unwrap_or(0))
                );
                Verdict::new(Status::Crashed, summary)
                    .lines("last on stderr", text::tail(stderr.as_bytes(), 3, 120))
                    .fail()
            }
        }
    }

    /// The leak that LeakSanitizer reported at the program's end, if it did.
    pub fn leak(&self, subject: &Subject) -> Judged<Option<Verdict>> {
        if self.leak_checker.is_none() || self.run.end == End::Exited(0) {
            return Ok(None);
        }
        Ok(sanitizer::leak(&self.stderr_tail()?, subject))
    }

    /// Without a probe to count allocations, only LeakSanitizer can find a leak. Where it cannot run, there is no verdict.
    pub fn leaks_were_checked(&self) -> Judged<()> {
        let summary = "this check looks for leaks, and LeakSanitizer cannot run on this machine. Run `fairmark doctor`";
        if self.leak_checker == Some(LeakChecker::Fails) {
            Verdict::new(Status::GraderError, summary).fail()
        } else {
            Ok(())
        }
    }

    fn over(&self, limit: Limit) -> Verdict {
        let allowed = match self.limits.stderr_cap() {
            cap if limit == Limit::Output && self.run.len(Stream::Stderr) >= cap.0 => {
                format!("{cap} on stderr")
            }
            _ => self.limits.allowance(limit).to_string(),
        };
        let usage = self.run.usage;
        match limit {
            Limit::Cpu => Verdict::new(
                Status::CpuLimit,
                format!("the program used up its {allowed}"),
            )
            .text("It may loop for ever, or do far more work than it needs to."),
            Limit::Wall if usage.cpu < usage.wall / 2 => Verdict::new(
                Status::WallLimit,
                format!("the program waited, and did not compute, until its {allowed} ran out"),
            )
            .text("It may sleep, or wait for input or for a process that never ends."),
            Limit::Wall => Verdict::new(
                Status::WallLimit,
                format!("the program was still running after its {allowed}"),
            ),
            Limit::Memory => Verdict::new(
                Status::MemoryLimit,
                format!("the program used more than its {allowed}"),
            )
            .text(format!("Its peak was {}.", Size(usage.memory))),
            Limit::Output => Verdict::new(
                Status::OutputLimit,
                format!("the program printed more than its {allowed}"),
            )
            .cause("the program printed too much")
            .text("It may print in a loop that never ends."),
            Limit::Processes => Verdict::new(
                Status::ProcessLimit,
                format!("the program started more than its {allowed}"),
            ),
            Limit::Disk | Limit::Files => Verdict::new(
                Status::DiskLimit,
                format!("the program wrote more than its {allowed}"),
            ),
        }
    }
}

/// The innermost line of the student's own in an error report. Python lists it last, the others first.
fn place(stderr: &str, subject: &Subject) -> Option<Location> {
    let mut places = PLACE.captures_iter(stderr).filter_map(|found| {
        let mut groups = found.iter().skip(1).flatten();
        subject.own_line(groups.next()?.as_str(), groups.next()?.as_str())
    });
    if stderr.contains("Traceback (most recent call last)") {
        places.last()
    } else {
        places.next()
    }
}

fn signal_in_words(signal: i32) -> String {
    match signal {
        libc::SIGSEGV => {
            "a segmentation fault (SIGSEGV). It used a bad pointer or index, or recursed too deeply"
        }
        libc::SIGABRT => {
            "it aborted (SIGABRT), as after abort(), a failed assert or a damaged heap"
        }
        libc::SIGFPE => "an arithmetic fault (SIGFPE), such as a division by zero",
        libc::SIGBUS => "a bus error (SIGBUS). It used a bad pointer",
        libc::SIGILL | libc::SIGTRAP => {
            "an illegal instruction (SIGILL or SIGTRAP), as when a function lacks a return"
        }
        libc::SIGPIPE => "it wrote to a closed pipe (SIGPIPE)",
        libc::SIGKILL => "it was killed (SIGKILL)",
        libc::SIGSYS => "it made a system call that is not allowed (SIGSYS)",
        _ => return format!("it was ended by signal {signal}"),
    }
    .into()
}
