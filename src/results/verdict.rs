//! How one check ended: a typed reason, and the evidence for it.

use super::diagnosis::Diagnosis;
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
    /// Where the function that was called is defined.
    pub called: Option<Location>,
    pub diagnosis: Option<Diagnosis>,
    /// A hash of the program's answer, where the reason holds only a part of it or it was right.
    pub answer: Option<String>,
    /// The length of its example, in bytes. A report shows the smallest first.
    pub size: Option<u64>,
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
            called: None,
            diagnosis: None,
            answer: None,
            size: None,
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

    pub fn of_size(self, bytes: usize) -> Verdict {
        let size = Some(bytes as u64);
        Verdict { size, ..self }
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
        let (cause, answer) = match &self.diagnosis {
            Some(diagnosis) => (Some(diagnosis.bug.cause()), None),
            None => (self.reason.cause(), self.unexplained_answer()),
        };
        let diagnosed_place = self.diagnosis.as_ref().and_then(|it| it.place.as_ref());
        Explanation {
            status: self.status(),
            summary: self.reason.to_string(),
            diagnosis: self.diagnosis_in_words(),
            cause,
            answer,
            size: self.size,
            details: self.details.clone(),
            location: diagnosed_place.or(self.location.as_ref()).cloned(),
            called: self.called.clone(),
            suite_test: self.suite_test.clone(),
            partial: self.partial,
            work: self.work,
            names_bug: self.diagnosis.is_some() || self.reason.is_slip_in_output(),
            near_miss: self.reason.is_near_miss(),
        }
    }

    fn diagnosis_in_words(&self) -> Option<String> {
        match &self.reason {
            Reason::Stored { diagnosis, .. } => diagnosis.clone(),
            _ => self.diagnosis.as_ref().map(Diagnosis::to_string),
        }
    }

    /// The hash of an answer of which nothing more can be said than that it is wrong.
    fn unexplained_answer(&self) -> Option<String> {
        match &self.reason {
            Reason::Stored { .. } => self.answer.clone(),
            reason if reason.is_plain_wrong_answer() => {
                let json = serde_json::to_vec(&(reason, &self.answer)).ok()?;
                Some(blake3::hash(&json).to_hex()[..12].to_owned())
            }
            _ => None,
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
                diagnosis: stored.diagnosis,
                cause: stored.cause,
                names_bug: stored.names_bug,
                near_miss: stored.near_miss,
            },
            details: stored.details,
            location: stored.location,
            called: stored.called,
            diagnosis: None,
            answer: stored.answer,
            size: stored.size,
            suite_test: stored.suite_test,
            partial: stored.partial,
            work: stored.work,
            may_not_repeat: false,
        }
    }
}
