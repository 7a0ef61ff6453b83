//! Reads a failed build step: whose fault it is, and what to tell the student.

use super::first_error::{FirstError, counts_warnings_as_errors, first_error};
use super::messages::worth_showing;
use crate::language::plan::{BuildMode, Step, StepKind};
use crate::language::{Track, matches};
use crate::results::{
    BuildFailure, BuildStop, GraderFault, Reason, SourceMistake, Verdict, WorkFault,
};
use crate::sandbox::{End, Limit, Limits, Run, Stream};
use crate::store::Files;
use crate::support::error::Result;
use crate::support::files::base_name;
use crate::support::text::{clip, escape, head};
use regex::Regex;
use std::sync::LazyLock;

/// How much of each of a step's streams is read.
const MAX_OUTPUT: u64 = 32 << 10;

static SYMBOL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:undefined reference to|(?<twice>multiple definition of)) `(?<name>[^'\n]+)'")
        .expect("a valid pattern")
});

/// javac takes a class for a variable where one of its static members is used.
static UNKNOWN_CLASS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^ +symbol: +(?:class|variable) (\w+)$").expect("a valid pattern")
});

/// Whether a compiler or a runtime says that something is not installed. Such a failure can go away
/// with no change to the hand-in or the spec.
pub fn may_be_the_machine(tool_output: &str) -> bool {
    const SIGNS: [&str; 7] = [
        "Invalid cross-device link",
        "No such file or directory",
        "file not found",
        "cannot find -l",
        "No module named",
        "does not exist",
        "SIGKILL",
    ];
    SIGNS.iter().any(|sign| tool_output.contains(sign))
}

#[derive(Clone)]
pub struct FailedStep {
    kind: StepKind,
    /// It compiled none of the student's files.
    is_courses: bool,
    stop: Option<BuildStop>,
    /// What the tool printed.
    output: String,
    /// The program's file, if the build succeeded and yet did not make it.
    not_made: Option<String>,
    /// The name by which what it made would turn a sanitizer or the count of work off.
    tampering: Option<String>,
}

impl FailedStep {
    pub fn of(step: &Step, run: &Run, limits: &Limits) -> Result<FailedStep> {
        let stop = match run.end {
            // A compiler that prints too much has many errors to tell of.
            End::Exited(_) | End::Over(Limit::Output) => None,
            End::Over(limit) => Some(BuildStop::Over(limits.allowance(limit))),
            End::Signalled(signal) => Some(BuildStop::Signal(signal)),
        };
        let mut output = run.start(Stream::Stderr, MAX_OUTPUT)?;
        output.extend(run.start(Stream::Stdout, MAX_OUTPUT)?);

        Ok(FailedStep {
            kind: step.kind,
            is_courses: step.is_shared && step.kind == StepKind::Compile,
            stop,
            output: run.without_folder(&output),
            not_made: None,
            tampering: None,
        })
    }

    pub fn did_not_make(file: &str) -> FailedStep {
        FailedStep {
            kind: StepKind::Custom,
            is_courses: false,
            stop: None,
            output: String::new(),
            not_made: Some(file.to_owned()),
            tampering: None,
        }
    }

    pub fn tampered(symbol: String) -> FailedStep {
        FailedStep {
            kind: StepKind::Compile,
            is_courses: false,
            stop: None,
            output: String::new(),
            not_made: None,
            tampering: Some(symbol),
        }
    }

    pub fn is_of_compiling(&self) -> bool {
        self.kind == StepKind::Compile
    }

    /// What went wrong, on one line.
    pub fn in_brief(&self) -> String {
        match (&self.stop, &self.tampering) {
            (Some(stop), _) => stop.to_string(),
            (None, Some(symbol)) => format!("it defines {symbol}"),
            (None, None) => clip(self.shown_output().trim(), 300),
        }
    }

    fn shown_output(&self) -> String {
        match &self.not_made {
            Some(file) => format!("the build did not make {file} as a plain file"),
            None => worth_showing(&self.output),
        }
    }
}

/// The verdict for a file that the student did not hand in.
pub fn missing(pattern: &str) -> Verdict {
    let pattern = pattern.to_owned();
    Verdict::of(BuildFailure::Missing { pattern })
}

/// The verdict for code that would, by this word, escape what a build of this mode is for.
pub fn tampering(word: String, mode: BuildMode) -> Verdict {
    if mode == BuildMode::Counted {
        return Verdict::of(WorkFault::WouldEscape { word })
            .text("This check limits work, and that would hide some. Remove it.");
    }
    Verdict::of(SourceMistake::TurnsSanitizerOff { word })
        .text("This check looks for memory errors and leaks, and that would hide them. Remove it.")
}

/// `own` are the student's files.
pub fn explain(failed: &FailedStep, track: &Track, own: &Files, mode: BuildMode) -> Verdict {
    if let Some(symbol) = &failed.tampering {
        return tampering(symbol.clone(), mode);
    }
    if let Some(name) = absent_file_named(failed, track, own) {
        let mut verdict = missing(name);
        verdict.may_not_repeat = failed.stop.is_some();
        return verdict;
    }

    let first = first_error(&failed.output, own);
    let location = first.as_ref().map(|it| it.place.clone());
    let link_fault = link_fault(&failed.output);
    let reason: Reason = if is_courses_fault(failed, track, own) {
        GraderFault::CourseFile(failed.stop).into()
    } else {
        students_failure(failed, first, link_fault.clone()).into()
    };

    let mut verdict = Verdict::of(reason).at(location);
    if let Some(BuildFailure::DefinedTwice { symbol }) = &link_fault {
        verdict = verdict.text(advice_on_defining_twice(symbol));
    }
    if counts_warnings_as_errors(&failed.output) {
        verdict = verdict.text("In this course, warnings count as errors.");
    }
    if let Some(name) = own.keys().find(|name| is_unknown_class(failed, name)) {
        verdict = verdict.text(format!(
            "{} is there, so look at its `package` line and the name of its class, and at any \
             import of it. If an editor added a `package` line, take it out.",
            escape(name)
        ));
    } else if failed.output.contains("file does not contain class") {
        verdict = verdict.text(
            "Its `package` line is not what the course's code expects. If an editor added that \
             line, take it out.",
        );
    }
    // gcc says "Killed signal" where the kernel ended its compiler for want of memory.
    verdict.may_not_repeat = failed.stop.is_some()
        || failed.output.contains("Killed signal")
        || may_be_the_machine(&failed.output);
    verdict.lines(
        "",
        head(failed.shown_output().trim_end().as_bytes(), 20, 200),
    )
}

/// A file of the assignment that the failure names, and that the student did not hand in.
fn absent_file_named<'a>(failed: &FailedStep, track: &'a Track, own: &Files) -> Option<&'a String> {
    let complaint = failed.not_made.as_ref().unwrap_or(&failed.output);
    let mut absent = track.patterns().filter(|name| !own.contains_key(*name));
    absent.find(|name| complaint.contains(*name) || is_unknown_class(failed, name))
}

/// Whether the compiler cannot find the class that this file is named for.
fn is_unknown_class(failed: &FailedStep, file: &str) -> bool {
    let class = base_name(file).strip_suffix(".java");
    let mut unknown = UNKNOWN_CLASS.captures_iter(&failed.output);
    unknown.any(|found| Some(&found[1]) == class)
}

/// A course's file may fail for want of one that the student left out, or named otherwise.
fn is_courses_fault(failed: &FailedStep, track: &Track, own: &Files) -> bool {
    if !failed.is_courses || track.lacking(own).next().is_some() {
        return false;
    }
    let separators = |c: char| c.is_whitespace() || "\"'`:<>".contains(c);
    for word in failed.output.split(separators) {
        let mut patterns = track.patterns();
        let could_be_students = patterns.any(|it| matches(base_name(it), base_name(word)));
        if could_be_students && !track.is_course_file(word) && !own.contains_key(word) {
            return false;
        }
    }
    true
}

