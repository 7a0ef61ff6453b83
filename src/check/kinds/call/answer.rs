//! What a case should come to.

use crate::language::calls::Value;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub outcome: Outcome,
    /// What the last call leaves in its arguments, each by its place.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<(usize, Value)>,
    /// `None` leaves the case free to print.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prints: Option<Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Gives(Value),
    /// With no name, any error.
    Raises(Option<String>),
    /// Any value, and no error.
    Anything,
}

/// What is taken from the reference for a case that has no arrow.
///
/// That is the value, unless the function returns nothing and is there for its effects.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Effects {
    /// The places of the arguments that it changes.
    pub arguments: Vec<usize>,
    pub prints: bool,
    /// The function never returns a value, so a hand-in's may return any.
    pub is_void: bool,
}

impl Effects {
    pub fn are_none(&self) -> bool {
        self.arguments.is_empty() && !self.prints && !self.is_void
    }

    /// Whether any hand-in that does not fail has them.
    pub fn show_nothing(&self) -> bool {
        self.arguments.is_empty() && !self.prints && self.is_void
    }
}
