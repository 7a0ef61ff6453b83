//! How a workflow tells its caller what happens along the way.

use super::reference;
use crate::engine::{Assignment, Job};
use crate::intake::HandIn;
use crate::results::Submission;
use crate::support::error::Result;
use crate::support::parallel::lock;
use crate::support::stop::Stop;
use std::sync::Mutex;

/// It is called with the number of steps just done, and dropped when the work ends.
pub type Progress = Box<dyn Fn(usize) + Sync>;

pub trait Listener: Sync {
    /// Something may be wrong, though the work goes on.
    fn warn(&self, message: &str);

    fn note(&self, message: &str);

    /// Long work begins, which has so many steps.
    fn begin(&self, doing: &'static str, steps: usize) -> Progress;

    fn warn_of(&self, warnings: &[String]) {
        for warning in warnings {
            self.warn(warning);
        }
    }
}

/// Keeps all that it is told, for a caller that shows it later.
#[derive(Default)]
pub struct Notebook(Mutex<Vec<String>>);

impl Notebook {
    pub fn lines(&self) -> Vec<String> {
        lock(&self.0).clone()
    }
}

impl Listener for Notebook {
    fn warn(&self, message: &str) {
        self.note(message);
    }

    fn note(&self, message: &str) {
        lock(&self.0).push(message.to_owned());
    }

    fn begin(&self, _: &'static str, _: usize) -> Progress {
        Box::new(|_| {})
    }
}

/// Starts a job, and passes on its warnings about the spec.
pub fn start_job(assignment: &Assignment, stop: Stop, listener: &dyn Listener) -> Result<Job> {
    for track in assignment.tracks_to_fetch_for()? {
        let (language, wanted) = (&track.language, track.dependencies.in_words());
        listener.note(&format!(
            "setting up the {language} dependencies, which is done only once: {wanted}"
        ));
    }

    let job = Job::start(assignment, stop)?;
    listener.warn_of(&job.warnings);
    Ok(job)
}

/// Grades, and warns once of the checks that the reference fails. The warning may name hidden ones.
pub fn grade_for_staff(job: &Job, hand_ins: &[HandIn], listener: &dyn Listener) -> Vec<Submission> {
    // For one hand-in, it costs far less to try the reference only on what that fails.
    if let [_] = hand_ins {
        let submissions = grade_with_progress(job, hand_ins, listener);
        listener.warn_of(reference::warning(job).as_slice());
        return submissions;
    }

    job.try_reference();
    listener.warn_of(reference::warning(job).as_slice());
    grade_with_progress(job, hand_ins, listener)
}

pub fn grade_with_progress(
    job: &Job,
    hand_ins: &[HandIn],
    listener: &dyn Listener,
) -> Vec<Submission> {
    let progress = listener.begin("grading", hand_ins.len() * job.expected.tasks().count());
    job.grade(hand_ins, &progress)
}
