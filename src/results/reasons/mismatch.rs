//! What stands at the first difference between two texts, and how near they are as a whole.

use crate::support::text::grouped;
use serde::{Deserialize, Serialize};

/// Each character, word or number is named as a reader would name it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mismatch {
    TooLong {
        found: String,
    },
    TooShort {
        wanted: String,
    },
    NoLastLineEnd,
    /// `before` is what follows on its line.
    Missing {
        blank: Blank,
        before: Option<String>,
    },
    Extra {
        blank: Blank,
        before: Option<String>,
    },
    Number {
        found: String,
        wanted: String,
        slip: NumberSlip,
    },
    Other {
        found: String,
        wanted: String,
    },
}

/// A character that cannot be seen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Blank {
    Space,
    LineEnd,
    /// By its name.
    Other(String),
}

/// How a wrong number follows from the right one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NumberSlip {
    /// It is the same number, to another count of decimals than these.
    Decimals(usize),
    /// It is the same number, padded or spelt in another way.
    Spelling,
    FractionLost,
    /// It is what a 32-bit integer keeps of the right one.
    Overflow,
}

/// How near the whole of a wrong output is to the right one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Likeness {
    Unlike,
    /// Its numbers are all right, and the text around them is not.
    SameNumbers,
    SameButForCase,
    /// Only spacing or invisible bytes differ.
    LooksTheSame,
}

impl Likeness {
    pub fn is_near_miss(self) -> bool {
        matches!(self, Likeness::SameButForCase | Likeness::LooksTheSame)
    }
}

impl Blank {
    fn name(&self) -> &str {
        match self {
            Blank::Space => "a space",
            Blank::LineEnd => "a line end",
            Blank::Other(name) => name,
        }
    }
}

impl NumberSlip {
    pub(in crate::results) fn remark(self) -> String {
        match self {
            NumberSlip::Decimals(0) => "a number is right, but should have no decimals".into(),
            NumberSlip::Decimals(1) => "a number is right, but should have 1 decimal".into(),
            NumberSlip::Decimals(count) => {
                format!("a number is right, but should have {count} decimals")
            }
            NumberSlip::Spelling => "a number is right, but is not written as it should be".into(),
            NumberSlip::FractionLost => {
                "a number has lost its fraction, as in a division of integers".into()
            }
            NumberSlip::Overflow => "a number is too large for a 32-bit int, and overflows".into(),
        }
    }
}

pub(super) fn place(line: u64, column: u64) -> String {
    format!("line {}, column {}", grouped(line), grouped(column))
}

impl Mismatch {
    pub(super) fn may_be_stray_bytes(&self) -> bool {
        matches!(
            self,
            Mismatch::TooLong { .. }
                | Mismatch::Other { .. }
                | Mismatch::Extra {
                    blank: Blank::Other(_),
                    ..
                }
        )
    }

    /// `stream` is the name of what is compared.
    pub(super) fn in_words(&self, stream: &str) -> String {
        match self {
            Mismatch::TooLong { found } => format!("{found} where {stream} should end"),
            Mismatch::TooShort { wanted } => format!("it ends where {wanted} should follow"),
            Mismatch::NoLastLineEnd => "the last line needs a line end".into(),
            Mismatch::Missing { blank, .. } => format!("{} is missing", blank.name()),
            Mismatch::Extra { blank, .. } => format!("{} is extra", blank.name()),
            Mismatch::Number { found, wanted, .. } | Mismatch::Other { found, wanted } => {
                format!("{found} where {wanted} should be")
            }
        }
    }

    /// Where on its line a blank is missing or extra. It is empty for any other mismatch.
    pub(super) fn whereabouts(&self) -> String {
        match self {
            Mismatch::Missing { before, blank } | Mismatch::Extra { before, blank } => {
                match (before, blank) {
                    (Some(next), _) => format!(" before {next}"),
                    (None, Blank::LineEnd) => String::new(),
                    (None, _) => " at the end of the line".into(),
                }
            }
            _ => String::new(),
        }
    }
}
