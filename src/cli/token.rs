//! `fairmark token`, which spends a release token on the course's server.

use super::console::{self, Console};
use super::exit::Exit;
use super::remote::{ServerFlags, assignment, receipt_of, write_token};
use crate::support::error::Result;
use crate::support::text::escape;
use crate::workflow::remote::follow;

/// Spend a release token on an attempt that you have handed in to the server
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  fairmark token\n  fairmark token lab1 --attempt 2")]
pub struct Args {
    /// The assignment [default: that of the handout that you are in]
    name: Option<String>,
    /// The attempt's number [default: your latest]
    #[arg(long, value_name = "N")]
    attempt: Option<usize>,
    #[command(flatten)]
    server: ServerFlags,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let (client, of_handout) = self.server.client()?;
        let name = assignment(self.name, of_handout)?;
        let asked = client.ask_for_token(receipt_of(&client, &name, self.attempt)?)?;

        let attempt = follow(&client, asked, &Console)?;
        console::print(|out| {
            writeln!(out, "{}, attempt {}", escape(&name), attempt.line.number)?;
            write_token(out, &attempt)
        })?;
        Ok(Exit::Done)
    }
}
