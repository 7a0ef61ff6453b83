//! How one check ended, and its explanation. The explanation stays data until a report draws it.

use super::Points;
use crate::support::error::Error;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Passed,
    Wrong,
    BuildFailed,
    Crashed,
    MemoryError,
    CpuLimit,
    WallLimit,
    MemoryLimit,
    OutputLimit,
    ProcessLimit,
    DiskLimit,
    Skipped,
    GraderError,
}

impl Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A line of one of the student's files.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    pub file: String,
    pub line: u32,
}

impl Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// One value of an explanation, drawn as rows of cells when the spec says how.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Figure {
    pub label: String,
    pub rows: Vec<Vec<String>>,
    pub caption: String,
}

/// A part of an explanation. All text in it is already escaped.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Block {
    Text {
        text: String,
    },
    /// Lines to show as they are, under a title if it is not empty.
    Lines {
        title: String,
        lines: Vec<String>,
    },
    /// Values side by side.
    Figures {
        figures: Vec<Figure>,
    },
}

impl Block {
    fn plain(&self) -> Vec<String> {
        match self {
            Block::Text { text } => vec![text.clone()],
            Block::Lines { title, lines } if title.is_empty() => lines.clone(),
            Block::Lines { title, lines } => [format!("{title}:")]
                .into_iter()
                .chain(lines.iter().map(|line| format!("  {line}")))
                .collect(),
            Block::Figures { figures } => side_by_side(figures),
        }
    }
}

fn side_by_side(figures: &[Figure]) -> Vec<String> {
    let height = figures
        .iter()
        .map(|figure| figure.rows.len())
        .max()
        .unwrap_or(0);
    let mut lines = vec![String::new(); height + 2];
    for figure in figures {
        let mut column = vec![figure.label.clone()];
        column.extend(figure.rows.iter().map(|row| row.join(" ")));
        column.push(figure.caption.clone());
        column.resize(lines.len(), String::new());
        let width = column
            .iter()
            .map(|cell| cell.chars().count())
            .max()
            .unwrap_or(0)
            + 4;
        lines
            .iter_mut()
            .zip(column)
            .for_each(|(line, cell)| *line += &format!("{cell:width$}"));
    }
    lines
        .iter()
        .map(|line| line.trim_end().to_owned())
        .filter(|line| !line.is_empty())
        .collect()
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    pub status: Status,
    /// One line that says what is wrong.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub summary: String,
    /// The summary without its particulars, where it has any, so that a class's failures can be grouped.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub details: Vec<Block>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// The share, from 0 to 1, that a check earns although it did not pass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub partial: Option<Points>,
    /// Only spacing, letter case or invisible bytes were wrong.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub near_miss: bool,
}

/// A value, or the verdict that stands in its way.
pub type Judged<T> = Result<T, Box<Verdict>>;

/// A fault of the grader is a verdict too: one that withholds the mark.
impl From<Error> for Box<Verdict> {
    fn from(error: Error) -> Box<Verdict> {
        Box::new(Verdict::new(Status::GraderError, error.to_string()))
    }
}

impl Verdict {
    pub fn new(status: Status, summary: impl Into<String>) -> Verdict {
        let summary = summary.into();
        Verdict {
            status,
            summary,
            cause: None,
            details: Vec::new(),
            location: None,
            partial: None,
            near_miss: false,
        }
    }

    pub fn passed() -> Verdict {
        Verdict::new(Status::Passed, "")
    }

    pub fn wrong(summary: impl Into<String>) -> Verdict {
        Verdict::new(Status::Wrong, summary)
    }

    pub fn cause(self, cause: impl Into<String>) -> Verdict {
        Verdict {
            cause: Some(cause.into()),
            ..self
        }
    }

    pub fn at(self, location: Option<Location>) -> Verdict {
        Verdict { location, ..self }
    }

    pub fn with(mut self, block: Block) -> Verdict {
        self.details.push(block);
        self
    }

    pub fn text(self, text: impl Into<String>) -> Verdict {
        self.with(Block::Text { text: text.into() })
    }

    /// Adds the lines, if there are any.
    pub fn lines(self, title: impl Into<String>, lines: Vec<String>) -> Verdict {
        if lines.is_empty() {
            self
        } else {
            self.with(Block::Lines {
                title: title.into(),
                lines,
            })
        }
    }

    /// Adds the figures, if there are any.
    pub fn figures(self, figures: Vec<Figure>) -> Verdict {
        if figures.is_empty() {
            self
        } else {
            self.with(Block::Figures { figures })
        }
    }

    /// Ends the judging with this verdict.
    pub fn fail<T>(self) -> Judged<T> {
        Err(Box::new(self))
    }

    /// What like failures have in common.
    pub fn group(&self) -> &str {
        self.cause.as_ref().unwrap_or(&self.summary)
    }

    pub fn is_pass(&self) -> bool {
        self.status == Status::Passed
    }

    /// The share of the check that was earned, from 0 to 1.
    pub fn credit(&self) -> Points {
        if self.is_pass() {
            Points::ONE
        } else {
            self.partial.unwrap_or_default()
        }
    }

    /// The details as plain text.
    pub fn detail_lines(&self) -> Vec<String> {
        self.details.iter().flat_map(Block::plain).collect()
    }

    /// The whole explanation as plain text.
    pub fn feedback(&self) -> String {
        [self.summary.clone()]
            .into_iter()
            .chain(self.detail_lines())
            .collect::<Vec<_>>()
            .join("\n")
    }
}