fn students_failure(
    failed: &FailedStep,
    first: Option<FirstError>,
    link_fault: Option<BuildFailure>,
) -> BuildFailure {
    if let Some(stop) = failed.stop {
        return BuildFailure::Stopped(stop);
    }
    if let Some(FirstError { place, error }) = first {
        let file = place.file;
        return BuildFailure::DoesNotCompile { file, error };
    }
    match failed.kind {
        StepKind::Link => link_fault.unwrap_or(BuildFailure::DoesNotLink),
        StepKind::Compile => BuildFailure::DoesNotFitCourseFiles,
        StepKind::Custom => BuildFailure::CommandFailed,
    }
}

/// The first symbol that the linker complains of.
fn link_fault(output: &str) -> Option<BuildFailure> {
    let found = SYMBOL.captures(output)?;
    let symbol = clip(&found["name"], 100);
    Some(match found.name("twice") {
        Some(_) => BuildFailure::DefinedTwice { symbol },
        None => BuildFailure::Undefined { symbol },
    })
}

fn advice_on_defining_twice(symbol: &str) -> &'static str {
    if symbol == "main" {
        "A program has one main. Where the course's files bring it, take yours out."
    } else {
        "Include headers and never a source file, \
         and mark `inline` a function whose body is in a header."
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Language;
    use crate::store::Blob;

    /// The hand-in has `a.c`, and may have `extra.h` too.
    fn verdict_of(failed: &FailedStep) -> Verdict {
        let mut track = Track::empty(Language::named("c"));
        track.files = vec!["a.c".into()];
        track.optional = vec!["extra.h".into()];
        explain(
            failed,
            &track,
            &[("a.c".into(), Blob::new(""))].into(),
            BuildMode::Plain,
        )
    }

    fn failed_step(kind: StepKind, is_courses: bool, output: &str) -> FailedStep {
        FailedStep {
            kind,
            is_courses,
            stop: None,
            output: output.into(),
            not_made: None,
            tampering: None,
        }
    }

    fn explained(kind: StepKind, is_courses: bool, output: &str) -> Verdict {
        verdict_of(&failed_step(kind, is_courses, output))
    }

    #[test]
    fn a_program_that_was_not_made_from_an_absent_file_is_that_file_missing() {
        let failed = FailedStep::did_not_make("bin/extra.h");
        assert_eq!(verdict_of(&failed), missing("extra.h"));
    }

    #[test]
    fn a_build_that_was_stopped_may_not_repeat_whatever_it_printed() {
        for output in ["", "looking for extra.h\n"] {
            let mut failed = failed_step(StepKind::Custom, false, output);
            assert!(!verdict_of(&failed).may_not_repeat);
            failed.stop = Some(BuildStop::Signal(libc::SIGKILL));
            assert!(verdict_of(&failed).may_not_repeat);
        }
    }

    #[test]
    fn an_error_is_placed_at_the_students_first_line() {
        let output = "driver.c:2:1: error: x\n./a.c:7:3: error: y\na.c:9:1: error: z\n";
        let verdict = explained(StepKind::Compile, false, output);
        assert_eq!(verdict.reason.to_string(), "a.c does not compile: y");
        assert_eq!(verdict.location.unwrap().line, 7);
        assert!(!verdict.may_not_repeat);
    }

    #[test]
    fn a_course_file_is_blamed_unless_it_wants_a_file_of_the_students() {
        let own_fault = explained(StepKind::Compile, true, "driver.c:2:1: error: x\n");
        assert_eq!(own_fault.reason, GraderFault::CourseFile(None).into());

        let output = "driver.c:1:1: fatal error: extra.h: No such file or directory\n";
        assert_eq!(
            explained(StepKind::Compile, true, output),
            missing("extra.h")
        );
    }

    #[test]
    fn a_library_that_is_not_installed_may_yet_be() {
        let verdict = explained(StepKind::Link, false, "/usr/bin/ld: cannot find -lgmp\n");
        assert_eq!(verdict.reason, BuildFailure::DoesNotLink.into());
        assert!(verdict.may_not_repeat);
    }
}
