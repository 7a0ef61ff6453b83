//! The cause behind a failure, where a rerun or the student's source shows one. It is only ever
//! words: no mark rests on it.

use super::explanation::Location;
use super::reasons::{MemoryFault, NumberSlip};
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnosis {
    pub bug: Bug,
    pub place: Option<Location>,
}

/// Any text that it holds is already escaped.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Bug {
    /// `declared` is the line of the variable's declaration.
    Unset {
        name: String,
        declared: Option<u32>,
    },
    /// It passes with every variable set to zero, and it is not known which of these needed that.
    SomethingUnset {
        names: Vec<String>,
    },
    /// An array of characters is filled, and never given its closing zero.
    Unterminated {
        name: String,
    },
    /// It hangs or crashes unless the input ends with a line end.
    RunsPastEndOfInput,
    /// It gives a wrong answer unless the input ends with a line end.
    NeedsLastLineEnd,
    SameForEveryInput,
    SameForEveryCall {
        function: String,
    },
    /// A sanitized run found this behind a crash.
    Memory(MemoryFault),
    /// Of a number that a function gives.
    Number(NumberSlip),
    VoidMain,
    MainWithoutReturn,
    MainReturns {
        value: String,
    },
    AssignsInCondition,
    /// A `;` is the whole body of this statement.
    EmptyBody {
        keyword: String,
    },
    NoAddress {
        name: String,
    },
    WrongConversion {
        conversion: String,
        name: String,
        of_type: String,
    },
    AsksForEndTooSoon,
    /// `with` is the function that compares them.
    ComparesStrings {
        with: String,
    },
}

impl Bug {
    /// Its words without their particulars, so that a class's like bugs can be listed together.
    pub(super) fn cause(&self) -> String {
        let words = match self {
            Bug::Unset { .. } | Bug::SomethingUnset { .. } => "a variable is used before it is set",
            Bug::Unterminated { .. } => "a string has no '\\0' at its end",
            Bug::RunsPastEndOfInput => "a loop does not stop at the end of input",
            Bug::Memory(MemoryFault::UndefinedBehaviour { what, .. })
                if what.contains("out of bounds") =>
            {
                return MemoryFault::OutOfBounds.to_string();
            }
            Bug::Memory(fault) => return fault.cause().unwrap_or_else(|| fault.to_string()),
            Bug::MainReturns { .. } => "`main` does not return 0",
            Bug::EmptyBody { .. } => "a stray `;` is the whole body of an `if` or a loop",
            Bug::NoAddress { .. } => "`scanf` is given a variable without `&`",
            Bug::WrongConversion { .. } => "a `%` format does not fit its variable's type",
            _ => return self.to_string(),
        };
        words.into()
    }

    fn cure(&self) -> Option<String> {
        let words = match self {
            Bug::Unset {
                declared: Some(line),
                ..
            } => {
                return Some(format!(
                    "Give it a value where it is declared, on line {line}"
                ));
            }
            Bug::NoAddress { name } => return Some(format!("Write `&{name}`")),
            Bug::ComparesStrings { with } => {
                return Some(format!("Use `{with}` to compare the text"));
            }
            Bug::Unterminated { .. } => "Put one after its last character",
            Bug::RunsPastEndOfInput => "It must stop there as well as at a line end",
            Bug::VoidMain => "Write `int main`, and end it with `return 0;`",
            Bug::MainWithoutReturn => "End it with `return 0;`",
            Bug::MainReturns { .. } => "Return 0 when all went well",
            Bug::AssignsInCondition => "To compare, write `==`",
            Bug::EmptyBody { .. } => "Take it out, unless the body is meant to be empty",
            Bug::AsksForEndTooSoon => "Test what the read itself returns",
            _ => return None,
        };
        Some(words.into())
    }
}

impl Display for Bug {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Bug::Unset { name, .. } => write!(f, "`{name}` is used before it is set"),
            Bug::SomethingUnset { names } => {
                write!(f, "`{}` is used before it is set", names.join("` or `"))
            }
            Bug::Unterminated { name } => write!(f, "the string `{name}` has no '\\0' at its end"),
            Bug::RunsPastEndOfInput => f.write_str("your loop does not stop at the end of input"),
            Bug::NeedsLastLineEnd => f.write_str(
                "it works only if the input's last line has a line end, and here it has none",
            ),
            Bug::SameForEveryInput => f.write_str("it prints the same for every input"),
            Bug::SameForEveryCall { function } => {
                write!(
                    f,
                    "`{function}` gives the same answer in every case that was tried"
                )
            }
            Bug::Memory(fault) => fault.fmt(f),
            Bug::Number(slip) => f.write_str(&slip.remark()),
            Bug::VoidMain => f.write_str("`main` is `void`, so the exit code is left to chance"),
            Bug::MainWithoutReturn => {
                f.write_str("`main` ends without `return`, so the exit code is left to chance")
            }
            Bug::MainReturns { value } => {
                write!(f, "`main` returns `{value}`, and that is the exit code")
            }
            Bug::AssignsInCondition => f.write_str("a condition has `=`, which assigns"),
            Bug::EmptyBody { keyword } => {
                write!(f, "a stray `;` is the whole body of the `{keyword}`")
            }
            Bug::NoAddress { name } => write!(f, "`scanf` is given `{name}` without `&`"),
            Bug::WrongConversion {
                conversion,
                name,
                of_type,
            } => write!(
                f,
                "the format `{conversion}` does not fit `{name}`, whose type is {of_type}"
            ),
            Bug::AsksForEndTooSoon => f.write_str(
                "a loop asks for the end of input before it reads, and so goes round once too \
                 often",
            ),
            Bug::ComparesStrings { .. } => {
                f.write_str("`==` or `!=` compares where strings are, and not what they say")
            }
        }
    }
}

impl Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.bug.fmt(f)?;
        if let Some(Location { file, line }) = &self.place {
            let is_of_function = matches!(self.bug, Bug::Number(_) | Bug::SameForEveryCall { .. });
            let within = if is_of_function {
                "in the function at "
            } else {
                ""
            };
            write!(f, ", {within}line {line} of {file}")?;
        }
        match self.bug.cure() {
            Some(cure) => write!(f, ". {cure}"),
            None => Ok(()),
        }
    }
}
