//! `fairmark term`, which gives the marks of a whole term in one sheet.

use super::console::{self, Console};
use super::exit::Exit;
use crate::service::{DataFolder, Office, collect};
use crate::support::error::Result;
use crate::support::files::write_whole;
use crate::support::parallel::cores;
use crate::support::text::count;
use crate::workflow::term::term;
use std::path::PathBuf;

/// Spend late days, and give every assignment's marks in one sheet
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fairmark term cs101 --out term.csv")]
pub struct Args {
    /// A folder with course.toml, or that file
    course: PathBuf,
    /// The CSV file to write [default: standard output]
    #[arg(long, value_name = "CSV")]
    out: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        if DataFolder::of(&self.course)?.has_been_served() {
            collect::save_all(&Office::open(&self.course)?, cores(), &Console)?;
        }
        let sheet = term(&self.course, cores(), &Console)?;

        let Some(path) = &self.out else {
            console::print(|out| sheet.write(out))?;
            return Ok(Exit::Done);
        };
        write_whole(path, |file| sheet.write(file))?;
        let students = count(sheet.students(), "student");
        console::print(|out| writeln!(out, "Wrote the marks of {students} to {}", path.display()))?;
        Ok(Exit::Done)
    }
}
