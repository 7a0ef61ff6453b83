//! `fairmark collect`, which writes the marks or the hand-ins that a server holds.

use super::console::{self, Console};
use super::exit::Exit;
use super::options::RunningFlags;
use crate::report::Report;
use crate::service::collect::{Request, collect};
use crate::service::{Office, write_class};
use crate::support::error::Result;
use crate::support::text::count;
use std::path::PathBuf;

/// Write the marks of the attempts that count on the server, as `grade --out` would
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairmark collect cs101 lab1 --out marks
  fairmark collect cs101 lab1 --hand-ins class")]
pub struct Args {
    /// A folder with course.toml, or that file
    course: PathBuf,
    /// The assignment, by its spec's name
    name: String,
    /// The folder for the results and the reports [default: the course's own, marks/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write the attempts themselves to this new folder, for `grade --class`. Without --out,
    /// nothing is graded
    #[arg(long, value_name = "DIR")]
    hand_ins: Option<PathBuf>,
    /// A sheet of hand marks, comments and overrides; may be repeated. The server keeps them
    #[arg(long, value_name = "CSV")]
    marking: Vec<PathBuf>,
    /// If the spec has changed, grade by it and make that count, on the server too
    #[arg(long)]
    regrade: bool,
    #[command(flatten)]
    running: RunningFlags,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let office = Office::open(&self.course)?;
        let wants_marks = self.hand_ins.is_none()
            || self.out.is_some()
            || self.regrade
            || !self.marking.is_empty();
        let exit = if wants_marks {
            self.write_marks(&office)?
        } else {
            Exit::Done
        };

        if let Some(folder) = &self.hand_ins {
            let hand_ins = count(write_class(&office, &self.name, folder)?, "hand-in");
            console::print(|out| writeln!(out, "Wrote {hand_ins} to {}", folder.display()))?;
        }
        Ok(exit)
    }

    fn write_marks(&self, office: &Office) -> Result<Exit> {
        let home = office.setup().assignment(&self.name)?.files.marks.clone();
        let request = Request {
            assignment: self.name.clone(),
            out: self.out.clone().unwrap_or(home),
            sheets: self.marking.clone(),
            regrades: self.regrade,
        };
        let results = collect(office, self.running.engine()?, &request, &Console)?;

        let handed_in = results
            .submissions
            .iter()
            .filter(|own| !own.is_absent())
            .count();
        let (hand_ins, folder) = (count(handed_in, "hand-in"), request.out.display());
        console::print(|out| writeln!(out, "Wrote the marks of {hand_ins} to {folder}"))?;
        Ok(Exit::for_marks(&Report::Staff(results.into()), None))
    }
}
