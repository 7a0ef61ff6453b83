//! What a test is worth, and who may see it.

use super::hand_mark::RubricItem;
use super::points::Points;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::ops::Not;

/// Who may see a test or a check.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Visibility {
    /// Students run it themselves.
    #[default]
    Public,
    /// Students learn its outcome, in part, for a token.
    Release,
    /// Only staff see it.
    Secret,
}

/// How the checks of a test make its score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Credit {
    /// The test earns what its worst check earns.
    #[default]
    AllOrNothing,
    /// Each check is worth an equal share.
    Proportional,
}

/// What a test is worth, and on which terms.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terms {
    pub name: String,
    pub max_score: Points,
    pub visibility: Visibility,
    pub extra: bool,
    pub credit: Credit,
    /// Earlier tests that must pass for this one to count.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<String>,
    /// Staff mark it by hand. It has no checks.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub manual: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rubric: Vec<RubricItem>,
}

impl Terms {
    /// The maximum of some tests, which leaves extra credit out.
    pub fn total<'a>(tests: impl Iterator<Item = &'a Terms>) -> Points {
        tests
            .filter(|terms| !terms.extra)
            .map(|terms| terms.max_score)
            .sum()
    }
}

/// Whether `name` is this check's, or that of the test or the table that the check is in.
pub fn covers(name: &str, check: &str) -> bool {
    let rest = check.strip_prefix(name);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
