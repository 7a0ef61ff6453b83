//! One step of a sequence, and a probe's answer to it.

use crate::check::run::unescape;
use crate::results::Reply;
use crate::support::text;
use serde::{Deserialize, Serialize};

/// A step is stored as a pair, since a check may have a million.
type Stored = (String, Option<String>);

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct Step {
    pub request: String,
    /// The answer that it must get, if any is known.
    pub answer: Option<String>,
}

impl Step {
    /// A line of a spec: `REQUEST`, or `REQUEST -> ANSWER`.
    pub fn parse(line: &str) -> Step {
        let (request, answer) = match line.split_once(" ->") {
            Some((request, answer)) => (request, Some(answer.trim_start().to_owned())),
            None => (line, None),
        };
        let request = request.to_owned();
        Step { request, answer }
    }
}

impl From<Stored> for Step {
    fn from((request, answer): Stored) -> Step {
        Step { request, answer }
    }
}

impl From<Step> for Stored {
    fn from(step: Step) -> Stored {
        (step.request, step.answer)
    }
}

pub fn requests_of(steps: &[Step]) -> Vec<String> {
    steps.iter().map(|step| step.request.clone()).collect()
}

/// An answer as text. Bytes that are not UTF-8 are spelt out, so that no two different answers
/// become one.
pub fn answer_text(sent: &[u8]) -> String {
    String::from_utf8(unescape(sent)).unwrap_or_else(|error| text::escape(error.as_bytes()))
}

/// By the protocol of probes, the answer `raises NAME` stands for an error.
pub fn reply_of(answer: &str) -> Reply {
    match answer.strip_prefix("raises ") {
        Some(error) => Reply::Error(text::clip(error, 60)),
        None if answer.is_empty() => Reply::Nothing,
        None => Reply::Value(text::clip(answer, 80)),
    }
}
