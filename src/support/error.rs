//! The ways in which fairmark itself fails. A student's failure is never one of these: it is a
//! verdict.

use super::stop::Stopped;
use std::fmt::{self, Display};
use std::path::Path;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// Bad usage, a bad spec or another bad input file.
    Usage(String),
    /// A fault of the grader or of its machine, which withholds a mark.
    Grader(String),
    /// The job was cancelled, or its deadline passed.
    Stopped(Stopped),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// A fault in a file that the user gave.
    pub fn in_file(path: &Path, problem: impl Display) -> Error {
        Error::Usage(format!("{}: {problem}", path.display()))
    }
}

impl From<Stopped> for Error {
    fn from(stopped: Stopped) -> Error {
        Error::Stopped(stopped)
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Usage(message) | Error::Grader(message) => f.write_str(message),
            Error::Stopped(stopped) => stopped.fmt(f),
        }
    }
}

/// Says what was being tried when a lower-level error came up.
pub trait Context<T> {
    /// The machine is at fault: "cannot `doing`: cause".
    fn or_grader(self, doing: impl Display) -> Result<T>;

    /// A file that the user named is at fault.
    fn reading(self, path: &Path) -> Result<T>;
}

impl<T, E: Display> Context<T> for Result<T, E> {
    fn or_grader(self, doing: impl Display) -> Result<T> {
        self.map_err(|cause| Error::Grader(format!("cannot {doing}: {cause}")))
    }

    fn reading(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Usage(format!("cannot read {}: {cause}", path.display())))
    }
}

/// Refuses a stored file whose format is not the `known` one.
pub fn check_format(path: &Path, found: Option<u64>, known: u32) -> Result<()> {
    let problem = match found {
        Some(found) if found == u64::from(known) => return Ok(()),
        Some(found) if found > u64::from(known) => format!(
            "this file has format {found}, and this fairmark reads format {known}. \
             Use a newer fairmark"
        ),
        _ => "this is not a file that fairmark wrote: it has no `format` number".into(),
    };
    Err(Error::in_file(path, problem))
}
