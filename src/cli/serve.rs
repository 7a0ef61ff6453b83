//! `fairmark serve`, which runs a course.

use super::console;
use super::exit::Exit;
use super::options::RunningFlags;
use crate::server::{Greeting, Server};
use crate::service::Office;
use crate::support::error::Result;
use std::io::{self, Write};
use std::path::PathBuf;

/// Run a course: students hand in and see their results, and staff mark
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairmark new cs101 --around lab1
  fairmark serve cs101")]
pub struct Args {
    /// A folder with course.toml, or that file. All that the server keeps goes there
    course: PathBuf,
    /// The address to listen on. The port 0 is any that is free
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:8080")]
    listen: String,
    /// Print no sign-in link, as where the output is kept in a log
    #[arg(long)]
    no_link: bool,
    #[command(flatten)]
    running: RunningFlags,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let office = Office::open(&self.course)?;
        let server = Server::bind(office, self.running.engine_with_cache()?, &self.listen)?;

        server.run(!self.no_link, |greeting| {
            console::print(|out| write_greeting(out, greeting))
        })?;
        Ok(Exit::Done)
    }
}

fn write_greeting(out: &mut dyn Write, greeting: &Greeting) -> io::Result<()> {
    writeln!(out, "Serving {} at {}", greeting.course, greeting.address)?;
    if let Some((id, link)) = &greeting.staff_link {
        writeln!(out, "Sign in as {id}, within a day: {link}")?;
    }
    Ok(())
}
