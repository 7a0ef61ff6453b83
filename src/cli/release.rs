//! `fairmark release`, which spends one of a student's tokens.

use super::console::{self, Console};
use super::exit::Exit;
use super::options::RunningFlags;
use crate::course::tokens::Answer;
use crate::report::{Format, Report, Showing};
use crate::support::error::Result;
use crate::support::stop::Stop;
use crate::workflow::release::{Request, release};
use clap::builder::NonEmptyStringValueParser;
use jiff::Timestamp;
use std::path::PathBuf;

/// Spend one of a student's tokens, and print what it reveals
#[derive(clap::Args)]
#[command(after_help = "Example:
  fairmark release lab1 ada.zip --student ada --ledger tokens/lab1.json")]
pub struct Args {
    /// A folder with spec.toml, or that file
    spec: PathBuf,
    /// The student's folder, archive or file
    submission: PathBuf,
    /// Whose token it is
    #[arg(long, value_name = "ID", value_parser = NonEmptyStringValueParser::new())]
    student: String,
    /// The file that records the tokens spent [default: ledger.json beside the spec]
    #[arg(long, value_name = "FILE")]
    ledger: Option<PathBuf>,
    /// When the student asked, such as 2031-03-04T09:15:00Z [default: now]
    #[arg(long, value_name = "TIME")]
    at: Option<Timestamp>,
    /// How to print the results
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    running: RunningFlags,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let request = Request {
            spec: self.spec,
            hand_in: self.submission,
            student: self.student,
            ledger: self.ledger,
            at: self.at.unwrap_or_else(this_second),
        };
        let engine = self.running.engine()?;
        let (answer, view) = release(&engine, &request, Stop::without_deadline(), &Console)?;

        console::print_report(&Report::Students(view), self.format, &Showing::default())?;
        match answer {
            Answer::GraderFailed | Answer::SpentInVain => Ok(Exit::Withheld),
            _ => Ok(Exit::Done),
        }
    }
}

fn this_second() -> Timestamp {
    let now = Timestamp::now();
    Timestamp::from_second(now.as_second()).unwrap_or(now)
}
