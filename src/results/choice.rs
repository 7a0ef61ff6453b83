//! What was chosen when a hand-in's files could be made into a program in more than one way.

use crate::support::text::list;
use std::fmt::{self, Display};

#[derive(Clone, Debug, PartialEq)]
pub enum Choice {
    /// The program does not use these files, and they would have broken its build.
    LeftOut { files: Vec<String> },
}

impl Choice {
    /// Whether another choice might have given another mark.
    pub fn is_guess(&self) -> bool {
        match self {
            Choice::LeftOut { .. } => false,
        }
    }
}

impl Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Choice::LeftOut { files } => {
                write!(
                    f,
                    "left out {}, which the program does not use",
                    list(files)
                )
            }
        }
    }
}
