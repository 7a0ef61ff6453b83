//! `fairmark export`

use super::{Exit, console};
use crate::course::export::{Export, canvas, check_one_scale, coursys, moodle};
use crate::course::read_results;
use crate::support::error::{Error, Result};
use crate::support::files::write_whole;
use crate::support::text;
use std::io::Write;
use std::path::PathBuf;

/// Put the marks in a file that your LMS imports
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairmark export marks --to canvas --sheet gradebook.csv --column \"Lab 1\" --out upload.csv
  fairmark export marks --to moodle --sheet worksheet.csv --cap --out upload.csv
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
    pub(super) fn run(self) -> Result<Exit> {
        let results = read_results(&self.results)?;
        if results.redacted || results.shard.is_some() {
            return Err(Error::in_file(
                &self.results,
                "these are one shard's results, or what students see. Export those of the whole class",
            ));
        } else if self.out.ends_with("results.json") && read_results(&self.out).is_ok() {
            return Err(Error::in_file(
                &self.out,
                "this would overwrite the results. Give --out another name",
            ));
        }
        check_one_scale(&results).map_err(|why| Error::in_file(&self.results, why))?;
        let mut export = Export {
            results: &results,
            column: self.column.as_deref(),
            cap: self.cap,
            warnings: Vec::new(),
            written: 0,
        };
        let sheet = self.sheet.unwrap_or_default();
        match self.to {
            Lms::Canvas => canvas::fill(&mut export, &sheet)
                .and_then(|filled| write_whole(&self.out, |file| filled.write(file))),
            Lms::Moodle => moodle::fill(&mut export, &sheet)
                .and_then(|filled| write_whole(&self.out, |file| filled.write(file))),
            Lms::Coursys if self.out.extension().is_none_or(|end| end != "json") => Err(
                Error::in_file(&self.out, "CourSys takes only a name that ends in .json"),
            ),
            Lms::Coursys => coursys::marks(&mut export)
                .and_then(|marks| write_whole(&self.out, |file| writeln!(file, "{marks:#}"))),
        }?;
        export
            .warnings
            .iter()
            .for_each(|warning| console::warn(warning));
        console::print(|out| {
            writeln!(
                out,
                "Wrote {} to {}",
                text::count(export.written, "mark"),
                self.out.display()
            )
        })?;
        Ok(Exit::for_marks(&results, None))
    }
}
