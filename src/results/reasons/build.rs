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
        error: Option<CompileError>,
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

/// The compiler's first error.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CompileError {
    /// `is_before` if the compiler has noticed it only at the start of the next line.
    MissingSemicolon {
        is_before: bool,
    },
    DeclarationInLoop,
    LateDeclaration,
    LineComment,
    /// In the compiler's words. `gist` is the same without the student's names.
    Other {
        message: String,
        gist: String,
    },
}

const NO_SEMICOLON: &str = "a `;` is missing";

impl Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::MissingSemicolon { is_before: false } => NO_SEMICOLON,
            Self::MissingSemicolon { is_before: true } => "a `;` is missing just before this line",
            Self::DeclarationInLoop => {
                "this course's C cannot declare a variable in a `for`, so declare it at the top"
            }
            Self::LateDeclaration => {
                "in this course's C, declarations must come before a block's first statement"
            }
            Self::LineComment => "this course's C has no `//` comments, so write /* and */",
            Self::Other { message, .. } => message,
        })
    }
}

impl BuildFailure {
    pub(super) fn cause(&self) -> Option<String> {
        let Self::DoesNotCompile {
            error: Some(error), ..
        } = self
        else {
            return None;
        };
        Some(match error {
            CompileError::Other { gist, .. } => format!("it does not compile: {gist}"),
            CompileError::MissingSemicolon { .. } => format!("it does not compile: {NO_SEMICOLON}"),
            _ => format!("it does not compile: {error}"),
        })
    }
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
            Self::DoesNotCompile { file, error: None } => write!(f, "{file} does not compile"),
            Self::DoesNotCompile {
                file,
                error: Some(error),
            } => write!(f, "{file} does not compile: {error}"),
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
