//! The ways in which a hand-in fails to build.

use crate::results::allowance::Allowance;
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BuildFailure {
    /// The student handed in nothing for this name or glob.
    Missing {
        pattern: String,
    },
    Stopped(BuildStop),
    DoesNotCompile {
        file: String,
    },
    /// The compiler names no line of the student's.
    DoesNotFitCourseFiles,
    Undefined {
        symbol: String,
    },
    DefinedTwice {
        symbol: String,
    },
    DoesNotLink,
    /// The spec's own `build` command failed.
    CommandFailed,
    /// An error ended the import of this file, which is the student's or a suite's.
    DoesNotLoad {
        file: String,
        message: String,
    },
    /// Code outside any function failed, before a call could be made.
    LoadingFailed {
        file: Option<String>,
        message: String,
    },
}

impl Display for BuildFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NO_LINK: &str = "the program does not link";
        match self {
            Self::Missing { pattern } if pattern.contains('*') => {
                write!(f, "no file matches {pattern}")
            }
            Self::Missing { pattern } => write!(f, "{pattern} is missing"),
            Self::Stopped(stop) => stop.fmt(f),
            Self::DoesNotCompile { file } => write!(f, "{file} does not compile"),
            Self::DoesNotFitCourseFiles => {
                f.write_str("the code does not compile together with the course's files")
            }
            Self::Undefined { symbol } => write!(f, "{NO_LINK}: {symbol} is not defined"),
            Self::DefinedTwice { symbol } => write!(f, "{NO_LINK}: {symbol} is defined twice"),
            Self::DoesNotLink => f.write_str(NO_LINK),
            Self::CommandFailed => f.write_str("the build failed"),
            Self::DoesNotLoad { file, message } => write!(f, "{file} cannot be loaded: {message}"),
            Self::LoadingFailed {
                file: Some(file),
                message,
            } => write!(f, "loading failed in {file}: {message}"),
            Self::LoadingFailed {
                file: None,
                message,
            } => write!(f, "loading failed: {message}"),
        }
    }
}

/// Why a build step did not end by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BuildStop {
    Over(Allowance),
    Signal(i32),
}

impl Display for BuildStop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the build was stopped: ")?;
        match self {
            BuildStop::Over(allowance) => write!(f, "it went over its limit of {allowance}"),
            BuildStop::Signal(signal) => write!(f, "the compiler was ended by signal {signal}"),
        }
    }
}
