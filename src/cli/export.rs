//! `fairmark export`, which puts marks in a file for an LMS.

use super::console::{self, Console};
use super::exit::Exit;
use crate::course::export::{Controls, Scale};
use crate::report::Report;
use crate::results::{Points, Results};
use crate::service::collect;
use crate::support::error::Result;
use crate::support::text;
use crate::workflow::Listener;
use crate::workflow::export::{Request, Target, export};
use std::path::PathBuf;

/// Put the marks in a file that your LMS imports
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairmark export marks --to canvas --sheet gradebook.csv --column \"Lab 1\" --out upload.csv
  fairmark export marks --to moodle --sheet worksheet.csv --scale --cap --out upload.csv
  fairmark export marks --to coursys --column auto-tests --out marks.json")]
pub struct Args {
    /// The folder that `grade --out` wrote, or its results.json
    results: PathBuf,
    /// The system that will import the file
    #[arg(long, value_enum, value_name = "LMS")]
    to: Lms,
    /// The gradebook or worksheet that you downloaded
    #[arg(long, value_name = "CSV", required_if_eq_any = [("to", "canvas"), ("to", "moodle")])]
    sheet: Option<PathBuf>,
    /// The heading of the column to fill; for CourSys, the slug of the marking component
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// Lower each mark that is above the maximum to it
    #[arg(long)]
    cap: bool,
    /// Scale the marks to the column's maximum, or to MAX, which CourSys needs
    #[arg(long, value_name = "MAX")]
    scale: Option<Option<Points>>,
    /// Write 0 for each student who has no hand-in, and do not leave their row as it is
    #[arg(long)]
    zeros: bool,
    /// The file to write
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Lms {
    Canvas,
    Moodle,
    Coursys,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        // The parser has made sure that there is a sheet where one is needed.
        let sheet = self.sheet.unwrap_or_default();
        let request = Request {
            results: self.results,
            target: match self.to {
                Lms::Canvas => Target::Canvas { gradebook: sheet },
                Lms::Moodle => Target::Moodle { worksheet: sheet },
                Lms::Coursys => Target::Coursys,
            },
            column: self.column,
            cap: self.cap,
            scale: self.scale.map(|to| to.map_or(Scale::ToColumn, Scale::To)),
            zeros: self.zeros,
            controls: Controls::FLAGS,
            out: self.out,
        };
        let exported = export(&request, &Console)?;
        warn_if_outdated(&exported.results);

        let marks = text::count(exported.marks_written, "mark");
        console::print(|out| writeln!(out, "Wrote {marks} to {}", request.out.display()))?;
        Ok(Exit::for_marks(
            &Report::Staff(exported.results.into()),
            None,
        ))
    }
}

fn warn_if_outdated(results: &Results) {
    match collect::changes_since(results) {
        Ok(changes) if changes.is_empty() => {}
        Ok(changes) => Console.warn(&format!(
            "the server's marks are no longer these: {}. Run `fairmark collect` again, and then \
             this",
            text::first_few(changes)
        )),
        Err(error) => Console.warn(&format!(
            "these marks may be older than the server's: {error}"
        )),
    }
}
