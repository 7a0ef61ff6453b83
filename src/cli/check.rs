//! `fairmark check`

use super::handout::Handout;
use super::options::{Format, Printing, Running};
use super::{Exit, console};
use crate::engine::Session;
use crate::intake;
use crate::report;
use crate::results::{Results, Reveal, Status};
use crate::store::Digest;
use crate::support::error::Result;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

/// Run the public checks on your own work, inside a handout
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  fairmark check\n  fairmark check --test pub1 --watch")]
pub struct Args {
    /// The handout, or any folder in it
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Check again each time that you save, until Ctrl-C
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    printing: Printing,
    #[command(flatten)]
    running: Running,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        let handout = Handout::find(&self.dir)?;
        let (workshop, jobs) = handout.workshop(&self.running)?;
        let session = Session {
            workshop: &workshop,
            expected: handout.expected.only(&self.printing.test)?,
            reference: None,
            jobs,
        };
        let state = || {
            Digest::of(
                &intake::open(&handout.hand_in(), &handout.expected.languages)
                    .map(|work| work.files),
            )
        };
        loop {
            let checked = self.watch.then(state);
            let exit = self.check(&handout, &session)?;
            let Some(checked) = checked else {
                return Ok(exit);
            };
            console::note("watching for changes. Press Ctrl-C to stop");
            while state() == checked {
                std::thread::sleep(Duration::from_millis(250));
            }
            // An editor may save in several steps.
            std::thread::sleep(Duration::from_millis(100));
            console::print(|out| {
                write!(
                    out,
                    "{}",
                    if std::io::stdout().is_terminal() {
                        "\x1b[2J\x1b[H"
                    } else {
                        "\n"
                    }
                )
            })?;
        }
    }

    fn check(&self, handout: &Handout, session: &Session) -> Result<Exit> {
        let graded = Results::new(
            &session.expected.name,
            console::grade(session, &[handout.hand_in()]),
        );
        let results = Results {
            sandbox: session.workshop.sandbox.layers(),
            ..graded
        }
        .for_students(Reveal::Nothing);
        self.printing.format.print(&results)?;
        let own = &results.submissions[0];
        if self.printing.format == Format::Text {
            console::print(|out| report::terminal::write_first_fix(out, own))?;
        }
        Ok(match Exit::for_marks(&results, self.printing.fail_under) {
            Exit::Done
                if self.printing.fail_under.is_none()
                    && own.tests.iter().any(|test| test.status != Status::Passed) =>
            {
                Exit::Failure
            }
            exit => exit,
        })
    }
}
