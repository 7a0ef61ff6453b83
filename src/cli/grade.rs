//! `fairmark grade`, which runs every test on some hand-ins or on a class.

use super::console::{self, Console};
use super::exit::Exit;
use super::options::{CourseFlags, PrintingFlags, RunningFlags};
use crate::support::error::Result;
use crate::support::stop::Stop;
use crate::workflow::grade::{Audience, Prepared, Request, ShardChoice, mark_again};
use std::path::PathBuf;

/// Run every test on some hand-ins, or on a whole class
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairmark grade lab1 ada.zip
  fairmark grade lab1 --class download.zip --roster roster.csv --policy policy.toml --out marks
  fairmark grade lab1 late/ada --out marks
  fairmark grade lab1 --marking filled.csv --out marks")]
pub struct Args {
    /// A folder with spec.toml, or that file
    spec: PathBuf,
    /// One student's folder, archive or file
    submission: Vec<PathBuf>,
    /// A folder of hand-ins, or a Canvas, Moodle, CourSys or Gradescope download
    #[arg(long, value_name = "PATH")]
    class: Option<PathBuf>,
    /// Save the results and the reports in this folder, adding to those that are there
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Whom the results are for
    #[arg(long, value_enum, default_value = "staff")]
    audience: Audience,
    /// Grade only the I-th of N parts of the class, for `merge` to join
    #[arg(long, value_name = "I/N", value_parser = parse_shard, conflicts_with = "marking")]
    shard: Option<ShardChoice>,
    #[command(flatten)]
    printing: PrintingFlags,
    #[command(flatten)]
    course: CourseFlags,
    #[command(flatten)]
    running: RunningFlags,
}

fn parse_shard(text: &str) -> Result<ShardChoice, &'static str> {
    if let Some((index, count)) = text.split_once('/')
        && let (Ok(index), Ok(count)) = (index.parse(), count.parse())
        && (1..=count).contains(&index)
    {
        return Ok(ShardChoice { index, count });
    }
    Err("write I/N, with I from 1 to N, such as 2/8")
}

impl Args {
    pub fn is_for_students(&self) -> bool {
        self.audience == Audience::Student
    }

    pub fn run(self) -> Result<Exit> {
        let showing = self.printing.showing();
        let request = Request {
            spec: self.spec,
            hand_ins: self.submission,
            class: self.class,
            out: self.out,
            audience: self.audience,
            shard: self.shard,
            tests: self.printing.test,
            marking: self.course.marking(),
        };

        let report = match mark_again(&request, self.running.threads(), &Console)? {
            Some(report) => report,
            None => {
                // The class is listed first, since the engine may make its folders among them.
                let prepared = Prepared::read(&request, &Console)?;
                prepared.grade(&self.running.engine()?, Stop::without_deadline())?
            }
        };

        console::print_report(&report, self.printing.format, &showing)?;
        Ok(Exit::for_marks(&report, self.printing.fail_under))
    }
}
