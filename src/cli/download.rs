//! `fairmark download`, which fetches a handout from the course's server.

use super::console;
use super::exit::Exit;
use super::remote::ServerFlags;
use crate::support::error::Result;
use crate::support::text::{escape, list};
use crate::workflow::remote::download;
use std::path::PathBuf;

/// Fetch an assignment's handout from your course's server, and unpack it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fairmark download lab1")]
pub struct Args {
    /// The assignment, as `status` lists it
    name: String,
    /// A folder that does not exist yet, or is empty [default: NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The language of the starter files, if the assignment has several
    #[arg(long)]
    language: Option<String>,
    #[command(flatten)]
    server: ServerFlags,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let folder = self.out.unwrap_or(self.name.replace('/', "-").into());
        let (client, _) = self.server.client()?;
        let languages = download(&client, &self.name, self.language.as_deref(), &folder)?;

        if let (None, [usual, others @ ..]) = (&self.language, &languages[..])
            && !others.is_empty()
        {
            let note = format!(
                "this handout is for {usual}. --language gives that for {}",
                list(others)
            );
            console::note(&escape(note));
        }
        let folder = folder.display();
        console::print(|out| {
            writeln!(
                out,
                "Wrote {folder}. Work there, with `fairmark check` and `fairmark submit`."
            )
        })?;
        Ok(Exit::Done)
    }
}
