//! A hand-in's code, as the staff's pages show it. All text in it is already escaped.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShownFile {
    pub name: String,
    /// `None` if it is too long to show, or is no text.
    pub lines: Option<Vec<PaintedLine>>,
}

pub type PaintedLine = Vec<(Paint, String)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Paint {
    Plain,
    Keyword,
    Type,
    Literal,
    Comment,
}

impl Paint {
    /// Its class in a page's style sheet.
    pub fn class(self) -> Option<&'static str> {
        match self {
            Paint::Plain => None,
            Paint::Keyword => Some("keyword"),
            Paint::Type => Some("type"),
            Paint::Literal => Some("literal"),
            Paint::Comment => Some("comment"),
        }
    }
}
