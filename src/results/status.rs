//! The one word that says how a check or a test ended.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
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
    WorkLimit,
    Skipped,
    GraderError,
    /// A manual test that staff have yet to mark.
    #[schemars(skip)]
    Pending,
    /// A test whose score staff gave by hand.
    #[schemars(skip)]
    Marked,
}

impl Status {
    /// What staff mark by hand neither passes nor fails.
    pub fn is_failure(self) -> bool {
        !matches!(self, Status::Passed | Status::Pending | Status::Marked)
    }
}

/// As in the results' JSON.
impl Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
