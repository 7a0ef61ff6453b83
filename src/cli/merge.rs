//! `fairmark merge`, which joins the shards of a class.

use super::console::{self, Console};
use super::exit::Exit;
use super::options::CourseFlags;
use crate::report::{Format, Report, Showing};
use crate::support::error::Result;
use crate::workflow::merge::merge;
use std::path::PathBuf;

/// Join the shards of a class that was graded on several machines
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fairmark merge shards/* --out marks")]
pub struct Args {
    /// Each shard's --out folder, or its results.json
    #[arg(required = true)]
    results: Vec<PathBuf>,
    /// Save the results and the reports in this folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How to print the results
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    course: CourseFlags,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let results = merge(&self.results, &self.out, &self.course.marking(), &Console)?;

        let report = Report::Staff(results.into());
        console::print_report(&report, self.format, &Showing::default())?;
        Ok(Exit::for_marks(&report, None))
    }
}
