//! The exit codes.

use super::console;
use crate::report::Report;
use crate::results::{Points, ShownMark};
use crate::support::error::Error;
use std::process::ExitCode;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    /// A check or a claim failed, or a score is below `--fail-under`.
    Failure = 1,
    Usage = 2,
    /// A mark was withheld, or fairmark could not go on.
    Withheld = 3,
}

impl Exit {
    pub fn for_error(error: &Error) -> Exit {
        match error {
            Error::Usage(_) => Exit::Usage,
            Error::Grader(_) | Error::Stopped(_) => Exit::Withheld,
        }
    }

    /// One who is absent has no score to be below `fail_under`.
    pub fn for_marks(report: &Report, fail_under: Option<Points>) -> Exit {
        let mut is_any_below = false;
        for mark in report.marks() {
            match mark {
                ShownMark::Withheld(_) => return Exit::Withheld,
                ShownMark::Score(score) => {
                    is_any_below |= fail_under.is_some_and(|least| score < least);
                }
                ShownMark::Absent => {}
            }
        }

        if is_any_below {
            console::note("a score is below --fail-under. Points that are undecided do not count");
            return Exit::Failure;
        }
        Exit::Done
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> ExitCode {
        ExitCode::from(exit as u8)
    }
}
