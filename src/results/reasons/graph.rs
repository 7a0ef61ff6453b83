//! The ways in which a graph is wrong.

use crate::support::text::{count, grouped};
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum GraphFault {
    Empty,
    NotEmpty,
    WrongStart,
    Duplicate,
    NullSuccessor,
    TooLarge,
    PastEnd,
    EarlyEnd,
    ExtraSuccessor,
    MissingSuccessor,
    RepeatedSuccessor,
    UnsafeMove,
    MissingOpponentMove,
    MissingSafeMove,
    Cycle,
    Count {
        what: Counted,
        got: usize,
        wanted: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Counted {
    Nodes,
    Edges,
    /// Nodes with no successor.
    Ends,
}

impl Counted {
    /// In the order in which a frozen check stores their numbers.
    pub const ALL: [Counted; 3] = [Counted::Nodes, Counted::Edges, Counted::Ends];

    pub fn noun(self) -> &'static str {
        match self {
            Counted::Nodes => "node",
            Counted::Edges => "edge",
            Counted::Ends => "end",
        }
    }
}

impl GraphFault {
    pub(super) fn cause(self) -> Option<String> {
        let GraphFault::Count { what, .. } = self else {
            return None;
        };
        Some(format!(
            "the graph has the wrong number of {}s",
            what.noun()
        ))
    }
}

impl Display for GraphFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Self::Empty => "the graph is empty: its start is null",
            Self::NotEmpty => "the graph should be empty, with a null start",
            Self::WrongStart => "the graph starts at the wrong value",
            Self::Duplicate => "two nodes hold the same value",
            Self::NullSuccessor => "a successor is null",
            Self::TooLarge => "the graph is far too large, or has no end",
            Self::PastEnd => "the graph goes on where it should end",
            Self::EarlyEnd => "the graph ends where it should go on",
            Self::ExtraSuccessor => "a successor is wrong",
            Self::MissingSuccessor => "a successor is missing",
            Self::RepeatedSuccessor => "a successor is listed twice",
            Self::UnsafeMove => {
                "a move is kept after which the opponent can reach a forbidden state"
            }
            Self::MissingOpponentMove => "a move of the opponent is missing",
            Self::MissingSafeMove => "a safe move is missing",
            Self::Cycle => "the graph has a cycle",
            Self::Count { what, got, wanted } => {
                let (got, wanted) = (count(got, what.noun()), grouped(wanted as u64));
                return write!(f, "the graph has {got}; it should have {wanted}");
            }
        })
    }
}
