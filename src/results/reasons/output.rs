//! The ways in which a program's output, files or exit code are wrong.

use super::mismatch::{Blank, Likeness, Mismatch, place};
use crate::support::text::escape;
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
    /// With the blank that is all that keeps it from matching, if there is one.
    NoPatternMatch(Target, Option<Stray>),
    /// The right answer is there, with this text before it or among its lines.
    Prompt {
        text: String,
    },
    /// `line` and `column` are those of the first difference, from 1.
    Differs {
        target: Target,
        line: u64,
        column: u64,
        mismatch: Mismatch,
        likeness: Likeness,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stray {
    NoLastLineEnd,
    LastLineEnd,
    TrailingSpace,
}

impl Display for Stray {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Stray::NoLastLineEnd => "the last line needs a line end",
            Stray::LastLineEnd => "a line end is extra at the end",
            Stray::TrailingSpace => "a space is extra at the end of a line",
        })
    }
}

const PROMPT: &str = "the answer is right, but the prompt must go";
const CASE: &str = "only letter case, and perhaps spacing, differs";
const INVISIBLE: &str = "only invisible characters differ";
const SAME_NUMBERS: &str = "the numbers are right, but the text around them is not";

impl OutputMistake {
    pub(super) fn is_near_miss(&self) -> bool {
        matches!(self, Self::Differs { likeness, .. } if likeness.is_near_miss())
    }

    pub(super) fn is_plain_wrong_answer(&self) -> bool {
        match self {
            Self::NoPatternMatch(_, stray) => stray.is_none(),
            Self::Differs {
                mismatch, likeness, ..
            } => *likeness == Likeness::Unlike && !matches!(mismatch, Mismatch::Number { .. }),
            _ => false,
        }
    }

    pub(super) fn names_its_bug(&self) -> bool {
        match self {
            // Bytes after the end of a string can look like more text, or like none.
            Self::Differs { mismatch, .. } if mismatch.may_be_stray_bytes() => false,
            _ => self.is_slip(),
        }
    }

    pub(super) fn is_slip(&self) -> bool {
        !matches!(self, Self::Empty(_) | Self::NotWritten(_)) && !self.is_plain_wrong_answer()
    }

    pub(super) fn cause(&self) -> Option<String> {
        match self {
            Self::ExitCode { .. } => Some("the exit code is wrong".into()),
            Self::NotWritten(_) | Self::Empty(_) => None,
            Self::NoPatternMatch(_, stray) => stray.map(|it| it.to_string()),
            Self::Prompt { .. } => Some(PROMPT.into()),
            Self::Differs {
                target,
                mismatch,
                likeness,
                ..
            } => Some(cause_of_difference(target, mismatch, *likeness)),
        }
    }
}

fn cause_of_difference(target: &Target, mismatch: &Mismatch, likeness: Likeness) -> String {
    let what = mismatch.in_words(&target.to_string());
    match (likeness, mismatch) {
        (Likeness::SameButForCase, _) => CASE.into(),
        (_, Mismatch::Number { slip, .. }) => slip.remark(),
        (Likeness::Unlike, _) => format!("{target} is wrong"),
        (Likeness::SameNumbers, _) => SAME_NUMBERS.into(),
        (Likeness::LooksTheSame, Mismatch::Extra { before: None, .. }) => {
            what + &mismatch.whereabouts()
        }
        (Likeness::LooksTheSame, _) => what,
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
            Self::NoPatternMatch(target, None) => write!(f, "{target} does not match the pattern"),
            Self::NoPatternMatch(target, Some(stray)) => {
                write!(f, "{target} does not match the pattern: {stray}")
            }
            Self::Prompt { text } => write!(f, "{PROMPT}: `{text}`"),
            Self::Differs {
                target,
                line,
                column,
                mismatch,
                likeness,
            } => f.write_str(&difference(
                target,
                &place(*line, *column),
                mismatch,
                *likeness,
            )),
        }
    }
}

fn difference(target: &Target, place: &str, mismatch: &Mismatch, likeness: Likeness) -> String {
    let what = mismatch.in_words(&target.to_string()) + &mismatch.whereabouts();
    let place = match target {
        Target::Stdout => place.to_owned(),
        Target::Stderr | Target::File(_) if likeness == Likeness::Unlike => place.to_owned(),
        Target::Stderr | Target::File(_) => format!("{place} of {target}"),
    };

    match (likeness, mismatch) {
        (Likeness::Unlike, Mismatch::Number { slip, .. }) => {
            format!("{target} is wrong at {place}: {what}; {}", slip.remark())
        }
        (Likeness::Unlike, _) => format!("{target} is wrong at {place}: {what}"),
        (Likeness::SameNumbers, _) => format!("{SAME_NUMBERS}: at {place}, {what}"),
        (Likeness::SameButForCase, _) => format!("{CASE}: at {place}, {what}"),
        (Likeness::LooksTheSame, Mismatch::NoLastLineEnd) if *target == Target::Stdout => what,
        (Likeness::LooksTheSame, Mismatch::NoLastLineEnd) => format!("in {target}, {what}"),
        (
            Likeness::LooksTheSame,
            Mismatch::Missing { blank, .. } | Mismatch::Extra { blank, .. },
        ) if !matches!(blank, Blank::Other(_)) => format!("{what}, at {place}"),
        (Likeness::LooksTheSame, _) => format!("{INVISIBLE}: at {place}, {what}"),
    }
}
