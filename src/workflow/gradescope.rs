//! Grades the one hand-in of a Gradescope container, and leaves the results where the platform
//! reads them.

use crate::course::tokens::{self, Metadata, REQUEST_FILE};
use crate::engine::frozen::Expected;
use crate::engine::{Assignment, CacheSettings, Engine, Job, Settings};
use crate::intake::{self, HandIn};
use crate::report::gradescope;
use crate::results::{Release, Reveal, StudentView, Submission, Withheld};
use crate::sandbox::Isolation;
use crate::spec::Tokens;
use crate::support::error::{Error, Result};
use crate::support::files::write_whole;
use crate::support::stop::Stop;
use serde_json::Value;
use std::path::Path;

/// What the platform puts in `/autograder`.
const SOURCE: &str = "source";
const RESULTS: &str = "results";
const SUBMISSION: &str = "submission";
const METADATA: &str = "submission_metadata.json";

/// Whatever happens, `root` is left with results that carry the student's tokens on. The submission
/// that this gives is for staff.
pub fn run_autograder(root: &Path, isolation: Isolation, stop: Stop) -> Result<Submission> {
    let mut metadata = Metadata::read(&root.join(METADATA));
    let expected = Expected::load(&root.join(SOURCE));
    let name = expected.as_ref().map_or("", |expected| &expected.name);
    let tokens_as_they_were = metadata.extra_data(name);

    // These stand if the process is killed.
    let why = "the grader was stopped before it had finished";
    save(
        root,
        &gradescope::withheld(why, tokens_as_they_were.clone()),
    )?;

    let outcome =
        expected.and_then(|expected| grade(root, expected, &mut metadata, isolation, stop));
    match outcome {
        Ok((submission, results)) => {
            save(root, &results)?;
            Ok(submission)
        }
        Err(error) => {
            let why = error.to_string();
            save(root, &gradescope::withheld(&why, tokens_as_they_were))?;
            Err(Error::Grader(why))
        }
    }
}

/// The submission, and the results for the platform.
fn grade(
    root: &Path,
    expected: Expected,
    metadata: &mut Metadata,
    isolation: Isolation,
    stop: Stop,
) -> Result<(Submission, Value)> {
    // The platform shows more cores than it gives, and has memory for one program.
    let engine = Engine::new(Settings {
        diagnoses: true,
        threads: 1,
        cache: CacheSettings::default(),
        // `setup.sh` has fetched them.
        libraries: Some(root.to_owned()),
        isolation,
    })?;
    let _hidden =
        engine.hide(&[SOURCE, RESULTS, SUBMISSION, METADATA].map(|name| root.join(name)))?;

    let job = Job::start(&Assignment::frozen(&engine, expected), stop)?;
    let hand_in = HandIn::at(&root.join(SUBMISSION));
    let submission = job.grade_one(&hand_in);

    let mut now = StudentView::of(&submission, Reveal::Nothing);
    if job.expected.has_release_checks() {
        now.release = Some(answer_request(
            &hand_in,
            &submission,
            &job.expected.tokens,
            metadata,
        ));
    }
    let later = StudentView::of(&submission, Reveal::Outcomes);

    let may_have_provoked = matches!(
        submission.withheld(),
        Some(Withheld::Grader(reason)) if reason.is_provokable_fault()
    );
    let extra_data = metadata.extra_data(&job.expected.name);
    let results = gradescope::results(&now, &later, may_have_provoked, extra_data);
    Ok((submission, results))
}

/// Spends a token if the hand-in asks for that. Otherwise it says how to ask.
fn answer_request(
    hand_in: &HandIn,
    submission: &Submission,
    terms: &Tokens,
    metadata: &mut Metadata,
) -> Release {
    let Some(now) = metadata.created_at else {
        return Release {
            message: "The time of this hand-in is not known, so no token can be spent.".into(),
            ..Release::default()
        };
    };

    if intake::has_file(hand_in, REQUEST_FILE) {
        let (_, release) = tokens::request(terms, &mut metadata.spends, submission, now);
        return release;
    }

    let mut release = tokens::without_request(terms, &metadata.spends, now);
    release.message += &format!(" To spend one, add a file named {REQUEST_FILE} to your hand-in.");
    release
}

fn save(root: &Path, results: &Value) -> Result<()> {
    let path = root.join(RESULTS).join("results.json");
    write_whole(&path, |file| Ok(serde_json::to_writer(file, results)?))
}
