//! The reason of a verdict, from which its status follows.

use super::build::{BuildFailure, BuildStop};
use super::call::CallFault;
use super::dialogue::DialogueFault;
use super::ending::{Crash, MemoryFault, Overrun};
use super::mistake::Mistake;
use super::output::OutputMistake;
use super::source::SourceMistake;
use super::work::WorkFault;
use crate::results::status::Status;
use crate::support::error::Error;
use crate::support::stop::Stopped;
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reason {
    Passed,
    Wrong(Mistake),
    BuildFailed(BuildFailure),
    Crashed(Crash),
    MemoryError(MemoryFault),
    OverLimit(Overrun),
    Work(WorkFault),
    Skipped(Skip),
    GraderError(GraderFault),
    /// Read back from a results file, which keeps only the status and the words.
    Stored {
        status: Status,
        summary: String,
        diagnosis: Option<String>,
        cause: Option<String>,
        names_bug: bool,
        near_miss: bool,
    },
}

impl Reason {
    pub fn status(&self) -> Status {
        match self {
            Reason::Passed => Status::Passed,
            Reason::Wrong(_) => Status::Wrong,
            Reason::BuildFailed(_) => Status::BuildFailed,
            Reason::Crashed(_) => Status::Crashed,
            Reason::MemoryError(_) => Status::MemoryError,
            Reason::OverLimit(overrun) => overrun.status(),
            Reason::Work(_) => Status::WorkLimit,
            Reason::Skipped(_) => Status::Skipped,
            Reason::GraderError(_) => Status::GraderError,
            Reason::Stored { status, .. } => *status,
        }
    }

    /// Its words without their particulars, so that a class's like failures can be listed together.
    /// `None` where the words themselves will do.
    pub fn cause(&self) -> Option<String> {
        match self {
            Reason::Wrong(mistake) => mistake.cause(),
            Reason::Crashed(crash) => crash.cause(),
            Reason::MemoryError(fault) => fault.cause(),
            Reason::OverLimit(overrun) => overrun.cause(),
            Reason::Work(fault) => fault.cause(),
            Reason::BuildFailed(failure) => failure.cause(),
            Reason::Stored { cause, .. } => cause.clone(),
            Reason::Passed | Reason::Skipped(_) | Reason::GraderError(_) => None,
        }
    }

    /// Whether it says only that an answer is wrong, and nothing of why.
    pub fn is_plain_wrong_answer(&self) -> bool {
        matches!(self, Reason::Wrong(mistake) if mistake.is_plain_wrong_answer())
    }

    /// Whether it says so well what to mend that a diagnosis could add nothing.
    pub fn names_its_bug(&self) -> bool {
        match self {
            Reason::Wrong(mistake) => mistake.names_its_bug(),
            Reason::MemoryError(MemoryFault::Leak | MemoryFault::LeakedBlocks(_)) => true,
            _ => false,
        }
    }

    /// Whether it is one of the slips, such as a prompt, that spoil output after output alike.
    pub(in crate::results) fn is_slip_in_output(&self) -> bool {
        match self {
            Reason::Wrong(Mistake::Output(mistake)) => mistake.is_slip(),
            Reason::Stored { names_bug, .. } => *names_bug,
            _ => false,
        }
    }

    /// The exit code, if all that is wrong is that it is not 0.
    pub fn needless_exit_code(&self) -> Option<i32> {
        match self {
            Reason::Wrong(Mistake::Output(OutputMistake::ExitCode { got, wanted: 0 })) => {
                Some(*got)
            }
            _ => None,
        }
    }

    /// Whether it is a grader's fault that [a student can provoke](GraderFault::can_be_provoked).
    pub fn is_provokable_fault(&self) -> bool {
        matches!(self, Reason::GraderError(fault) if fault.can_be_provoked())
    }

    /// Whether only spacing, letter case or invisible bytes were wrong.
    pub fn is_near_miss(&self) -> bool {
        match self {
            Reason::Wrong(Mistake::Output(mistake)) => mistake.is_near_miss(),
            Reason::Stored { near_miss, .. } => *near_miss,
            _ => false,
        }
    }
}

