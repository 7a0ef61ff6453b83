//! `fairmark status`, which shows a student what the course's server holds for them.

use super::console;
use super::exit::Exit;
use super::remote::{
    ServerFlags, assignment, balance, receipt_of, when, write_receipt, write_results, write_text,
};
use crate::support::error::Result;
use crate::support::text::{count, escape, list};
use crate::workflow::remote::wire::{AttemptLine, Details, Overview, Phase, Progress, Summary};
use std::io::{self, Write};

/// Show your deadlines, attempts, tokens and marks on the course's server
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairmark status
  fairmark status lab1 --attempt 2
  fairmark status lab1 --ask \"Please look at my style mark again, because ...\"")]
pub struct Args {
    /// One assignment [default: that of the handout that you are in, or else a list of all]
    name: Option<String>,
    /// Show the public results of the attempt with this number
    #[arg(long, value_name = "N")]
    attempt: Option<usize>,
    /// Ask staff for a regrade of your published mark, with this reason
    #[arg(long, value_name = "TEXT", conflicts_with = "attempt")]
    ask: Option<String>,
    #[command(flatten)]
    server: ServerFlags,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let (client, of_handout) = self.server.client()?;
        let is_bare = self.attempt.is_none() && self.ask.is_none();
        if is_bare && self.name.is_none() && of_handout.is_none() {
            let overview = client.overview()?;
            console::print(|out| write_overview(out, &overview))?;
            return Ok(Exit::Done);
        }

        let name = assignment(self.name, of_handout)?;
        if self.attempt.is_some() {
            let attempt = client.attempt(receipt_of(&client, &name, self.attempt)?)?;
            console::print(|out| {
                write_receipt(out, &attempt).and_then(|()| write_results(out, &attempt))
            })?;
            return Ok(Exit::Done);
        }

        let details = match &self.ask {
            Some(text) => client.ask_for_regrade(&name, text)?,
            None => client.details(&name)?,
        };
        console::print(|out| write_details(out, &details))?;
        Ok(Exit::Done)
    }
}

fn write_overview(out: &mut dyn Write, overview: &Overview) -> io::Result<()> {
    writeln!(
        out,
        "{}, for {}",
        escape(&overview.course),
        escape(&overview.id)
    )?;
    for summary in &overview.assignments {
        write_text(out, "  ", &summary_line(summary))?;
    }
    match overview.late_days_left {
        Some(days) => writeln!(out, "You have {} left.", count(days as usize, "late day")),
        None => Ok(()),
    }
}

fn summary_line(summary: &Summary) -> String {
    let name = &summary.name;
    match (summary.phase, summary.opens, &summary.mark) {
        (Phase::Upcoming, Some(opens), _) => return format!("{name}: opens {}", when(opens)),
        (Phase::Upcoming, None, _) => return format!("{name}: not open yet"),
        (_, _, Some(mark)) => return format!("{name}: your mark is {mark}"),
        _ => {}
    }

    let due = match summary.deadline {
        Some(deadline) if summary.is_extended => {
            format!("due {}, by your extension", when(deadline))
        }
        Some(deadline) => format!("due {}", when(deadline)),
        None => "no deadline".into(),
    };
    format!("{name}: {due}; {}", count(summary.attempt_count, "attempt"))
}

fn write_details(out: &mut dyn Write, details: &Details) -> io::Result<()> {
    write_text(out, "", &summary_line(&details.summary))?;
    if details.members.len() > 1 {
        write_text(
            out,
            "  ",
            &format!(
                "Attempts and tokens are shared by {}.",
                list(&details.members)
            ),
        )?;
    }
    if details.summary.phase == Phase::Open {
        write_text(out, "  ", &details.terms().join("\n"))?;
        write_text(
            out,
            "  ",
            &details.tokens.as_ref().map(balance).unwrap_or_default(),
        )?;
    }

    if !details.attempts.is_empty() {
        writeln!(out)?;
    }
    for attempt in &details.attempts {
        write_text(out, "  ", &attempt_line(attempt, &details.members))?;
    }
    if let Some(report) = &details.report {
        writeln!(out)?;
        write_text(out, "", report)?;
    }

    for request in &details.requests {
        writeln!(out, "\nYou asked for a regrade on {}:", when(request.at))?;
        write_text(out, "  ", &request.text)?;
        match &request.answer {
            Some(answer) => {
                writeln!(out, "Staff answered:").and_then(|()| write_text(out, "  ", answer))?
            }
            None => writeln!(out, "Staff have not answered yet.")?,
        }
    }
    Ok(())
}

fn attempt_line(attempt: &AttemptLine, members: &[String]) -> String {
    let result = match &attempt.progress {
        Progress::Waiting => "waiting".into(),
        Progress::Withheld => "no result".into(),
        Progress::Graded(score) => format!("{score} by the public checks"),
    };
    let mut line = format!("attempt {}, {}", attempt.number, when(attempt.at));
    if members != std::slice::from_ref(&attempt.sender) {
        line += &format!(", from {}", attempt.sender);
    }
    line += &format!(": {result}");
    if let Some(lateness) = &attempt.lateness {
        line += &format!(" ({lateness})");
    }
    if attempt.is_counted {
        line += "  ← this attempt counts";
    }
    line
}
