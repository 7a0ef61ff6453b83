//! `fairmark release`

use super::options::{Format, Running};
use super::{Exit, console};
use crate::course::tokens::{self, Ledger};
use crate::engine::Session;
use crate::intake::HandIn;
use crate::results::{Results, Reveal, Visibility};
use crate::spec::Spec;
use crate::support::error::{Context, Result};
use jiff::Timestamp;
use std::path::PathBuf;

/// Spend one of a student's tokens, and print what it reveals
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  fairmark release lab1 ada.zip --student ada --ledger tokens/lab1.json"
)]
pub struct Args {
    /// A folder with spec.toml, or that file
    spec: PathBuf,
    /// The student's folder, archive or file
    submission: PathBuf,
    /// Whose token it is
    #[arg(long, value_name = "ID", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    student: String,
    /// The file that records the tokens spent [default: ledger.json beside the spec]
    #[arg(long, value_name = "FILE")]
    ledger: Option<PathBuf>,
    /// When the student asked, such as 2031-03-04T09:15:00Z [default: now]
    #[arg(long, value_name = "TIME")]
    at: Option<Timestamp>,
    /// How to print the results
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    running: Running,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        let now = self.at.unwrap_or_else(|| {
            Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default()
        });
        let spec = Spec::load(&self.spec)?;
        self.submission.metadata().reading(&self.submission)?;
        let ledger = self
            .ledger
            .clone()
            .unwrap_or_else(|| spec.source.folder().join("ledger.json"));
        let settings = self.running.settings(
            [
                spec.secrets(),
                vec![self.submission.clone(), ledger.clone()],
            ]
            .concat(),
        );
        let workshop = settings.workshop(spec.build_limits, &console::warn)?;
        // A warning about the spec may name a hidden file, and the student reads all that this prints.
        let mut session = Session::open(&spec, &workshop, &[], settings.jobs, &|_| {})?;
        session
            .expected
            .blank(|check| check.visibility == Visibility::Secret);
        let mut submission =
            console::grade(&session, &[HandIn::at(&self.submission)]).swap_remove(0);
        let failed = submission
            .clone()
            .up_to(Visibility::Release)
            .withheld
            .is_some();
        submission.id = crate::support::text::escape(&self.student);
        submission.release = Some(Ledger::update(
            &ledger,
            &spec.name,
            &self.student,
            |spends| tokens::request(&spec.tokens, spends, &submission, now),
        )?);
        self.format
            .print(&Results::new(&spec.name, vec![submission]).for_students(Reveal::Nothing))?;
        Ok(if failed { Exit::Withheld } else { Exit::Done })
    }
}
