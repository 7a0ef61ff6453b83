//! A verdict put into words, as reports show it and as results files keep it.

use super::points::Points;
use super::status::Status;
use super::work::WorkDone;
use serde::{Deserialize, Serialize, Serializer};
use std::fmt::{self, Display};

/// A line of one of the student's files.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Figure {
    pub label: String,
    pub rows: Vec<Vec<String>>,
    pub caption: String,
}

/// A part of an explanation. All text in it is already escaped.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
    pub fn plain_lines(&self) -> Vec<String> {
        match self {
            Block::Text { text } => vec![text.clone()],
            Block::Lines { title, lines } if title.is_empty() => lines.clone(),
            Block::Lines { title, lines } => {
                let mut titled = vec![format!("{title}:")];
                titled.extend(lines.iter().map(|line| format!("  {line}")));
                titled
            }
            Block::Figures { figures } => side_by_side(figures),
        }
    }
}

fn side_by_side(figures: &[Figure]) -> Vec<String> {
    const GAP: usize = 4;
    let tallest = figures.iter().map(|figure| figure.rows.len()).max();
    // A label stands above the rows, and a caption below.
    let mut lines = vec![String::new(); tallest.unwrap_or(0) + 2];

    for figure in figures {
        let mut column = vec![figure.label.clone()];
        column.extend(figure.rows.iter().map(|row| row.join(" ")));
        column.push(figure.caption.clone());
        column.resize(lines.len(), String::new());

        let widest = column.iter().map(|cell| cell.chars().count()).max();
        let width = widest.unwrap_or(0) + GAP;
        for (line, cell) in lines.iter_mut().zip(column) {
            *line += &format!("{cell:width$}");
        }
    }

    lines
        .iter()
        .map(|line| line.trim_end().to_owned())
        .filter(|line| !line.is_empty())
        .collect()
}

/// This is for showing. Whatever decides a mark reads a `Verdict`, never these words.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Explanation {
    pub status: Status,
    /// One line that says what is wrong.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub summary: String,
    /// One line that names the bug behind that, if it was found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diagnosis: Option<String>,
    /// The diagnosis or the summary without its particulars, to group a class's failures by.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    /// A hash of a wrong answer that has no cause in particular.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<String>,
    /// The length of its example, in bytes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<u64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub details: Vec<Block>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// Where the function that was called is defined.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub called: Option<Location>,
    /// The test of a suite in which it failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suite_test: Option<String>,
    /// The share, from 0 to 1, that a check earns although it did not pass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub partial: Option<Points>,
    /// In a check that limits work.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub work: Option<WorkDone>,
    /// Its cause is a bug, and not only the sign of one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub names_bug: bool,
    /// Only spacing, letter case or invisible bytes were wrong.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub near_miss: bool,
}

impl Explanation {
    /// A status and one line, with no particulars.
    pub fn brief(status: Status, summary: String) -> Explanation {
        Explanation {
            status,
            summary,
            diagnosis: None,
            cause: None,
            answer: None,
            size: None,
            details: Vec::new(),
            location: None,
            called: None,
            suite_test: None,
            partial: None,
            work: None,
            names_bug: false,
            near_miss: false,
        }
    }

    /// The heading under which like failures are listed together.
    pub fn group(&self) -> &str {
        self.cause.as_ref().unwrap_or(&self.summary)
    }

    /// What to read first: the diagnosis, or else the summary with the student's line.
    pub fn headline(&self) -> String {
        let first = self.diagnosis.as_ref().unwrap_or(&self.summary);
        let line = match &self.suite_test {
            Some(test) => format!("{test}: {first}"),
            None => first.clone(),
        };
        match &self.location {
            // A diagnosis has named its line already, and a failed build its file.
            Some(_) if self.diagnosis.is_some() => line,
            Some(place) if self.status == Status::BuildFailed => {
                format!("{line} (line {})", place.line)
            }
            Some(place) => format!("{line} ({place})"),
            None => line,
        }
    }

    /// The summary as a sentence, if a diagnosis has taken its place in the headline.
    pub fn symptom(&self) -> Option<String> {
        self.diagnosis.as_ref()?;
        Some(format!("What went wrong: {}.", self.summary))
    }

    /// All that stands under the headline, as plain text.
    pub fn detail_lines(&self) -> Vec<String> {
        let details = self.details.iter().flat_map(Block::plain_lines);
        self.symptom().into_iter().chain(details).collect()
    }

    /// All of it as plain text.
    pub fn feedback(&self) -> String {
        let mut lines = vec![match (&self.suite_test, &self.diagnosis) {
            (None, None) => self.summary.clone(),
            _ => self.headline(),
        }];
        lines.extend(self.detail_lines());
        lines.join("\n")
    }

    /// Failures are shown in the order of this: the smallest example first.
    pub fn rank(&self) -> u64 {
        match self.status {
            Status::BuildFailed | Status::GraderError => 0,
            Status::Skipped => u64::MAX,
            _ => self.size.unwrap_or_else(|| {
                let lines = self.detail_lines().into_iter();
                lines.map(|line| line.len() as u64).sum()
            }),
        }
    }

    /// Writes its fields, and [`Explanation::feedback`] beside them.
    pub(super) fn serialize_with_feedback<S: Serializer>(
        &self,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct WithFeedback<'a> {
            #[serde(flatten)]
            explanation: &'a Explanation,
            feedback: String,
        }
        let whole = WithFeedback {
            explanation: self,
            feedback: self.feedback(),
        };
        whole.serialize(serializer)
    }
}
