//! How one check ended: a typed reason, and the evidence for it.

use super::explanation::{Block, Explanation, Figure, Location};
use super::points::Points;
use super::reasons::{GraderFault, Reason};
use super::status::Status;
use super::work::WorkDone;
use crate::support::error::Error;
use serde::{Deserialize, Serialize};

/// The cache keeps it as it is. Results files keep its [`Explanation`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    pub reason: Reason,
    /// The evidence: inputs, outputs and the tools' own messages.
    pub details: Vec<Block>,
    pub location: Option<Location>,
    /// The test of a suite in which it failed.
    pub suite_test: Option<String>,
    /// The share, from 0 to 1, that a check earns although it did not pass.
    pub partial: Option<Points>,
    /// In a check that limits work.
    pub work: Option<WorkDone>,
    /// The machine may be its cause, so that the same run could end otherwise later. It is set
    /// where a tool's text is captured, and keeps the verdict out of the cache.
    pub may_not_repeat: bool,
}

/// A value, or the verdict that stands in its way.
pub type Judged<T> = Result<T, Box<Verdict>>;

/// A fault of the grader is a verdict too: one that withholds the mark.
impl From<Error> for Box<Verdict> {
    fn from(error: Error) -> Box<Verdict> {
        Box::new(Verdict::of(GraderFault::from(error)))
    }
}

impl Verdict {
    pub fn of(reason: impl Into<Reason>) -> Verdict {
        Verdict {
            reason: reason.into(),
            details: Vec::new(),
            location: None,
            suite_test: None,
            partial: None,
            work: None,
            may_not_repeat: false,
        }
    }

    pub fn passed() -> Verdict {
        Verdict::of(Reason::Passed)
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
            return self;
        }
        let title = title.into();
        self.with(Block::Lines { title, lines })
    }

    /// Adds the figures, if there are any.
    pub fn figures(self, figures: Vec<Figure>) -> Verdict {
        if figures.is_empty() {
            return self;
        }
        self.with(Block::Figures { figures })
    }

    /// Ends the judging with this verdict.
    pub fn fail<T>(self) -> Judged<T> {
        Err(Box::new(self))
    }

    pub fn status(&self) -> Status {
        self.reason.status()
    }

    pub fn is_pass(&self) -> bool {
        self.status() == Status::Passed
    }

    /// The share of the check that was earned, from 0 to 1.
    pub fn credit(&self) -> Points {
        if self.is_pass() {
            Points::ONE
        } else {
            self.partial.unwrap_or_default()
        }
    }

    pub fn explain(&self) -> Explanation {
        Explanation {
            status: self.status(),
            summary: self.reason.to_string(),
            cause: self.reason.cause(),
            details: self.details.clone(),
            location: self.location.clone(),
            suite_test: self.suite_test.clone(),
            partial: self.partial,
            work: self.work,
            near_miss: self.reason.is_near_miss(),
        }
    }
}

/// A verdict that was read back from a results file. It is explained just as it was.
impl From<Explanation> for Verdict {
    fn from(stored: Explanation) -> Verdict {
        Verdict {
            reason: Reason::Stored {
                status: stored.status,
                summary: stored.summary,
                cause: stored.cause,
                near_miss: stored.near_miss,
            },
            details: stored.details,
            location: stored.location,
            suite_test: stored.suite_test,
            partial: stored.partial,
            work: stored.work,
            may_not_repeat: false,
        }
    }
}
