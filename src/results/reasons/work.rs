//! The ways in which a run fails a limit on its work.

use crate::results::work::WorkDone;
use crate::support::text::grouped;
use crate::support::units::Factor;
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum WorkFault {
    TooMuch(WorkDone),
    /// It may do only `allowed` times the work that it did at the small input.
    GrowsTooFast {
        done: WorkDone,
        allowed: Factor,
    },
    /// The code holds this word, by which it would escape the count.
    WouldEscape {
        word: String,
    },
    /// The running program tried to turn the count off.
    TurnedOff,
    /// It started a process, and its meter can follow only one.
    OtherProcess,
}

impl WorkFault {
    pub(super) fn cause(&self) -> Option<String> {
        match self {
            Self::TooMuch(_) => Some("the program does too much work".into()),
            Self::GrowsTooFast { .. } => Some("the work grows too fast with the input".into()),
            Self::WouldEscape { .. } | Self::TurnedOff | Self::OtherProcess => None,
        }
    }
}

impl Display for WorkFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooMuch(done) => write!(
                f,
                "the program did {} the work that it may: {}, and the limit is {}",
                done.times(done.limit),
                done.in_steps(),
                grouped(done.limit)
            ),
            Self::GrowsTooFast { done, allowed } => {
                let small = done.small.unwrap_or_default();
                write!(
                    f,
                    "the work grew {} with the input, and may grow {allowed} times: \
                     from {} to {}",
                    done.times(small),
                    grouped(small),
                    done.in_steps()
                )
            }
            Self::WouldEscape { word } => {
                write!(
                    f,
                    "`{word}` may not be used: it turns the count of work off"
                )
            }
            Self::TurnedOff => f.write_str("the program turned the count of its work off"),
            Self::OtherProcess => {
                f.write_str("the program started another process, whose work cannot be counted")
            }
        }
    }
}
