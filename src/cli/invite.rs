//! `fairmark invite`, which makes or revokes personal links.

use super::console;
use super::exit::Exit;
use crate::service::{BY_COMMAND, Lifetime, Office};
use crate::support::error::Result;
use crate::support::text::count;
use crate::support::units::Time;
use std::path::PathBuf;

/// Print a person's link for signing in to the course's server
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairmark invite cs101 ada
  fairmark invite cs101 --all > links.csv
  fairmark invite cs101 ada --revoke")]
pub struct Args {
    /// A folder with course.toml, or that file
    course: PathBuf,
    /// A student of the roster, or one of the staff
    #[arg(required_unless_present = "all")]
    id: Option<String>,
    /// Print a CSV file with a link for each student, for a mail merge
    #[arg(long, conflicts_with_all = ["id", "revoke"])]
    all: bool,
    /// How long a link works [default: 180d]
    #[arg(long, value_name = "TIME", conflicts_with = "revoke")]
    expires: Option<Time>,
    /// Make no link, but end all of this person's links and sessions
    #[arg(long)]
    revoke: bool,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let office = Office::open(&self.course)?;
        let (setup, lifetime) = (office.setup(), self.expires.unwrap_or(Lifetime::LINK));

        let Some(label) = &self.id else {
            let sheet = office.sheet_of_links(&setup, lifetime)?;
            console::print(|out| out.write_all(&sheet))?;
            return Ok(Exit::Done);
        };

        let id = setup.person(label)?;
        let line = if self.revoke {
            let revoked = count(office.revoke_all_of(&id, BY_COMMAND)?, "credential");
            format!("Revoked {revoked} of {id}")
        } else {
            office.link(&setup, &id, lifetime)?
        };
        console::print(|out| writeln!(out, "{line}"))?;
        Ok(Exit::Done)
    }
}
