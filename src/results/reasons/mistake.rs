//! The ways in which a program that runs well gives a wrong answer.

use super::call::CallFault;
use super::dialogue::DialogueFault;
use super::graph::GraphFault;
use super::order::{Operators, OrderFault};
use super::output::OutputMistake;
use super::source::SourceMistake;
use super::suite::{OwnTestsFault, TestFault};
use crate::support::text::grouped;
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mistake {
    Output(OutputMistake),
    Call(CallFault),
    Dialogue(DialogueFault),
    /// The course's checker rejects the output, perhaps with words of its own.
    Rejected {
        message: Option<String>,
    },
    /// `operation` is the call without its arguments.
    Answer {
        call: String,
        operation: String,
        got: Reply,
        expected: Reply,
    },
    /// A wrong answer that is too large for one line, and is drawn in the details.
    DrawnAnswer {
        call: String,
        operation: String,
    },
    TooMuchWork {
        counter: String,
        count: u64,
        bound: u64,
    },
    /// A number below 0 was added to a counter.
    LoweredCounter {
        counter: String,
    },
    Order(OrderFault, Operators),
    /// `own_words` are the spec's for this fault.
    Graph {
        fault: GraphFault,
        own_words: Option<String>,
    },
    Source(SourceMistake),
    /// Of one test of a suite, by its name within its file.
    Test {
        test: String,
        fault: TestFault,
    },
    OwnTests(OwnTestsFault),
}

impl Mistake {
    pub(super) fn is_plain_wrong_answer(&self) -> bool {
        match self {
            Mistake::Output(mistake) => mistake.is_plain_wrong_answer(),
            Mistake::Call(fault) => {
                matches!(fault, CallFault::Gave { .. } | CallFault::Left { .. })
            }
            Mistake::Dialogue(fault) => !matches!(
                fault,
                DialogueFault::DidNotAsk { .. } | DialogueFault::StillAsks
            ),
            Mistake::Test { fault, .. } => matches!(
                fault,
                TestFault::Differs { .. }
                    | TestFault::Unequal { .. }
                    | TestFault::DiffersAtLength
                    | TestFault::Assertion { .. }
            ),
            Mistake::Rejected { .. } | Mistake::Answer { .. } | Mistake::DrawnAnswer { .. } => true,
            Mistake::TooMuchWork { .. }
            | Mistake::LoweredCounter { .. }
            | Mistake::Order(..)
            | Mistake::Graph { .. }
            | Mistake::Source(_)
            | Mistake::OwnTests(_) => false,
        }
    }

    pub(super) fn names_its_bug(&self) -> bool {
        match self {
            Mistake::Output(mistake) => mistake.names_its_bug(),
            Mistake::Dialogue(_) | Mistake::Order(..) | Mistake::Graph { .. } => false,
            _ => !self.is_plain_wrong_answer(),
        }
    }

    pub(super) fn cause(&self) -> Option<String> {
        match self {
            Mistake::Output(mistake) => mistake.cause(),
            Mistake::Call(fault) => fault.cause(),
            Mistake::Dialogue(fault) => fault.cause(),
            Mistake::Answer { operation, .. } | Mistake::DrawnAnswer { operation, .. } => {
                Some(format!("{operation} gives a wrong answer"))
            }
            Mistake::TooMuchWork { counter, .. } => Some(format!("too much work: `{counter}`")),
            Mistake::Order(fault, operators) => fault.cause(operators),
            Mistake::Graph { fault, .. } => fault.cause(),
            Mistake::Test { test, fault } => Some(fault.cause(test)),
            Mistake::Rejected { .. }
            | Mistake::LoweredCounter { .. }
            | Mistake::Source(_)
            | Mistake::OwnTests(_) => None,
        }
    }
}

impl Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Mistake::Output(mistake) => mistake.fmt(f),
            Mistake::Call(fault) => fault.fmt(f),
            Mistake::Dialogue(fault) => fault.fmt(f),
            Mistake::Rejected { message } => f.write_str(
                message
                    .as_deref()
                    .unwrap_or("the checker rejects the output"),
            ),
            Mistake::Answer {
                call,
                got,
                expected,
                ..
            } => write!(f, "{call} gives {got}, and should give {expected}"),
            Mistake::DrawnAnswer { call, .. } => write!(f, "{call} is not what it should be"),
            Mistake::TooMuchWork {
                counter,
                count,
                bound,
            } => write!(
                f,
                "too much work: `{counter}` was counted {} times, and {} is the most allowed",
                grouped(*count),
                grouped(*bound)
            ),
            Mistake::LoweredCounter { counter } => {
                write!(f, "the counter `{counter}` was lowered, and may only go up")
            }
            Mistake::Order(fault, operators) => f.write_str(&fault.summary(operators)),
            Mistake::Graph { fault, own_words } => match own_words {
                Some(words) => f.write_str(words),
                None => fault.fmt(f),
            },
            Mistake::Source(mistake) => mistake.fmt(f),
            Mistake::Test { fault, .. } => fault.fmt(f),
            Mistake::OwnTests(fault) => fault.fmt(f),
        }
    }
}

/// What a call gave, or should have given.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reply {
    Nothing,
    Value(String),
    /// It raised this error.
    Error(String),
}

impl Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Reply::Nothing => f.write_str("nothing"),
            Reply::Value(value) => write!(f, "`{value}`"),
            Reply::Error(error) => write!(f, "the error {error}"),
        }
    }
}
