//! `fairmark merge`

use super::Exit;
use super::options::{Format, Marking};
use crate::course::{self, OutFolder};
use crate::support::error::Result;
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
    marking: Marking,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        let parts = self
            .results
            .iter()
            .map(|path| Ok((path.clone(), course::read_results(path)?)));
        let whole = course::join_shards(parts.collect::<Result<_>>()?)?;
        let out = OutFolder::create(&self.out)?;
        let is_own = whole.policy_file.is_some() || whole.roster_file.is_some();
        let course = self.marking.course(
            out.earlier(&whole)?
                .as_ref()
                .filter(|_| !is_own)
                .or(Some(&whole)),
        )?;
        let whole = self.marking.save(&out, whole, &course, 1)?;
        self.format.print(&whole)?;
        Ok(Exit::for_marks(&whole, None))
    }
}
