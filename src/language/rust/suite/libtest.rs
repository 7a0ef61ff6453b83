//! Runs one test of Rust's own harness at a time, and reads how it went.
//!
//! The harness has no place for a listener. So two tests of ours run before and after the wanted
//! one, and that the second has run shows that the harness's summary is its own.

use super::{build, outline};
use crate::language::framework::{
    Compared, Driver, Event, Failure, FailureKind, Found, Frame, Framework, Grouping, Output,
    OwnRunner, Place, Request,
};
use crate::language::plan::{Recipe, Sources, Suite, Tools};
use crate::language::rust::manifest::Manifest;
use crate::store::Files;
use crate::support::error::Result;
use regex::Regex;
use std::sync::LazyLock;

pub static CARGO: Framework = Framework {
    name: "cargo",
    id: "cargo",
    title: "cargo test",
    system_packages: &[],
    companions: &[],
    grouping: Grouping::OneTest,
    outline: outline::definitions,
    driver: &Libtest,
};

const EXIT_OF_A_FAILURE: i32 = 101;

static TEST: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"#\[\s*(?:\w+::)*\w*test\w*\b").expect("a valid pattern"));

static SUMMARY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\ntest result: (?:ok|FAILED)\. (\d+) passed; (\d+) failed; (\d+) ignored")
        .expect("a valid pattern")
});

static AROUND_A_TEST: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)^ok\ntest [^\n]*? \.\.\. (.*?)(?:(?:ok|FAILED)\ntest zzzz_fairmark.*)?$")
        .expect("a valid pattern")
});

static FRAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^\s*at (?:\./)?([^/\n][^\n]*?):(\d+)(?::\d+)?$").expect("a valid pattern")
});

/// The frame of the closure in which the harness wraps a test, and all that called that.
static WRAPPER: LazyLock<Regex> = LazyLock::new(|| {
    let closure = r"\n\s*\d+: [^\n]*\{closure[^\n]*\n\s*at [^\n]*";
    let caller =
        r"\n\s*\d+: [^\n]*FnOnce[^\n]*\n(?:[^\n]*\n){1,4}[^\n]*__rust_begin_short_backtrace";
    Regex::new(&format!("{closure}{caller}(?s:.*)")).expect("a valid pattern")
});

static LEFT_AND_RIGHT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^assertion `left == right` failed(?:: ((?s:.*)))?\n  left: (.*)\n right: (.*)$")
        .expect("a valid pattern")
});

struct Libtest;

impl Driver for Libtest {
    /// As in cargo, a `mod.rs` is a helper of other files, and `src` is the crate itself.
    fn holds_tests(&self, name: &str, text: &str) -> bool {
        let is_a_root = !name.ends_with("/mod.rs") && !name.starts_with("src/");
        name.ends_with(".rs") && is_a_root && TEST.is_match(text)
    }

    fn library_in(&self, files: &Files) -> Option<String> {
        Manifest::among(files)?.ok()?.library_name()
    }

    fn locate(&self, _: &mut Tools, _: &Files) -> Result<()> {
        Ok(())
    }

    fn own_runner(&self, recipe: &Recipe, test: &Found) -> Option<OwnRunner> {
        let arguments = ["--exact", &test.id, "--nocapture", "--include-ignored"];
        Some(OwnRunner::of_program(recipe, &arguments))
    }

    fn plan(&self, sources: &Sources, suite: &Suite) -> Result<Recipe> {
        build::plan(sources, suite)
    }

    fn arguments(&self, request: &Request) -> Vec<String> {
        let mut arguments = vec!["--list"];
        if let [test] = request.ids[..] {
            arguments = vec!["--exact", build::FIRST, test, build::LAST];
            arguments.extend(["--test-threads=1", "--nocapture", "--color=never"]);
        }
        if request.runs_disabled {
            arguments.push("--include-ignored");
        }
        arguments.into_iter().map(String::from).collect()
    }

    fn events(&self, request: &Request, output: &Output) -> Vec<Event> {
        let [id] = request.ids[..] else {
            return listed(output);
        };
        if !output.records.contains(&"first") {
            return Vec::new();
        }

        let mut events = vec![Event::Begin { id: id.into() }];
        if output.records.contains(&"last") {
            events.extend(outcome(id, output));
        }
        events
    }

    fn compared_in(&self, message: &str) -> Option<Compared> {
        let found = LEFT_AND_RIGHT.captures(message)?;
        Some(Compared::of(&found[2], &found[3]).with_remark(found.get(1)))
    }

    fn without_own_words<'a>(&self, printed: &'a str) -> &'a str {
        let inner = AROUND_A_TEST.captures(printed).and_then(|it| it.get(1));
        inner.map_or("", |it| it.as_str())
    }
}

fn listed(output: &Output) -> Vec<Event> {
    let mut events = Vec::new();
    for line in output.stdout.lines() {
        let Some(name) = line.strip_suffix(": test") else {
            continue;
        };
        if name != build::FIRST && name != build::LAST {
            let names = name.split("::").map(String::from).collect();
            events.push(Event::Found(Found {
                id: name.into(),
                name: name.into(),
                short_name: name.into(),
                places: vec![Place {
                    names,
                    ..Place::default()
                }],
                ..Found::default()
            }));
        }
    }

    if output.exit_code == Some(0) {
        events.push(Event::Done);
    }
    events
}

/// `None` if the program did not end as the harness ends it.
fn outcome(id: &str, output: &Output) -> Option<Event> {
    // Code that runs at the exit could print a summary of its own, so each must say the same.
    let summaries = SUMMARY.captures_iter(output.stdout);
    let counts: Vec<[&str; 3]> = summaries.map(|it| it.extract().1).collect();
    let has_failed = counts.iter().any(|[_, failed, _]| *failed != "0");

    let failure = match (output.exit_code?, counts.last()?) {
        (0, ["3", "0", "0"]) if !has_failed => {
            let (id, share) = (id.into(), None);
            return Some(Event::Passed { id, share });
        }
        (0, ["2", "0", "1"]) => Failure {
            kind: FailureKind::Skip,
            ..Failure::default()
        },
        (0, ["2", "0", "0"]) => return Some(Event::Done),
        (0 | EXIT_OF_A_FAILURE, _) if has_failed => failure_in(output),
        _ => return None,
    };
    Some(Event::Failed {
        ids: vec![id.into()],
        failure: Box::new(failure),
    })
}

/// By the last panic, unless the harness has a note on one that was expected.
fn failure_in(output: &Output) -> Failure {
    let mut failure = Failure {
        message: "it returned an error".into(),
        ..Failure::default()
    };

    let mut panics = output
        .records
        .iter()
        .filter_map(|it| it.strip_prefix("panic "));
    if let Some((message, trace)) = panics.next_back().and_then(|it| it.split_once('\0')) {
        failure.message = message.replace('\x01', "\n");
        if !failure.message.starts_with("assertion") {
            failure.kind = FailureKind::Error;
        }
        let trace = trace.replace('\x01', "\n");
        for found in FRAME.captures_iter(&WRAPPER.replace(&trace, "")) {
            let (file, line) = (found[1].to_owned(), found[2].parse().unwrap_or(1));
            failure.frames.push(Frame { file, line });
        }
    }

    let notes = output.stdout.rsplit_once("\nfailures:\n\n");
    if let Some(note) = notes.and_then(|(_, notes)| notes.split_once("\nnote: ")) {
        let note = note.1.split("\n\n").next().unwrap_or_default();
        failure.message = note.split(" at ").next().unwrap_or(note).into();
        failure.kind = FailureKind::Assertion;
    }
    failure
}
