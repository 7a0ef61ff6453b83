//! The ways in which a hand-in's function fails a call.

use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};

/// `call` is code in the student's language, and `function` is the name in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CallFault {
    Missing {
        name: String,
        similar: Option<String>,
    },
    /// It is a method, and is called without an object.
    NeedsObject {
        name: String,
        owner: String,
    },
    Unfit {
        name: String,
    },
    Private {
        name: String,
    },
    /// `wanted` follows "should", as in "give 3".
    Gave {
        function: String,
        call: String,
        got: String,
        wanted: String,
    },
    PrintedInstead {
        function: String,
        call: String,
    },
    /// A variable or an argument has a wrong value afterwards.
    Left {
        function: String,
        what: String,
        got: String,
        expected: String,
    },
}

const PRINTED: &str = "It printed the answer, but should return it";

impl CallFault {
    pub(super) fn cause(&self) -> Option<String> {
        match self {
            Self::Missing { name, .. } => Some(format!("`{name}` is missing")),
            Self::NeedsObject { .. } | Self::Unfit { .. } | Self::Private { .. } => None,
            Self::Gave { function, .. } => Some(format!("`{function}` gives a wrong answer")),
            Self::PrintedInstead { function, .. } => Some(format!("`{function}`: {PRINTED}")),
            Self::Left { function, .. } => Some(format!("`{function}` leaves a wrong value")),
        }
    }
}

impl Display for CallFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing {
                name,
                similar: None,
            } => write!(f, "`{name}` is missing"),
            Self::Missing {
                name,
                similar: Some(similar),
            } => {
                write!(
                    f,
                    "`{name}` is missing: did you mean to give `{similar}` that name?"
                )
            }
            Self::NeedsObject { name, owner } => write!(
                f,
                "`{name}` is a method of {owner}, and should be one that needs no object"
            ),
            Self::Unfit { name } => {
                write!(f, "`{name}` does not take the arguments that it is given")
            }
            Self::Private { name } => write!(f, "`{name}` is not public, so it cannot be called"),
            Self::Gave {
                call, got, wanted, ..
            } => write!(f, "{call} gives {got}, and should {wanted}"),
            Self::PrintedInstead { call, .. } => write!(f, "{call}: {PRINTED}"),
            Self::Left {
                what,
                got,
                expected,
                ..
            } => write!(f, "{what} is {got}, and should be {expected}"),
        }
    }
}
