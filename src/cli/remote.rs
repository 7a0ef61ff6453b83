//! What the student's commands for a server share: which server is meant, and the words for its
//! answers. All text from a server is escaped, so that none can steer the terminal.

use super::options::config_folder;
use crate::support::error::{Error, Result};
use crate::support::http::Origin;
use crate::support::text::{escape, list};
use crate::workflow::Handout;
use crate::workflow::remote::Client;
use crate::workflow::remote::wire::{AttemptDetails, TokenState, Tokens};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use std::io::{self, Write};
use std::path::Path;

#[derive(clap::Args)]
pub struct ServerFlags {
    /// The course's server [default: the one that the handout came from, or else of your last login]
    #[arg(long, value_name = "URL")]
    to: Option<String>,
}

impl ServerFlags {
    pub fn named(&self, handout: Option<&Handout>) -> Result<Option<Origin>> {
        match (&self.to, handout) {
            (Some(url), _) => Origin::of(url).map(Some).ok_or_else(|| {
                Error::Usage("--to needs an address such as https://cs101.example.edu".into())
            }),
            (None, Some(handout)) => handout.server(),
            (None, None) => Ok(None),
        }
    }

    /// With the name of the assignment whose handout the student is in, if they are in one.
    pub fn client(&self) -> Result<(Client, Option<String>)> {
        let handout = Handout::find(Path::new(".")).ok();
        let client = Client::signed_in(&config_folder()?, self.named(handout.as_ref())?)?;
        Ok((client, handout.map(|it| it.name().to_owned())))
    }
}

/// The one that is named, or else that of the handout.
pub fn assignment(named: Option<String>, of_handout: Option<String>) -> Result<String> {
    let problem = "name the assignment, or run this in its handout. `fairmark status` lists them";
    named.or(of_handout).ok_or(Error::Usage(problem.into()))
}

/// The receipt of the attempt with this number, or of the latest.
pub fn receipt_of(client: &Client, assignment: &str, number: Option<usize>) -> Result<u64> {
    let attempts = client.details(assignment)?.attempts;
    let found = attempts
        .iter()
        .rfind(|it| number.is_none_or(|number| it.number == number));
    found.map(|it| it.receipt).ok_or_else(|| {
        Error::Usage(match attempts.len() {
            0 => "you have no attempt yet. `fairmark submit` hands one in".into(),
            last => format!("there is no such attempt. Yours are numbered from 1 to {last}"),
        })
    })
}

/// In this machine's zone.
pub fn when(time: Timestamp) -> String {
    let time = time.to_zoned_datetime(TimeZone::system());
    time.strftime("%a %-d %b %Y, %H:%M:%S %Z").to_string()
}

pub fn write_text(out: &mut dyn Write, indent: &str, text: &str) -> io::Result<()> {
    text.lines()
        .try_for_each(|line| writeln!(out, "{indent}{}", escape(line)))
}

pub fn write_receipt(out: &mut dyn Write, attempt: &AttemptDetails) -> io::Result<()> {
    let (line, assignment) = (&attempt.line, escape(&attempt.assignment));
    writeln!(
        out,
        "Receipt {}: attempt {} at {assignment}, received {}",
        line.receipt,
        line.number,
        when(line.at)
    )?;
    write_text(out, "  ", &list(&line.files))?;
    if let Some(lateness) = &line.lateness {
        write_text(out, "  ", &format!("It is late: {lateness}."))?;
    }
    write_text(out, "  ", &attempt.way_back().unwrap_or_default())
}

pub fn write_results(out: &mut dyn Write, attempt: &AttemptDetails) -> io::Result<()> {
    writeln!(out)?;
    write_text(
        out,
        "",
        attempt
            .report
            .as_deref()
            .unwrap_or("It is waiting to be graded."),
    )?;
    write_text(out, "  ", &attempt.step_back().unwrap_or_default())?;
    match &attempt.mark {
        Some(mark) => write_text(
            out,
            "  ",
            &format!("Your mark is {mark}. `fairmark status` has all of its report."),
        ),
        None => write_token(out, attempt),
    }
}

pub fn write_token(out: &mut dyn Write, attempt: &AttemptDetails) -> io::Result<()> {
    match &attempt.token {
        None => {}
        Some(TokenState::Waiting) => writeln!(out, "  The answer to your token is on its way.")?,
        Some(TokenState::Answered { message, revealed }) => {
            write_text(out, "  ", message)?;
            write_text(out, "  ", &revealed.join("\n"))?;
        }
    }
    match &attempt.tokens {
        Some(tokens) => writeln!(out, "  {}", balance(tokens)),
        None => Ok(()),
    }
}

pub fn balance(tokens: &Tokens) -> String {
    match tokens.next {
        Some(next) => format!("{}. The next comes back {}.", tokens.in_words(), when(next)),
        None => format!("{}.", tokens.in_words()),
    }
}
