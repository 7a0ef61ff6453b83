//! The ways in which a program's output, files or exit code are wrong.

use crate::support::text::{escape, grouped};
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};

/// A stream or a file that a program writes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Target {
    Stdout,
    Stderr,
    /// By its name in the program's folder, which is not yet escaped.
    File(String),
}

impl Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Target::Stdout => f.write_str("the output"),
            Target::Stderr => f.write_str("stderr"),
            Target::File(name) => f.write_str(&escape(name)),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum OutputMistake {
    ExitCode {
        got: i32,
        wanted: i32,
    },
    NotWritten(Target),
    Empty(Target),
    NoPatternMatch(Target),
    /// `line` and `column` are those of the first difference, from 1.
    Differs {
        target: Target,
        line: u64,
        column: u64,
        mismatch: Mismatch,
        likeness: Likeness,
    },
}

/// What stands at the first difference. Each character or word is named as a reader would name it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mismatch {
    TooLong { found: String },
    TooShort { wanted: String },
    Other { found: String, wanted: String },
}

/// How near the whole of a wrong output is to the right one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Likeness {
    Unlike,
    SameButForCase,
    /// Only spacing or invisible bytes differ.
    LooksTheSame,
}

impl Likeness {
    /// What to say of a near miss, and `None` for any other.
    fn remark(self) -> Option<&'static str> {
        match self {
            Likeness::Unlike => None,
            Likeness::SameButForCase => Some("only letter case, and perhaps spacing, differs"),
            Likeness::LooksTheSame => Some("only invisible characters differ"),
        }
    }
}

impl Mismatch {
    fn in_words(&self, target: &Target) -> String {
        match self {
            Mismatch::TooLong { found } => format!("{found} where {target} should end"),
            Mismatch::TooShort { wanted } => format!("nothing more where {wanted} should be"),
            Mismatch::Other { found, wanted } => format!("{found} where {wanted} should be"),
        }
    }
}

fn place(line: u64, column: u64) -> String {
    format!("line {}, column {}", grouped(line), grouped(column))
}

impl OutputMistake {
    pub(super) fn is_near_miss(&self) -> bool {
        matches!(self, Self::Differs { likeness, .. } if *likeness != Likeness::Unlike)
    }

    pub(super) fn cause(&self) -> Option<String> {
        match self {
            Self::ExitCode { .. } => Some("the exit code is wrong".into()),
            Self::NotWritten(_) | Self::Empty(_) | Self::NoPatternMatch(_) => None,
            Self::Differs {
                target,
                line,
                column,
                mismatch,
                likeness,
            } => Some(match likeness.remark() {
                Some(only) => format!("{only}: {}", mismatch.in_words(target)),
                None => format!("{target} is wrong at {}", place(*line, *column)),
            }),
        }
    }
}

impl Display for OutputMistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ExitCode { got, wanted } => {
                write!(f, "the exit code is {got}, and should be {wanted}")
            }
            Self::NotWritten(target) => write!(f, "the program did not write {target}"),
            Self::Empty(target) => write!(f, "{target} is empty"),
            Self::NoPatternMatch(target) => write!(f, "{target} does not match the pattern"),
            Self::Differs {
                target,
                line,
                column,
                mismatch,
                likeness,
            } => {
                let (place, which) = (place(*line, *column), mismatch.in_words(target));
                match likeness.remark() {
                    Some(only) => write!(f, "{only}: {place} has {which}"),
                    None => write!(f, "{target} is wrong at {place}: {which}"),
                }
            }
        }
    }
}
