//! Spends one of a student's tokens. The student reads all that comes of this.

use super::listener::{Listener, grade_with_progress};
use crate::course::tokens::{self, Answer, Ledger};
use crate::engine::{Assignment, Engine, Job};
use crate::intake::HandIn;
use crate::results::{ClassView, Results, Reveal};
use crate::spec::Spec;
use crate::support::error::{Context, Result};
use crate::support::stop::Stop;
use crate::support::text::escape;
use jiff::Timestamp;
use std::path::PathBuf;
use std::sync::Arc;

pub struct Request {
    pub spec: PathBuf,
    pub hand_in: PathBuf,
    pub student: String,
    /// By default it is `ledger.json`, beside the spec.
    pub ledger: Option<PathBuf>,
    /// When the student asked.
    pub at: Timestamp,
}

/// The view has one submission.
pub fn release(
    engine: &Engine,
    request: &Request,
    stop: Stop,
    listener: &dyn Listener,
) -> Result<(Answer, ClassView)> {
    let spec = Arc::new(Spec::load(&request.spec)?);
    request.hand_in.metadata().reading(&request.hand_in)?;
    let ledger = request
        .ledger
        .clone()
        .unwrap_or(spec.source.folder().join("ledger.json"));

    // The job's warnings are not passed on, since they may name a hidden file.
    let _hidden = engine.hide(&[request.hand_in.clone(), ledger.clone()])?;
    let mut job = Job::start(&Assignment::of_spec(engine, &spec, &[])?, stop)?;
    Arc::make_mut(&mut job.expected).hide_secret_tasks();

    let hand_in = HandIn::at(&request.hand_in);
    let mut submission = grade_with_progress(&job, &[hand_in], listener).remove(0);
    submission.id = escape(&request.student);

    let (answer, release) = Ledger::update(&ledger, &spec.name, &request.student, |spends| {
        tokens::request(&spec.tokens, spends, &submission, request.at)
    })?;

    let mut view = ClassView::of(&Results::new(&spec.name, vec![submission]), Reveal::Nothing);
    view.submissions[0].release = Some(release);
    Ok((answer, view))
}
