//! `fairmark login` and `fairmark logout`.

use super::console::{self, Console};
use super::exit::Exit;
use super::options::config_folder;
use super::remote::ServerFlags;
use crate::support::error::Result;
use crate::support::text::escape;
use crate::workflow::Handout;
use crate::workflow::remote::{login, logout};
use std::path::Path;

/// Sign this machine in to your course's server
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fairmark login https://cs101.example.edu/sign-in/SECRET")]
pub struct Args {
    /// Your personal link, or one from the server's page "Terminal"
    link: String,
}

/// Sign this machine out of your course's server
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fairmark logout")]
pub struct LogoutArgs {
    #[command(flatten)]
    server: ServerFlags,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let (origin, session) = login(&config_folder()?, &self.link, &Console)?;
        let (course, id) = (escape(session.course), escape(session.id));
        console::print(|out| {
            writeln!(out, "Signed in to {course} at {origin}, as {id}.")?;
            writeln!(out, "`fairmark status` lists your assignments.")
        })?;
        Ok(Exit::Done)
    }
}

impl LogoutArgs {
    pub fn run(self) -> Result<Exit> {
        let server = self
            .server
            .named(Handout::find(Path::new(".")).ok().as_ref())?;
        let origin = logout(&config_folder()?, server, &Console)?;
        console::print(|out| writeln!(out, "Signed out of {origin}."))?;
        Ok(Exit::Done)
    }
}
