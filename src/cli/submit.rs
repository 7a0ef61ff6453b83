//! `fairmark submit`, which writes the archive that a student hands in.

use super::console::{self, Console};
use super::exit::Exit;
use super::options::RunningFlags;
use crate::results::Status;
use crate::support::error::Result;
use crate::support::text;
use crate::workflow::Handout;
use crate::workflow::submit::{Request, Submitted, submit};
use std::io::{self, Write};
use std::path::PathBuf;

/// Check that your files are there and build, and write the archive to hand in
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairmark submit
  fairmark submit --release --out ~/lab1.zip")]
pub struct Args {
    /// The handout, or any folder in it
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// The zip to write [default: hand-in.zip in the handout]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Ask Gradescope to spend a release token on this hand-in
    #[arg(long)]
    release: bool,
    /// Write the archive even if a file is missing or does not build
    #[arg(long)]
    anyway: bool,
    #[command(flatten)]
    running: RunningFlags,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let handout = Handout::find(&self.dir)?;
        let request = Request {
            out: self.out,
            spends_token: self.release,
            anyway: self.anyway,
        };
        let engine = self.running.engine_for_own_work()?;
        let submitted = submit(&engine, &handout, &request, &Console)?;
        console::print(|out| write_outcome(out, &submitted))?;

        let mut problems = submitted.problems.iter();
        if submitted.archive.is_some() {
            Ok(Exit::Done)
        } else if problems.any(|problem| problem.status() == Status::GraderError) {
            Ok(Exit::Withheld)
        } else {
            Ok(Exit::Failure)
        }
    }
}

fn write_outcome(out: &mut dyn Write, submitted: &Submitted) -> io::Result<()> {
    for problem in &submitted.problems {
        writeln!(
            out,
            "✗ {}",
            problem.explain().feedback().replace('\n', "\n    ")
        )?;
    }

    let Some(archive) = &submitted.archive else {
        let help = "Mend that, or give --anyway to hand in your work as it is.";
        return writeln!(out, "Nothing was written. {help}");
    };
    let (path, names) = (archive.path.display(), text::list(&archive.file_names));
    writeln!(out, "Wrote {path} with {names}. Upload it to hand it in.")
}
