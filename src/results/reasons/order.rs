//! The ways in which equality or an order breaks its laws.

use serde::{Deserialize, Serialize};

/// What the student's language calls `==` and `<`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Operators {
    pub equal: String,
    pub less: String,
}

/// `ignored` is the one thing in which the two values differ, such as "a cell", if that is known.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum OrderFault {
    SameButUnequal,
    DifferentButEqual {
        ignored: Option<String>,
    },
    LessThanItself,
    LessBothWays,
    LessNeitherWay {
        ignored: Option<String>,
    },
    NotTransitive,
    /// Two values compare in one way at one time, and in another later.
    Inconstant,
    /// Sorting the values lost some of them.
    DamagesMemory,
    SharesAKey,
    LostAsAKey,
}

impl OrderFault {
    pub(super) fn summary(&self, operators: &Operators) -> String {
        let fault = self.fault(operators);
        match self.evidence() {
            Some(evidence) => format!("{fault}: {evidence}"),
            None => fault,
        }
    }

    pub(super) fn cause(&self, operators: &Operators) -> Option<String> {
        self.evidence().map(|_| self.fault(operators))
    }

    fn fault(&self, Operators { equal, less }: &Operators) -> String {
        match self {
            Self::SameButUnequal => format!("{equal} is false for equal values"),
            Self::DifferentButEqual { ignored } => match ignored {
                Some(what) => format!("{equal} ignores {what}"),
                None => format!("{equal} is true for different values"),
            },
            Self::LessThanItself => format!("{less} is true for equal values"),
            Self::LessBothWays => format!("{less} is true both ways"),
            Self::LessNeitherWay { ignored } => match ignored {
                Some(what) => format!("{less} ignores {what}"),
                None => format!("{less} cannot tell two values apart"),
            },
            Self::NotTransitive => format!("{less} is not transitive"),
            Self::Inconstant => {
                format!("{less} does not always give the same answer for the same two values")
            }
            Self::DamagesMemory => "comparing values damages the program's memory".into(),
            Self::SharesAKey => "a map takes two values for one key".into(),
            Self::LostAsAKey => "a map loses a key".into(),
        }
    }

    /// What was seen of the values a, b and c that the details draw.
    fn evidence(&self) -> Option<&'static str> {
        Some(match self {
            Self::SameButUnequal => "a and b are the same, but not a == b",
            Self::DifferentButEqual { .. } => "a and b differ, but a == b",
            Self::LessThanItself => "a and b are the same, but a < b",
            Self::LessBothWays => "a < b, and also b < a",
            Self::LessNeitherWay { .. } => "a and b differ, but neither a < b nor b < a",
            Self::NotTransitive => "a < b and b < c, but not a < c",
            Self::SharesAKey => "a and b differ, but looking up b finds a",
            Self::LostAsAKey => "a and b are the same, but a map that was given a does not find b",
            Self::Inconstant | Self::DamagesMemory => return None,
        })
    }
}
