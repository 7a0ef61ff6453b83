//! A spec that is ready to have its claims tried and its mutants graded.

use super::manifest::Manifest;
use crate::engine::{Assignment, Engine, Job};
use crate::sandbox::Hidden;
use crate::support::error::Result;
use crate::support::stop::Stop;
use crate::workflow::listener::{Listener, start_job};

pub struct Verifier {
    pub job: Job,
    _hidden: Vec<Hidden>,
}

impl Verifier {
    /// Its programs are kept away from the answers and the solutions of `all` the specs.
    pub fn start(
        engine: &Engine,
        manifest: &Manifest,
        all: &[Manifest],
        listener: &dyn Listener,
    ) -> Result<Verifier> {
        let mut hidden = Vec::new();
        for each in all {
            hidden.push(engine.hide_answers(&each.spec)?);
            hidden.push(engine.hide(&each.solution_folders)?);
        }

        let assignment = Assignment::of_spec(engine, &manifest.spec, &[])?;
        let mut job = start_job(&assignment, Stop::without_deadline(), listener)?;
        job.trusts_reference = true;
        Ok(Verifier {
            job,
            _hidden: hidden,
        })
    }
}
