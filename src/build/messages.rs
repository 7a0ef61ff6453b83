//! What a compiler printed: where its errors are, and which of its lines are worth showing.

use crate::results::{Block, Verdict};
use regex::Regex;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

/// Where an error is: as gcc, clang and javac write it, as rustc does, and as Python does.
pub static PLACE: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r"([^\s:][^:\n]*):(\d+):(?:\d+:)? (?:fatal )?error",
        r"\s*--> ([^:\n]+):(\d+)",
        r#"\s*File "(.+)", line (\d+)"#,
    ];
    Regex::new(&format!("(?m)^(?:{})", forms.join("|"))).expect("a valid pattern")
});

/// A student cannot change the course's options, nor its libraries.
static ADVICE_ON_OPTIONS: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r"^\S+ note: .*(?:-std=|-fpermissive)",
        r"^\S+: (?:all|some) warnings being treated as errors",
        r"^error: warnings found and -Werror specified",
        r"^\s+= (?:help|note): .*(?:--edition|edition = |cargo add|Cargo\.toml|edition-guide)",
        r"^\s+\(use (?:-source|--enable-preview|--release) ",
        r"^Note: Recompile with ",
    ];
    Regex::new(&forms.join("|")).expect("a valid pattern")
});

/// A failed build, with only what the compiler says before it comes to an error outside these
/// lines.
pub fn about_lines(mut failure: Verdict, file: &str, range: &RangeInclusive<u32>) -> Verdict {
    let is_elsewhere = |line: &String| {
        PLACE.captures(line).is_some_and(|found| {
            let (_, [path, number]) = found.extract();
            path.trim_start_matches("./") == file
                && number.parse().is_ok_and(|it| !range.contains(&it))
        })
    };

    for block in &mut failure.details {
        if let Block::Lines { lines, .. } = block
            && let Some(first) = lines.iter().position(is_elsewhere)
        {
            lines.truncate(first);
            // gcc and rustc each put a heading before the place.
            lines.pop_if(|line| line.ends_with(':') || line.starts_with("error"));
        }
    }
    failure
}

/// The column of a failed build's first error, from 1, as the compiler gives it or points to it.
pub fn column_of(failure: &Verdict) -> Option<usize> {
    let place = format!("{}:", failure.location.as_ref()?);
    let lines = failure.explain().detail_lines();
    let at = lines
        .iter()
        .position(|line| line.contains(&place) && PLACE.is_match(line))?;

    let after = lines[at].split(&place).nth(1)?;
    let given = after.split(':').next().and_then(|it| it.parse().ok());
    given.or_else(|| Some(lines.get(at + 2)?.find('^')? + 1))
}

/// The tool's output, without what would only crowd out the first error.
pub fn worth_showing(output: &str) -> String {
    const ROOM_FOR_WARNINGS: usize = 8;
    const CONTEXT: usize = 2;

    let mut lines = Vec::new();
    let mut is_in_aside = false;
    for line in output.lines().filter(|line| !is_include_route(line)) {
        if line.starts_with(' ') && ADVICE_ON_OPTIONS.is_match(line) {
            continue;
        }
        // An aside goes on for as long as its lines are indented.
        if !line.starts_with(' ') {
            is_in_aside = starts_an_aside(line) || ADVICE_ON_OPTIONS.is_match(line);
        }
        if !is_in_aside {
            lines.push(line.replace('\t', "    "));
        }
    }

    let first_shown = match lines.iter().position(|line| line.contains("error")) {
        Some(first_error) if first_error > ROOM_FOR_WARNINGS => first_error - CONTEXT,
        _ => 0,
    };
    lines[first_shown..].join("\n")
}

/// Which of the course's files led to an error differs between programs, and tells nothing.
fn is_include_route(line: &str) -> bool {
    line.starts_with("In file included from") || line.trim_start().starts_with("from ")
}

/// A note on a system header, or on one of the library's candidates for an overload.
fn starts_an_aside(line: &str) -> bool {
    let is_of_library =
        line.starts_with('/') || line.contains("candidate") || line.contains("note:   ");
    line.contains(" note: ") && is_of_library
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_librarys_notes_are_left_out() {
        let output = "In file included from driver.c:1:\na.c:1:1: error: no match\n\
                      /usr/include/x.h:5:1: note: candidate\n    5 | f();\na.c:2:1: error: more\n";
        assert_eq!(
            worth_showing(output),
            "a.c:1:1: error: no match\na.c:2:1: error: more"
        );
    }

    #[test]
    fn advice_to_change_the_courses_options_is_left_out() {
        for (error, advice) in [
            (
                "a.c:3:3: error: only allowed in C99 mode\n    3 | for (int i;;)",
                "a.c:3:3: note: use option '-std=c99' to compile your code\n    3 | for",
            ),
            (
                "a.c:1:1: error: x",
                "cc1: all warnings being treated as errors",
            ),
            (
                "error: x\n --> a.rs:1:1",
                "  = help: pass `--edition 2021` to `rustc`",
            ),
            (
                "A.java:1: error: x",
                "  (use -source 16 or higher to enable records)",
            ),
        ] {
            assert_eq!(worth_showing(&format!("{error}\n{advice}\n")), error);
        }
    }
}
