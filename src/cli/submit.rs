//! `fairmark submit`, which hands in to the course's server, or writes the archive to hand in.

use super::console::{self, Console};
use super::exit::Exit;
use super::options::{RunningFlags, config_folder};
use super::remote::{ServerFlags, write_receipt, write_results};
use crate::results::Status;
use crate::support::error::Result;
use crate::support::text;
use crate::workflow::remote::{self, Client};
use crate::workflow::submit::{Request, Submitted, submit};
use crate::workflow::{Handout, Listener};
use std::io::{self, Write};
use std::path::PathBuf;

/// Hand in to the course's server; without one, write the archive to hand in
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairmark submit
  fairmark submit --to https://cs101.example.edu --release
  fairmark submit --out ~/lab1.zip")]
pub struct Args {
    /// The handout, or any folder in it
    #[arg(default_value = ".")]
    dir: PathBuf,
    #[command(flatten)]
    server: ServerFlags,
    /// Stop at the server's receipt, and do not wait for the public results
    #[arg(long, conflicts_with = "out")]
    no_wait: bool,
    /// Write this zip, and send nothing [default with no server: hand-in.zip in the handout]
    #[arg(long, value_name = "PATH", conflicts_with = "to")]
    out: Option<PathBuf>,
    /// Also spend a release token on this hand-in, on the server or on Gradescope
    #[arg(long)]
    release: bool,
    /// Go on even if a file is missing, all are still the starter, or the archive's files do not build
    #[arg(long)]
    anyway: bool,
    #[command(flatten)]
    running: RunningFlags,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let handout = Handout::find(&self.dir)?;
        if self.out.is_none()
            && let Some(server) = self.server.named(Some(&handout))?
        {
            return self.send(
                &Client::signed_in(&config_folder()?, Some(server))?,
                &handout,
            );
        }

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

    /// Once there is a receipt, nothing that goes wrong is an error.
    fn send(&self, client: &Client, handout: &Handout) -> Result<Exit> {
        let mut attempt = remote::send(client, handout, &self.dir, self.anyway, &Console)?;
        console::print(|out| write_receipt(out, &attempt))?;

        if self.release {
            match client.ask_for_token(attempt.line.receipt) {
                Ok(asked) => attempt = asked,
                Err(error) => Console.warn(&format!("{error}. `fairmark token` asks for it again")),
            }
        }
        if self.no_wait {
            return Ok(Exit::Done);
        }

        match remote::follow(client, attempt, &Console) {
            Ok(attempt) => console::print(|out| write_results(out, &attempt))?,
            Err(error) => Console.warn(&format!(
                "your hand-in is safe, but its results have not come: {error}"
            )),
        }
        Ok(Exit::Done)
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
