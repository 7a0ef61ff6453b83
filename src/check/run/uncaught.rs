//! Reads what each language's runtime prints when an error ends a program.

use super::subject::Subject;
use crate::results::{Crash, Location, Verdict};
use crate::support::text;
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
        concat!(
            "terminate called after throwing an instance of \
            '",
            r"(?<thrown>[^\n]*(?:\n  what\(\): [^\n]*)?)"
        ),
        r": (Assertion [^\n]* failed)",
    ];
    Regex::new(&forms.join("|")).expect("a valid pattern")
});

/// A file and line in one of those reports.
static PLACE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"File "([^"\n]+)", line (\d+)|([^\s():]+\.\w+):(\d+)"#).expect("a valid pattern")
});

pub fn is_out_of_memory(stderr: &str) -> bool {
    OUT_OF_MEMORY.iter().any(|sign| stderr.contains(sign))
}

/// The uncaught error that `stderr` reports, placed in the student's code.
pub fn error(stderr: &str, subject: &Subject) -> Option<Verdict> {
    let found = MESSAGE.captures(stderr)?;
    let message = match found.name("thrown") {
        // C++ gives the type and its `what()` on two lines.
        Some(thrown) => {
            let joined = thrown.as_str().replace("'\n  what(): ", ":");
            text::clip(joined.trim_end_matches('\''), 160)
        }
        None => text::clip(found.iter().skip(1).flatten().next()?.as_str(), 160),
    };
    Some(Verdict::of(Crash::Uncaught { message }).at(innermost_own_line(stderr, subject)))
}

/// Python lists the innermost call last, and the others list it first.
fn innermost_own_line(stderr: &str, subject: &Subject) -> Option<Location> {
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
