//! `fairmark check`, which runs the public checks on a student's own work.

use super::console::{self, Console};
use super::exit::Exit;
use super::options::{PrintingFlags, RunningFlags};
use crate::report::{self, Format, Report};
use crate::results::ClassView;
use crate::support::error::{Error, Result};
use crate::support::stop::Stop;
use crate::support::text::shell_word;
use crate::workflow::check::SelfCheck;
use crate::workflow::{Handout, debug};
use std::io::IsTerminal;
use std::path::PathBuf;

const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

const ON_OWN_TESTS: &str =
    "  Your own tests earn their points only when you hand in, so those are undecided here.";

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
    printing: PrintingFlags,
    #[command(flatten)]
    running: RunningFlags,
}

impl Args {
    pub fn run(mut self) -> Result<Exit> {
        if !self.dir.exists() {
            let problem = "there is no such folder. To run one test, give --test before its name";
            return Err(Error::in_file(&self.dir, problem));
        }
        let mut handout = Handout::find(&self.dir)?;
        for name in &mut self.printing.test {
            *name = handout.pick(name);
        }
        let engine = self.running.engine_for_own_work()?;
        let check = SelfCheck::new(&engine, &handout, &self.printing.test)?;

        if !self.watch {
            return self.show(&handout, check.run(Stop::without_deadline(), &Console)?);
        }

        let between_rounds = if std::io::stdout().is_terminal() {
            CLEAR_SCREEN
        } else {
            "\n"
        };
        loop {
            check.run_until_next_save(&Console, |view| {
                self.show(&handout, view)?;
                console::note("watching for changes. Press Ctrl-C to stop");
                Ok(())
            })?;
            console::print(|out| write!(out, "{between_rounds}"))?;
        }
    }

    fn show(&self, handout: &Handout, view: ClassView) -> Result<Exit> {
        let PrintingFlags {
            format, fail_under, ..
        } = self.printing;
        let own = &view.submissions[0];
        let debuggable = debug::possible_in(handout, own);
        let mut shown = own.tests.iter();
        let has_rehearsal = shown.any(|test| handout.is_rehearsal(&test.terms.name));
        let has_failure = own.tests.iter().any(|test| test.status.is_failure());

        let (report, showing) = (Report::Students(view), self.printing.showing());
        console::print_report(&report, format, &showing)?;
        if format == Format::Text && has_rehearsal {
            console::print(|out| writeln!(out, "{ON_OWN_TESTS}"))?;
        }
        if format == Format::Text
            && let Some((check, mut lines)) = report::first_fix(&report, &showing)
        {
            if debuggable.contains(&check) {
                let check = shell_word(&check);
                lines += &format!("To run that case in a debugger: fairmark debug {check}\n");
            }
            console::print(|out| write!(out, "{lines}"))?;
        }

        match Exit::for_marks(&report, fail_under) {
            Exit::Done if has_failure && fail_under.is_none() => Ok(Exit::Failure),
            exit => Ok(exit),
        }
    }
}
