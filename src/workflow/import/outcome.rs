//! What an import comes to, whatever was imported.

use crate::engine::{Assignment, Engine, Job};
use crate::results::Points;
use crate::spec::Spec;
use crate::support::error::Result;
use crate::support::stop::Stop;
use crate::workflow::listener::{Listener, start_job};
use std::path::Path;
use std::sync::Arc;

pub const SPEC: &str = "spec.toml";

pub struct Imported {
    pub framework: &'static str,
    pub reference_folder: &'static str,
    /// Whether students are told what to do.
    pub has_text: bool,
    /// A file of the project that may do so. It is not copied, since it may be for staff alone.
    pub likely_text: Option<String>,
    /// The path of a file that students hand in, if there is no starter.
    pub wanted_starter: Option<String>,
    /// What could not be carried over, a line each.
    pub left_behind: Vec<String>,
    /// The error says what has yet to be done before the spec works.
    pub trial: Result<Tried, String>,
}

pub struct Tried {
    pub tests: usize,
    /// For each test of the spec.
    pub points: Vec<Points>,
    /// How many sample solutions get the verdict that they came with.
    pub samples_borne_out: usize,
    /// What the solutions get that they should not, in words.
    pub failures: Option<String>,
}

/// A job on the spec that has just been written.
pub fn start(engine: &Engine, folder: &Path, listener: &dyn Listener) -> Result<Job> {
    let spec = Arc::new(Spec::load(folder)?);
    let assignment = Assignment::of_spec(engine, &spec, &[])?;
    start_job(&assignment, Stop::without_deadline(), listener)
}
