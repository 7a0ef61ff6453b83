//! The `[release]` table: the terms on which a student may learn how the release tests went.

use crate::support::units::Time;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Tokens {
    /// How many tokens each student has.
    pub tokens: u32,
    /// How long after its use a token comes back.
    pub period: Time,
    /// Whether every public check must pass first.
    pub needs_public: bool,
    /// How many failing tests are named.
    pub named: u32,
}

impl Default for Tokens {
    fn default() -> Tokens {
        Tokens {
            tokens: 3,
            period: Time::secs(24 * 3600),
            needs_public: true,
            named: 2,
        }
    }
}
