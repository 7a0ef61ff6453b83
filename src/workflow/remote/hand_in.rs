//! Sends a student's files to the server, and waits for what comes of them.

use super::client::Client;
use super::wire::AttemptDetails;
use crate::support::error::{Context, Error, Result};
use crate::support::http::segment;
use crate::support::text::count;
use crate::workflow::handout::Handout;
use crate::workflow::listener::Listener;
use crate::workflow::pack::write_zip;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};
use ureq::unversioned::multipart::Form;

const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

/// A server that restarts is back within this.
const PATIENCE: Duration = Duration::from_secs(15);

/// Nothing is built first, since the time of a hand-in is when it arrives. Gives the receipt.
/// `named` is the path that the student gave.
pub fn send(
    client: &Client,
    handout: &Handout,
    named: &Path,
    anyway: bool,
    listener: &dyn Listener,
) -> Result<AttemptDetails> {
    let work = handout.work().map_err(Error::Usage)?;
    for note in &work.notes {
        listener.note(&note.to_string());
    }

    if work.files.is_empty() {
        return Err(Error::Usage(format!(
            "Nothing was handed in: the handout's folder has no file to grade. The assignment \
             takes {}",
            handout.expected.wanted_files()
        )));
    }

    if !anyway {
        handout.check_is_meant(named, &work)?;
    }

    let folder = tempfile::tempdir().or_grader("make a temporary folder")?;
    let path = folder.path().join("hand-in.zip");
    write_zip(&path, &work.files)?;

    let mut form = Form::new();
    if anyway {
        form = form.text("anyway", "yes");
    }
    form = form.file("files", &path).or_grader("read the archive")?;
    client.post(
        &format!("/api/assignments/{}/attempts", segment(handout.name())),
        form,
    )
}

/// Asks again until the public results are there, and the answer to any request for a token.
pub fn follow(
    client: &Client,
    mut attempt: AttemptDetails,
    listener: &dyn Listener,
) -> Result<AttemptDetails> {
    if attempt.ahead > 0 {
        listener.note(&format!(
            "waiting behind {}. You need not wait: `fairmark status` shows the results later",
            count(attempt.ahead, "hand-in")
        ));
    }

    let (mut pause, mut last_answer) = (FIRST_PAUSE, Instant::now());
    while !attempt.is_settled() {
        thread::sleep(pause);
        pause = LONGEST_PAUSE.min(pause * 5 / 4);
        match client.attempt(attempt.line.receipt) {
            Ok(fresh) => (attempt, last_answer) = (fresh, Instant::now()),
            Err(Error::Grader(_)) if last_answer.elapsed() < PATIENCE => {}
            Err(error) => return Err(error),
        }
    }
    Ok(attempt)
}