/// One line that says what is wrong. It is empty for a pass.
impl Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Reason::Passed => Ok(()),
            Reason::Wrong(mistake) => mistake.fmt(f),
            Reason::BuildFailed(failure) => failure.fmt(f),
            Reason::Crashed(crash) => crash.fmt(f),
            Reason::MemoryError(fault) => fault.fmt(f),
            Reason::OverLimit(overrun) => overrun.fmt(f),
            Reason::Work(fault) => fault.fmt(f),
            Reason::Skipped(skip) => skip.fmt(f),
            Reason::GraderError(fault) => fault.fmt(f),
            Reason::Stored { summary, .. } => f.write_str(summary),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Skip {
    /// Its test needs this other test, which has not passed.
    UntilPasses { test: String },
    /// This earlier check has lost their all-or-nothing test already.
    NotNeeded { failed: String },
}

impl Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Skip::UntilPasses { test } => write!(f, "skipped until {test} passes"),
            Skip::NotNeeded { failed } => write!(f, "not needed, since {failed} failed"),
        }
    }
}

/// A failure that is not the student's. It withholds the mark, and is never cached.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum GraderFault {
    /// The machine, a toolchain or fairmark itself failed, with this message.
    Machine(String),
    /// The same, while the student's program was running.
    DuringRun(String),
    Stopped(Stopped),
    /// A step failed, or was stopped, that compiles none of the student's files.
    CourseFile(Option<BuildStop>),
    /// The reference meets this very failure too.
    ReferenceFailsAlike(Box<Reason>),
    /// The reference fails the check too, in a way of its own.
    ReferenceFails,
    /// The answer is in Windows-1252, and the output is the same text in UTF-8.
    AnswerNotUtf8,
    /// The program could start at either file, and `other` does better in this check.
    TwoStarts {
        chosen: String,
        other: String,
    },
    /// The program could start at more files than are tried, and none that was tried proved right.
    UntriedStarts {
        chosen: String,
    },
    /// The spec's own build made nothing that has the sanitizers.
    NotSanitized,
    /// The spec's own build works without the sanitizers, and fails with them in these words.
    BuildsOnlyPlain {
        said: String,
    },
    /// The program ran to its end, and its meter never started.
    NotCounted,
    ProbeRefused {
        message: String,
    },
    NoSuchCounter {
        name: String,
    },
    /// A suite imports it, and it is no file of the reference's.
    NoSuchModule {
        name: String,
    },
    CheckerFailed(Box<Reason>),
    CheckerExited {
        code: i32,
    },
    CheckerUnclear {
        first_line: String,
    },
    ScoreOutOfRange {
        score: String,
    },
    NoLeakChecker,
    InputNamedAsProgram {
        name: String,
    },
    /// A run gave another number of verdicts than it has checks.
    Unsettled {
        checks: usize,
        verdicts: usize,
    },
    /// The check's case is not at hand, as in a handout. No report shows such a verdict.
    HiddenCase,
}

impl GraderFault {
    /// Whether a student's code can bring it about, and so send a bit about a hidden input by it.
    pub fn can_be_provoked(&self) -> bool {
        match self {
            Self::Machine(_)
            | Self::Stopped(_)
            | Self::CourseFile(_)
            | Self::ReferenceFailsAlike(_)
            | Self::ReferenceFails
            | Self::NotSanitized
            | Self::BuildsOnlyPlain { .. }
            | Self::InputNamedAsProgram { .. }
            | Self::HiddenCase => false,
            Self::DuringRun(_)
            | Self::AnswerNotUtf8
            | Self::NotCounted
            | Self::TwoStarts { .. }
            | Self::UntriedStarts { .. }
            | Self::ProbeRefused { .. }
            | Self::NoSuchCounter { .. }
            | Self::NoSuchModule { .. }
            | Self::CheckerFailed(_)
            | Self::CheckerExited { .. }
            | Self::CheckerUnclear { .. }
            | Self::ScoreOutOfRange { .. }
            | Self::NoLeakChecker
            | Self::Unsettled { .. } => true,
        }
    }
}

