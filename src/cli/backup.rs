//! `fairmark backup` and `fairmark restore`.

use super::console::{self, Console};
use super::exit::Exit;
use crate::service::backup::{backup, restore};
use crate::support::error::Result;
use crate::support::text::count;
use std::path::PathBuf;

/// Copy a whole course into one zip, even while its server runs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fairmark backup cs101 --out /mnt/backups/cs101.zip")]
pub struct Args {
    /// A folder with course.toml, or that file
    course: PathBuf,
    /// The zip to write
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
}

/// Check a backup, and make a course of it again
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fairmark restore /mnt/backups/cs101.zip --out cs101")]
pub struct RestoreArgs {
    /// The zip that `backup` wrote
    backup: PathBuf,
    /// A folder that does not exist yet, or is empty
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let attempts = count(backup(&self.course, &self.out, &Console)?, "attempt");
        console::print(|out| writeln!(out, "Wrote {}, with {attempts}", self.out.display()))?;
        Ok(Exit::Done)
    }
}

impl RestoreArgs {
    pub fn run(self) -> Result<Exit> {
        let attempts = count(restore(&self.backup, &self.out)?, "attempt");
        let course = self.out.display();
        console::print(|out| {
            writeln!(
                out,
                "Wrote {course}, with {attempts}. Run it:\n  fairmark serve {course}"
            )
        })?;
        Ok(Exit::Done)
    }
}
