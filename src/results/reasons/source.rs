//! The ways in which a hand-in breaks a rule on its source.

use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};

/// `owner` is the type whose interface is changed, or `None` for the file's own functions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SourceMistake {
    Unparsable { file: String },
    Import { name: String },
    Type { name: String },
    Word { word: String },
    TurnsSanitizerOff { word: String },
    UpsetsTests { word: String },
    MemberAdded { owner: Option<String> },
    MemberChanged { owner: Option<String> },
    PartMissing { owner: Option<String> },
}

impl Display for SourceMistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unparsable { file } => write!(
                f,
                "{file} is too large or too tangled to parse: \
                 the limits are 1 MiB, and 1,000 levels of nesting"
            ),
            Self::Import { name } => write!(f, "{name} may not be included or imported"),
            Self::Type { name } => write!(f, "the type {name} is not allowed"),
            Self::Word { word } => write!(f, "`{word}` may not be used"),
            Self::TurnsSanitizerOff { word } => {
                write!(f, "`{word}` may not be used: it turns a sanitizer off")
            }
            Self::UpsetsTests { word } => {
                write!(
                    f,
                    "`{word}` may not be used so: it would change what the tests see"
                )
            }
            Self::MemberAdded { owner } => {
                write!(f, "a public member is added to {}", named(owner))
            }
            Self::MemberChanged { owner } => {
                write!(f, "a public member of {} is changed", named(owner))
            }
            Self::PartMissing { owner } => {
                write!(f, "a public part of {} is missing or changed", named(owner))
            }
        }
    }
}

fn named(owner: &Option<String>) -> &str {
    owner.as_deref().unwrap_or("the file")
}
