//! `fairmark gradescope`, which a bundle's `run_autograder` calls.

use super::options::Isolation;
use super::{Exit, console};
use crate::course::tokens::{self, Metadata, REQUEST_FILE};
use crate::engine::frozen::{self, Expected};
use crate::engine::{self, Session, Settings};
use crate::intake::HandIn;
use crate::report::{self, gradescope};
use crate::results::{Release, Reveal};
use crate::support::error::{Error, Result};
use crate::support::files::write_whole;
use crate::support::stop::Stop;
use crate::support::units::Time;
use serde_json::Value;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Gradescope's /autograder
    root: PathBuf,
    /// Stop grading after this long
    #[arg(long)]
    within: Time,
    #[command(flatten)]
    isolation: Isolation,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        let deadline = Stop::after(self.within.0);
        let save = |results: &Value| {
            write_whole(&self.root.join("results/results.json"), |file| {
                Ok(serde_json::to_writer(file, results)?)
            })
        };
        let mut metadata = Metadata::read(&self.root.join("submission_metadata.json"));
        let expected = Expected::load(&self.root.join("source"));
        let unchanged =
            metadata.extra_data(expected.as_ref().map_or("", |expected| &expected.name));
        // If this process is killed, the ledger is carried on all the same.
        save(&gradescope::withheld(
            "the grader was stopped before it had finished",
            unchanged.clone(),
        ))?;
        match expected.and_then(|expected| self.grade(expected, &mut metadata, deadline)) {
            Ok(results) => save(&results).map(|()| Exit::Done),
            Err(error) => save(&gradescope::withheld(&error.to_string(), unchanged))
                .and(Err(Error::Grader(error.to_string()))),
        }
    }

    fn grade(&self, expected: Expected, metadata: &mut Metadata, deadline: Stop) -> Result<Value> {
        let secrets = [
            "source",
            "results",
            "submission",
            "submission_metadata.json",
        ]
        .map(|name| self.root.join(name));
        // The platform shows more cores than it gives, and has memory for one program.
        let workshop = Settings {
            jobs: 1,
            cache: None,
            isolation: self.isolation.isolation(),
            secrets: secrets.into(),
            stop: deadline,
        }
        .workshop(expected.build_limits, &console::warn)?;
        let session = Session {
            workshop: &workshop,
            expected,
            reference: None,
            jobs: 1,
        };
        let hand_in = HandIn::at(&self.root.join("submission"));
        let mut submission =
            engine::grade(&session, std::slice::from_ref(&hand_in), &|_| {}).swap_remove(0);
        // Only staff can read what is printed.
        console::print(|out| write!(out, "{}", report::terminal::plain(&submission)))?;
        let frozen::Expected { name, tokens, .. } = &session.expected;
        submission.release = session.expected.has_release_checks().then(|| {
            let Some(now) = metadata.created_at else {
                return Release {
                    message: "The time of this hand-in is not known, so no token can be spent."
                        .into(),
                    ..Release::default()
                };
            };
            if hand_in.has_file(REQUEST_FILE) {
                return tokens::request(tokens, &mut metadata.spends, &submission, now);
            }
            let mut status = tokens::status(tokens, &metadata.spends, now);
            status.message +=
                &format!(" To spend one, add a file named {REQUEST_FILE} to your hand-in.");
            status
        });
        Ok(gradescope::results(
            &submission.for_student(Reveal::Nothing),
            &submission.for_student(Reveal::Outcomes),
            metadata.extra_data(name),
        ))
    }
}
