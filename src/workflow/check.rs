//! Runs the public checks on a student's own work, once or after each save.

use super::handout::Handout;
use super::listener::{Listener, grade_with_progress, start_job};
use crate::engine::{Assignment, Engine};
use crate::results::{ClassView, Results, Reveal};
use crate::store::Digest;
use crate::support::error::Result;
use crate::support::stop::Stop;
use std::thread;
use std::time::Duration;

const BETWEEN_LOOKS: Duration = Duration::from_millis(250);

/// An editor may save in several steps.
const AFTER_A_SAVE: Duration = Duration::from_millis(100);

pub struct SelfCheck<'a> {
    handout: &'a Handout,
    assignment: Assignment,
}

impl<'a> SelfCheck<'a> {
    /// Of the `wanted` tests, or of all if none is wanted.
    pub fn new(engine: &Engine, handout: &'a Handout, wanted: &[String]) -> Result<SelfCheck<'a>> {
        let assignment = Assignment::frozen(engine, handout.expected.clone().only(wanted)?);
        Ok(SelfCheck {
            handout,
            assignment,
        })
    }

    /// The view has one submission.
    pub fn run(&self, stop: Stop, listener: &dyn Listener) -> Result<ClassView> {
        let job = start_job(&self.assignment, stop, listener)?;
        let submissions = grade_with_progress(&job, &[self.handout.hand_in()], listener);

        let mut results = Results::new(&job.expected.name, submissions);
        results.sandbox = job.sandbox().layers();
        Ok(ClassView::of(&results, Reveal::Nothing))
    }

    /// Runs the checks, gives the outcome to `show`, and waits until the student saves again. A
    /// save during the checks ends them at once, and nothing is shown.
    pub fn run_until_next_save(
        &self,
        listener: &dyn Listener,
        show: impl FnOnce(ClassView) -> Result<()>,
    ) -> Result<()> {
        let checked = self.fingerprint();
        let stop = Stop::without_deadline();

        thread::scope(|scope| {
            scope.spawn(|| self.cancel_on_change(checked, &stop));

            let outcome = self.run(stop.clone(), listener);
            if stop.check().is_err() {
                return Ok(());
            }
            // After an error, the scope must not wait for a save.
            outcome.and_then(show).inspect_err(|_| stop.cancel())
        })?;

        thread::sleep(AFTER_A_SAVE);
        Ok(())
    }

    fn cancel_on_change(&self, checked: Digest, stop: &Stop) {
        while stop.check().is_ok() && self.fingerprint() == checked {
            thread::sleep(BETWEEN_LOOKS);
        }
        stop.cancel();
    }

    fn fingerprint(&self) -> Digest {
        Digest::of(&self.handout.work().map(|work| work.files))
    }
}
