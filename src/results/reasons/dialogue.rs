//! The ways in which a program strays from a dialogue.

use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DialogueFault {
    /// It ended where it should have waited for input. `after` is the last line that was typed.
    DidNotAsk {
        after: Option<String>,
    },
    StillAsks,
    Lacks {
        wanted: String,
    },
    /// The spec's own words stand for its pattern.
    Unlike {
        shown: String,
    },
    /// The same, where they take several lines, and so follow as a block.
    UnlikeLines,
}

impl DialogueFault {
    pub(super) fn cause(&self) -> Option<String> {
        match self {
            Self::DidNotAsk { after: Some(_) } => {
                Some("the program ends, and should ask again".into())
            }
            Self::DidNotAsk { after: None }
            | Self::StillAsks
            | Self::Lacks { .. }
            | Self::Unlike { .. }
            | Self::UnlikeLines => None,
        }
    }
}

impl Display for DialogueFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::DidNotAsk { after: None } => {
                f.write_str("the program ended without asking for input")
            }
            Self::DidNotAsk { after: Some(line) } if line.is_empty() => {
                f.write_str("after an empty line the program ended, and should have asked again")
            }
            Self::DidNotAsk { after: Some(line) } => {
                write!(
                    f,
                    "after `{line}` the program ended, and should have asked again"
                )
            }
            Self::StillAsks => {
                f.write_str("the program still asks for input, and should have ended")
            }
            Self::Lacks { wanted } => write!(f, "the output should contain `{wanted}`"),
            Self::Unlike { shown } => write!(f, "the output should be like `{shown}`"),
            Self::UnlikeLines => f.write_str("the output is not as it should be"),
        }
    }
}
