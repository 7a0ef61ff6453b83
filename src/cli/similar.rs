//! `fairmark similar`, which finds hand-ins that are alike.

use super::console::{self, Console};
use super::exit::Exit;
use crate::similarity::{write_json, write_text};
use crate::support::error::Result;
use crate::support::parallel::cores;
use crate::workflow::similar::{Request, similar};
use std::path::PathBuf;

/// Find the hand-ins whose code is unusually alike
#[derive(clap::Args)]
#[command(after_help = "Example:
  fairmark similar lab1 --class download.zip --earlier 2030.zip --out similar")]
pub struct Args {
    /// A folder with spec.toml, or that file
    spec: PathBuf,
    /// A folder of hand-ins, or a Canvas, Moodle, CourSys or Gradescope download
    #[arg(long, value_name = "PATH")]
    class: PathBuf,
    /// The class of an earlier term, to compare with as well; may be repeated
    #[arg(long, value_name = "PATH")]
    earlier: Vec<PathBuf>,
    /// Write the pages in this folder, and the files as JPlag and MOSS take them
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// List every pair that shares anything
    #[arg(long)]
    all: bool,
    /// How to print the pairs
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// How many hand-ins to read at once [default: one per core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let request = Request {
            spec: self.spec,
            class: self.class,
            earlier: self.earlier,
            out: self.out,
            threads: self.jobs.map_or_else(cores, usize::from),
        };
        let comparison = similar(&request, &Console)?;

        console::print(|out| match self.format {
            Format::Text => write_text(out, &comparison, self.all),
            Format::Json => write_json(out, &comparison, self.all),
        })?;
        Ok(Exit::Done)
    }
}
