//! The reason of a verdict, from which its status follows.

use super::build::{BuildFailure, BuildStop};
use super::ending::{Crash, MemoryFault, Overrun};
use super::mistake::Mistake;
use super::output::OutputMistake;
use super::source::SourceMistake;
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
    Skipped(Skip),
    GraderError(GraderFault),
    /// Read back from a results file, which keeps only the status and the words.
    Stored {
        status: Status,
        summary: String,
        cause: Option<String>,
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
            Reason::Stored { cause, .. } => cause.clone(),
            Reason::Passed
            | Reason::BuildFailed(_)
            | Reason::Skipped(_)
            | Reason::GraderError(_) => None,
        }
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
    Stopped(Stopped),
    /// A step failed, or was stopped, that compiles none of the student's files.
    CourseFile(Option<BuildStop>),
    /// The reference meets this very failure too.
    ReferenceFailsAlike(Box<Reason>),
    ProbeRefused {
        message: String,
    },
    NoSuchCounter {
        name: String,
    },
    CheckerFailed(Box<Reason>),
    CheckerExited {
        code: i32,
    },
    CheckerUnclear {
        first_line: String,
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

impl Display for GraderFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Machine(message) => f.write_str(message),
            Self::Stopped(stopped) => stopped.fmt(f),
            Self::CourseFile(Some(stop)) => stop.fmt(f),
            Self::CourseFile(None) => f.write_str(
                "a file of the course's does not compile, and it uses none of the student's",
            ),
            Self::ReferenceFailsAlike(reason) => write!(
                f,
                "the reference fails in the same way, so the spec is at fault: {reason}"
            ),
            Self::ProbeRefused { message } => {
                write!(f, "the course's probe refused a request: {message}")
            }
            Self::NoSuchCounter { name } => write!(f, "the course's probe has no counter `{name}`"),
            Self::CheckerFailed(reason) => write!(f, "the course's checker failed: {reason}"),
            Self::CheckerExited { code } => {
                write!(f, "the course's checker failed: it exited with code {code}")
            }
            Self::CheckerUnclear { first_line } => write!(
                f,
                "the course's checker began with `{first_line}`, \
                 and not with pass, fail or a share from 0 to 1"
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
    SourceMistake => |mistake| Reason::Wrong(Mistake::Source(mistake)),
    BuildFailure => Reason::BuildFailed,
    Crash => Reason::Crashed,
    MemoryFault => Reason::MemoryError,
    Overrun => Reason::OverLimit,
    Skip => Reason::Skipped,
    GraderFault => Reason::GraderError,
}
