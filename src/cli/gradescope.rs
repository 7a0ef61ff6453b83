//! `fairmark gradescope`, which a bundle's `run_autograder` calls.

use super::console;
use super::exit::Exit;
use super::options::IsolationFlags;
use crate::report::plain_text;
use crate::support::error::Result;
use crate::support::stop::Stop;
use crate::support::units::Time;
use crate::workflow::gradescope::run_autograder;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Gradescope's /autograder
    root: PathBuf,
    /// Stop grading after this long
    #[arg(long)]
    within: Time,
    #[command(flatten)]
    isolation: IsolationFlags,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let deadline = Stop::after(self.within.0);
        let submission = run_autograder(&self.root, self.isolation.isolation(), deadline)?;

        // Only staff can read what is printed.
        console::print(|out| write!(out, "{}", plain_text(&submission)))?;
        Ok(Exit::Done)
    }
}
