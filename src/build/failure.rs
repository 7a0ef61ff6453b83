//! A failed build step → a verdict that names the student's file and line, and quotes the compiler.

use crate::language::{
    Track, matches,
    plan::{Step, StepKind},
};
use crate::results::{Location, Status, Verdict};
use crate::sandbox::{End, Limit, Limits, Run, Stream};
use crate::store::Files;
use crate::support::error::{Context, Result};
use crate::support::text;
use regex::Regex;
use std::io::Read;
use std::sync::LazyLock;

#[derive(Clone)]
pub struct Failed {
    pub kind: StepKind,
    /// It compiled none of the student's files.
    pub is_courses: bool,
    /// Why the step was stopped, if it did not end by itself.
    pub over: Option<String>,
    pub output: String,
}

impl Failed {
    pub fn of(step: &Step, run: &Run, limits: &Limits) -> Result<Failed> {
        let over = match run.end {
            End::Over(Limit::Output) | End::Exited(_) => None,
            End::Over(limit) => Some(format!(
                "it went over its limit of {}",
                limits.allowance(limit)
            )),
            End::Signalled(signal) => Some(format!("the compiler was ended by signal {signal}")),
        };
        let mut output = Vec::new();
        for stream in [Stream::Stderr, Stream::Stdout] {
            output.extend(run.start(stream, 32 << 10)?);
        }
        Ok(Failed {
            kind: step.kind,
            is_courses: step.is_shared && step.kind == StepKind::Compile,
            over,
            output: run.without_folder(&output),
        })
    }
}

/// Where an error is, as gcc, clang and javac, as rustc, and as Python write it.
static PLACE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)^(?:([^\s:][^:\n]*):(\d+):(?:\d+:)? (?:fatal )?error|\s*--> ([^:\n]+):(\d+)|\s*File "(.+)", line (\d+))"#)
        .expect("a valid pattern")
});

static SYMBOL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(undefined reference to|multiple definition of) `([^'\n]+)'")
        .expect("a valid pattern")
});

pub fn explain(failed: &Failed, language: &Track, own: &Files) -> Verdict {
    let absent = |name: &&String| !own.contains_key(*name) && failed.output.contains(*name);
    if let Some(name) = language.patterns().find(absent) {
        return super::missing(name);
    }
    let mut places = PLACE.captures_iter(&failed.output).filter_map(|found| {
        let mut groups = found.iter().skip(1).flatten().map(|group| group.as_str());
        Some(Location {
            file: groups.next()?.trim_start_matches("./").to_owned(),
            line: groups.next()?.parse().ok()?,
        })
    });
    let location = places
        .find(|place| own.contains_key(&place.file))
        .map(|place| Location {
            file: text::escape(place.file),
            ..place
        });
    // A course's file may need one that the student left out, or that has a name of its own under a glob.
    let base = |path: &str| path.rsplit('/').next().unwrap_or_default().to_owned();
    let is_absent = |word: &str| {
        let fits = language
            .patterns()
            .any(|pattern| matches(&base(pattern), &base(word)));
        fits && !language.is_course_file(word) && !own.contains_key(word)
    };
    let names_absent = || {
        failed
            .output
            .split(|c: char| c.is_whitespace() || "\"'`:<>".contains(c))
            .any(is_absent)
    };
    let is_courses = failed.is_courses && !names_absent() && language.lacking(own).next().is_none();
    let summary = match (&failed.over, &location, failed.kind) {
        (Some(why), ..) => format!("the build was stopped: {why}"),
        _ if is_courses => {
            "a file of the course's does not compile, and it uses none of the student's".into()
        }
        (_, Some(place), _) => format!("{} does not compile", place.file),
        (_, _, StepKind::Link) => {
            match SYMBOL.captures(&failed.output).map(|found| found.extract()) {
                Some((_, [fault, name])) => format!(
                    "the program does not link: {} is {}",
                    text::clip(name, 100),
                    if fault.starts_with("multiple") {
                        "defined twice"
                    } else {
                        "not defined"
                    }
                ),
                None => "the program does not link".into(),
            }
        }
        (_, _, StepKind::Compile) => {
            "the code does not compile together with the course's files".into()
        }
        (_, _, StepKind::Custom) => "the build failed".into(),
    };
    // Which of the course's files led to the error differs between programs, and says nothing.
    let route = |line: &&str| {
        line.starts_with("In file included from") || line.trim_start().starts_with("from ")
    };
    // So do the library's candidates for an overload, each of which is a note with indented lines under it.
    let mut in_aside = false;
    let mut is_aside = |line: &str| {
        in_aside = if line.starts_with(' ') {
            in_aside
        } else {
            line.contains(" note: ")
                && (line.starts_with('/')
                    || line.contains("candidate")
                    || line.contains("note:   "))
        };
        in_aside
    };
    let lines: Vec<String> = failed
        .output
        .lines()
        .filter(|line| !route(line) && !is_aside(line))
        .map(|line| line.replace('\t', "    "))
        .collect();
    // Warnings may come first, and fill the room.
    let first_error = lines
        .iter()
        .position(|line| line.contains("error"))
        .unwrap_or(0);
    let shown = lines[if first_error > 8 { first_error - 2 } else { 0 }..].join("\n");
    let status = if is_courses {
        Status::GraderError
    } else {
        Status::BuildFailed
    };
    let twice = SYMBOL
        .captures(&failed.output)
        .filter(|found| found[1].starts_with("multiple"));
    let advice = twice.map(|found| match &found[2] {
        "main" => "A program has one main. Where the course's files bring it, take yours out.",
        _ => "Include headers and never a source file, and mark `inline` a function whose body is in a header.",
    });
    let verdict = advice
        .into_iter()
        .fold(Verdict::new(status, summary).at(location), Verdict::text);
    verdict.lines("", text::head(shown.trim_end().as_bytes(), 20, 200))
}
