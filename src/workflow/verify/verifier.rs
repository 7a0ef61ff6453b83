//! A spec that is ready to have its claims tried and its mutants graded.

use super::manifest::Manifest;
use crate::engine::{Assignment, Engine, Job};
use crate::sandbox::Hidden;
use crate::support::error::Result;
use crate::support::stop::Stop;
use crate::workflow::listener::{Listener, start_job};

pub struct Verifier {
    pub job: Job,
    _hidden_solutions: Hidden,
}

impl Verifier {
    pub fn start(
        engine: &Engine,
        manifest: &Manifest,
        listener: &dyn Listener,
    ) -> Result<Verifier> {
        let hidden_solutions = engine.hide(&manifest.solution_folders)?;
        let assignment = Assignment::of_spec(engine, &manifest.spec, &[])?;

        Ok(Verifier {
            job: start_job(&assignment, Stop::without_deadline(), listener)?,
            _hidden_solutions: hidden_solutions,
        })
    }
}