impl Display for GraderFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Machine(message) | Self::DuringRun(message) => f.write_str(message),
            Self::Stopped(stopped) => stopped.fmt(f),
            Self::CourseFile(Some(stop)) => stop.fmt(f),
            Self::CourseFile(None) => f.write_str(
                "a file of the course's does not compile, and it uses none of the student's",
            ),
            Self::ReferenceFailsAlike(reason) => write!(
                f,
                "the reference fails in the same way, so the spec is at fault: {reason}"
            ),
            Self::ReferenceFails => f.write_str(
                "the reference fails this check too, so the spec or this machine is at fault",
            ),
            Self::AnswerNotUtf8 => f.write_str(
                "the output is right, but the course's answer is saved in Windows-1252. \
                 Save that file as UTF-8",
            ),
            Self::TwoStarts { chosen, other } => write!(
                f,
                "the program could start at {chosen} or at {other}, and they do not get the same \
                 mark. Take one of them out, or name the start first in the spec's `sources`"
            ),
            Self::UntriedStarts { chosen } => write!(
                f,
                "the program was started at {chosen}, and could start at more files than are \
                 tried. Take the others out, or name the start first in the spec's `sources`"
            ),
            Self::NotSanitized => f.write_str(
                "this check needs a sanitized build, and the build made none. The spec's `build`, \
                 and any Makefile that it reads, must call the compiler by a name such as cc or \
                 g++-12, and not by a path such as /usr/bin/gcc",
            ),
            Self::BuildsOnlyPlain { said } => write!(
                f,
                "the program builds, but not with the sanitizers that this check needs. Take \
                 flags such as -static out of the spec's `build` or the Makefile, or take \
                 `sanitize` off the check. The build said: {said}"
            ),
            Self::NotCounted => f.write_str(
                "this check limits work, and the program's work was not counted. \
                 Take -E, -I and -S out of the spec's `flags` and `run`, and run `fairmark doctor`",
            ),
            Self::ProbeRefused { message } => {
                write!(f, "the course's probe refused a request: {message}")
            }
            Self::NoSuchCounter { name } => write!(f, "the course's probe has no counter `{name}`"),
            Self::NoSuchModule { name } => write!(
                f,
                "the tests import {name}, which is not installed. Add it to the spec's \
                 `dependencies`, or its file to the suite's `sources`"
            ),
            Self::CheckerFailed(reason) => write!(f, "the course's checker failed: {reason}"),
            Self::CheckerExited { code } => {
                write!(f, "the course's checker failed: it exited with code {code}")
            }
            Self::CheckerUnclear { first_line } => write!(
                f,
                "the course's checker began with `{first_line}`, \
                 and not with pass, fail or a share from 0 to 1"
            ),
            Self::ScoreOutOfRange { score } => write!(
                f,
                "the course's checker gave the score `{score}`, which is not from 0 to the \
                 check's `best_score`"
            ),
            Self::NoLeakChecker => f.write_str(
                "this check looks for leaks, and LeakSanitizer cannot run on this machine. \
                 Run `fairmark doctor`",
            ),
            Self::InputNamedAsProgram { name } => write!(
                f,
                "the check's file {name} has the name of the program. Rename one in the spec"
            ),
            Self::Unsettled { checks, verdicts } => write!(
                f,
                "a run had {checks} checks to settle, and gave {verdicts} verdicts"
            ),
            Self::HiddenCase => f.write_str("this check is hidden"),
        }
    }
}

impl From<Error> for GraderFault {
    fn from(error: Error) -> GraderFault {
        match error {
            Error::Stopped(stopped) => GraderFault::Stopped(stopped),
            Error::Usage(message) | Error::Grader(message) => GraderFault::Machine(message),
        }
    }
}

/// Lets `Verdict::of` take each sort of reason as it is.
macro_rules! reasons_from {
    ($($sort:ty => $wrap:expr),* $(,)?) => {
        $(impl From<$sort> for Reason {
            fn from(reason: $sort) -> Reason {
                $wrap(reason)
            }
        })*
    };
}

reasons_from! {
    Mistake => Reason::Wrong,
    OutputMistake => |mistake| Reason::Wrong(Mistake::Output(mistake)),
    CallFault => |fault| Reason::Wrong(Mistake::Call(fault)),
    DialogueFault => |fault| Reason::Wrong(Mistake::Dialogue(fault)),
    SourceMistake => |mistake| Reason::Wrong(Mistake::Source(mistake)),
    BuildFailure => Reason::BuildFailed,
    Crash => Reason::Crashed,
    MemoryFault => Reason::MemoryError,
    Overrun => Reason::OverLimit,
    WorkFault => Reason::Work,
    Skip => Reason::Skipped,
    GraderFault => Reason::GraderError,
}
