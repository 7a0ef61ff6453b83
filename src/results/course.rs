//! The part of the results that is about the course and not the code: who, when, and what the policy makes of it.

use super::Points;
use crate::support::text;
use serde::{Deserialize, Serialize};

/// A student, or a group that an LMS names as one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Person {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Logins, e-mail addresses and student numbers. An LMS's own number has its prefix: `canvas:4101`, `moodle:3301`.
    #[serde(default)]
    pub ids: Vec<String>,
}

impl Person {
    pub fn new(name: Option<&str>, ids: impl IntoIterator<Item = String>) -> Person {
        let ids = ids
            .into_iter()
            .filter(|id| !id.is_empty())
            .map(text::escape)
            .collect();
        let name = name.map(|name| name.split_whitespace().collect::<Vec<_>>().join(" "));
        Person {
            name: name.filter(|name| !name.is_empty()).map(text::escape),
            ids,
        }
    }
}

/// What the download says of when a hand-in came.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Received {
    /// In RFC 3339; without an offset where the LMS gives none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    /// The LMS's own flag.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub late: Option<bool>,
}

/// What the course's policy makes of a raw score.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    /// `None` while the mark is withheld.
    pub final_score: Option<Points>,
    pub late_percent: Points,
    /// The sum of the manual adjustments.
    pub adjustment: Points,
    /// Why, a sentence for each penalty, extension and adjustment.
    pub reasons: Vec<String>,
}

/// One part of a class that was split among machines.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub index: u32,
    pub count: u32,
    /// A hash of the ids of the whole class.
    pub class: String,
}

/// The answer to a request for a release token.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Release {
    /// What happened, in a sentence.
    pub message: String,
    pub spent: bool,
    pub tokens_left: u32,
    /// When the next token comes back, if any is out.
    pub next_token: Option<String>,
    /// A row for each release test, if the request was granted.
    pub tests: Vec<ReleasedTest>,
    pub score: Option<Points>,
    pub max_score: Option<Points>,
}

/// A test that passes shows its points, and the first few that fail their names too. The rest show only that they fail.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReleasedTest {
    pub passed: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_score: Option<Points>,
}
