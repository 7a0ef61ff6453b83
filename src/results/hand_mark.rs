//! What staff gave by hand: the mark of a manual test, an override of another, or a comment on a
//! line.

use super::points::Points;
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};
use std::ops::Not;

/// The marking sheet's own headings, which no manual test can have as its name.
pub const SHEET_HEADINGS: [&str; 10] = [
    "id",
    "name",
    "comment",
    "line comments",
    "out of",
    "override",
    "override points",
    "override reason",
    "files changed",
    "version",
];

/// A line of a rubric with its points: the most that it earns, or what a student was given.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RubricItem {
    pub name: String,
    pub points: Points,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HandMark {
    pub score: Points,
    /// The worth of the rubric's items that are not marked yet.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pending: Option<Points>,
    /// Those that are marked.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<RubricItem>,
    /// Why an automatic test was overridden.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// It was given for other files than those that are graded now.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub files_changed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LineComment {
    pub file: String,
    pub line: u32,
    pub text: String,
    /// It was written for other files than those that are graded now.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub files_changed: bool,
}

/// `FILE:LINE: TEXT`, with each further line of the text indented.
impl Display for LineComment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.text.replace('\n', "\n  ");
        write!(f, "{}:{}: {text}", self.file, self.line)
    }
}
