//! The ways in which one test of a suite is not passed, and in which a student's own tests fall
//! short.

use crate::results::points::Points;
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TestFault {
    Differs {
        expected: String,
        actual: String,
    },
    /// It is not known which of the two is the expected one.
    Unequal {
        left: String,
        right: String,
    },
    /// The values are too long for one line, and are compared in the details.
    DiffersAtLength,
    /// In the framework's words, or the test's.
    Assertion {
        message: String,
    },
    /// It gave itself only this share.
    Partial(Points),
    Skipped,
    /// The framework ran to its end without it.
    NotRun,
    EqualsAnything {
        type_name: String,
    },
    Tampering {
        part: String,
    },
}

impl TestFault {
    /// A wrong answer is grouped by its test, less the parameters. All else is grouped by its sort.
    pub(super) fn cause(&self, test: &str) -> String {
        match self {
            Self::Differs { .. }
            | Self::Unequal { .. }
            | Self::DiffersAtLength
            | Self::Assertion { .. } => {
                format!("{} fails", family_of(test))
            }
            Self::Partial(_) => format!("{} gives only part of its points", family_of(test)),
            Self::Skipped => "the code makes a test be skipped".into(),
            Self::NotRun => "a test is not run".into(),
            Self::EqualsAnything { .. } => "a value claims to equal anything".into(),
            Self::Tampering { .. } => "the code changes the test framework".into(),
        }
    }
}

/// Such as `test_add` for `test_add[1-2]`, and `All/Sum.Works` for `All/Sum.Works/3`.
fn family_of(test: &str) -> &str {
    match (test.split_once('['), test.rsplit_once('/')) {
        (Some((family, _)), _) if !family.is_empty() && test.ends_with(']') => family.trim_end(),
        (_, Some((family, number))) if number.parse::<u32>().is_ok() => family,
        _ => test,
    }
}

impl Display for TestFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Differs { expected, actual } => write!(f, "expected {expected}, got {actual}"),
            Self::Unequal { left, right } => write!(f, "{left} should equal {right}"),
            Self::DiffersAtLength => f.write_str("the result is not what it should be"),
            Self::Assertion { message } if message.is_empty() => f.write_str("an assertion fails"),
            Self::Assertion { message } => f.write_str(message),
            Self::Partial(share) => write!(f, "it earns {share} of its points"),
            Self::Skipped => {
                f.write_str("it was skipped or its failure was excused, and only a pass counts")
            }
            Self::NotRun => f.write_str("it was not run, and only a test that passes counts"),
            Self::EqualsAnything { type_name } => {
                write!(
                    f,
                    "a value of the type {type_name} claims to equal anything"
                )
            }
            Self::Tampering { part } => write!(f, "the code replaces the framework's {part}"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum OwnTestsFault {
    NoneFound,
    NonePasses,
    NotExposed { fault: String },
}

impl Display for OwnTestsFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoneFound => f.write_str("no test was found in the hand-in"),
            Self::NonePasses => {
                f.write_str("none of the hand-in's tests passes on a right solution")
            }
            Self::NotExposed { fault } => write!(f, "no test exposes the fault \"{fault}\""),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_members_of_a_family_have_one_cause() {
        assert_eq!(family_of("test_c[x[1]]"), "test_c");
        assert_eq!(family_of("I/P.C/0"), "I/P.C");
        assert_eq!(family_of("sums a/b"), "sums a/b");
    }
}
