//! The part of the results that is about the course and not the code: when a hand-in came, what the
//! policy makes of it, and what a token revealed.

use super::points::Points;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Not;
use std::path::PathBuf;

/// What the download says of when a hand-in came.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Received {
    /// In RFC 3339; without an offset where the LMS gives none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    /// The LMS's own flag.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub late: Option<bool>,
    /// The earliest time of the commits that were passed over as late.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next_commit: Option<String>,
    /// The number of the server's receipt. With one, the hand-in's authors are known for certain.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub receipt: Option<u64>,
}

/// What the course's policy makes of a raw score.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    /// `None` while the mark is withheld.
    pub final_score: Option<Points>,
    pub late_percent: Points,
    /// How many of the term's late days it cost each of its authors.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub late_days: u32,
    /// The sum of the manual adjustments.
    pub adjustment: Points,
    /// Why, a sentence for each penalty, extension and adjustment.
    pub reasons: Vec<String>,
}

fn is_zero(days: &u32) -> bool {
    *days == 0
}

/// One part of a class that was split among machines.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub index: u32,
    pub count: u32,
    /// A hash of the ids of the whole class.
    pub class: String,
    /// The ids of the hand-ins whose files staff replaced.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub fixed: BTreeSet<String>,
    /// The id of a hand-in of the class, by each id that it may have had before.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub renamed: BTreeMap<String, String>,
}

/// Files that were graded alone, in the place of those that the class has for that student.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StandIn {
    pub path: PathBuf,
    /// The same, from the folder of the results.
    pub from_here: PathBuf,
    /// The hash of the files that were graded before, if any were.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replaced: Option<String>,
    /// A hash of the names that the spec took then, which decide the files that are hashed.
    pub takes: String,
    /// The class has not been graded yet, so it is not known which files these replace.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub is_before_class: bool,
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
    /// With any extra credit.
    pub score: Option<Points>,
    pub max_score: Option<Points>,
    /// How much of `score` that is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extra_credit: Option<Points>,
}

/// A test that passes shows its points. The first few that fail show their names too, and the rest
/// show only that they fail.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReleasedTest {
    pub passed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_score: Option<Points>,
    /// Set only beside `max_score`.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub extra: bool,
}
