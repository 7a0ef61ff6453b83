//! Reads what a language's runtime prints when an error ends a program.

use super::subject::Subject;
use crate::language::{BUILT_IN, Halt, LastWords};
use crate::results::{Crash, Location, Verdict};
use crate::sandbox::End;
use crate::support::text;
use regex::Regex;
use std::sync::LazyLock;

/// A file and line in one of those reports.
static PLACE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"File "([^"\n]+)", line (\d+)|([^\s():]+\.\w+):(\d+)"#).expect("a valid pattern")
});

pub fn is_out_of_memory(stderr: &str, end: End, subject: &Subject) -> bool {
    let mut forms = forms_for(end, subject).into_iter();
    forms.any(|form| form.is_out_of_memory && form.pattern.is_match(stderr))
}

/// The uncaught error that `stderr` reports, placed in the student's code.
pub fn error(stderr: &str, end: End, subject: &Subject) -> Option<Verdict> {
    let mut forms = forms_for(end, subject).into_iter();
    let found = forms.find_map(|form| form.pattern.captures(stderr))?;

    let parts = found.iter().skip(1).flatten();
    let parts: Vec<&str> = parts.map(|part| part.as_str()).collect();
    let message = text::clip(parts.join(": "), 160);
    let verdict = Verdict::of(Crash::Uncaught { message });
    Some(subject.placed(verdict, own_lines(stderr, subject)))
}

/// What the program's runtime may have printed, given how it ended. A command of the spec's own may
/// start any runtime, and turn its end into any other.
fn forms_for(end: End, subject: &Subject) -> Vec<&'static LastWords> {
    let track = subject.runner.track();
    let program = track.programs.get(subject.program);
    let has_own_command = program.is_some_and(|program| program.run.is_some());

    let (Some(built_in), false) = (track.language.built_in(), has_own_command) else {
        let all = BUILT_IN.iter();
        return all.flat_map(|it| it.last_words.iter()).collect();
    };

    let halt = match end {
        End::Exited(code) => Halt::Exit(code),
        End::Signalled(_) | End::Over(_) => Halt::Signal,
    };
    let forms = built_in.last_words.iter();
    forms.filter(|form| form.end == halt).collect()
}

/// Innermost first. Python lists the innermost call last, after any earlier error that led to it.
fn own_lines(stderr: &str, subject: &Subject) -> Vec<Location> {
    let traceback = stderr.rfind("Traceback (most recent call last)");
    let report = &stderr[traceback.unwrap_or(0)..];
    let places = PLACE.captures_iter(report).filter_map(|found| {
        let mut groups = found.iter().skip(1).flatten();
        subject.own_line(groups.next()?.as_str(), groups.next()?.as_str())
    });

    let mut places = Vec::from_iter(places);
    if traceback.is_some() {
        places.reverse();
    }
    places
}
