//! What can be wrong with a template.

use crate::support::text;
use std::fmt::{self, Display};

pub const MAX_DEPTH: usize = 16;

#[derive(Debug, PartialEq, Eq)]
pub enum TemplateError {
    TooLarge,
    TooDeep,
    BadLoop,
    NotOneLine,
    Unclosed,
    EmptyHole,
    BadRange(String),
    UnknownName { name: String, known: Vec<String> },
}

impl Display for TemplateError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge => {
                f.write_str("this check comes to more than 1,000,000 steps or 64 MiB")
            }
            Self::TooDeep => write!(f, "loops are nested more than {MAX_DEPTH} deep"),
            Self::BadLoop => f.write_str("write a loop as `NAME in CHOICES`, such as `n in 2..5`"),
            Self::NotOneLine => f.write_str("a step is one line"),
            Self::Unclosed => {
                f.write_str("a `{` is not closed. Write `{{` for the character itself")
            }
            Self::EmptyHole => f.write_str("a hole has nothing to choose from"),
            Self::BadRange(range) => write!(f, "`{range}` is not a range of numbers"),
            Self::UnknownName { name, known } => write!(
                f,
                "`{name}` is neither a variable nor a sum: {}. Write `{{{{` for a brace",
                text::suggest(name, known)
            ),
        }
    }
}
