//! The workers of an engine. They are started when needed, reused between jobs, and retired.

use super::layers::{Isolation, Layer, Refusal, isolates_files};
use super::protocol::Setup;
use super::secrets::{Hidden, Secrets};
use super::turns::Turns;
use super::worker::Worker;
use crate::store::{Digest, Scratch};
use crate::support::error::{Error, Result};
use crate::support::parallel::lock;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

/// A worker holds the system as it was when the worker started: its libraries, and the layers that
/// could be set up then. So none is kept for long.
const MAX_AGE: Duration = Duration::from_secs(600);

const UNCONFINED_ADVICE: &str = "--unconfined grades anyway, for hand-ins that you trust";

pub struct Pool {
    isolation: Isolation,
    /// The one that was used last is at the end.
    idle: Mutex<Vec<Worker>>,
    max_idle: usize,
    secrets: Mutex<Secrets>,
    _own_secrets: Hidden,
    pub(super) turns: Turns,
    /// Declared last, so that the supervisors have ended before their folders go.
    pub scratch: Scratch,
}

impl Pool {
    pub fn new(isolation: Isolation, max_idle: usize) -> Result<Pool> {
        let scratch = Scratch::new()?;
        let mut secrets = Secrets::default();
        let own_secrets = secrets.hide(&[scratch.private()])?;

        Ok(Pool {
            isolation,
            idle: Mutex::default(),
            max_idle,
            secrets: Mutex::new(secrets),
            _own_secrets: own_secrets,
            turns: Turns::default(),
            scratch,
        })
    }

    /// Keeps every run that starts from now on away from these paths, wherever they are stored.
    pub fn hide(&self, paths: &[PathBuf]) -> Result<Hidden> {
        lock(&self.secrets).hide(paths)
    }

    /// A worker whose programs can read these tools, and which is kept for this interpreter.
    pub(super) fn take(&self, tools: &[PathBuf], warm: Option<Digest>) -> Result<Worker> {
        if let Some(worker) = self.take_idle(|it| it.tools == tools && it.kept_for == warm) {
            return Ok(worker);
        }
        let mut worker = self.start(tools)?;
        worker.kept_for = warm;
        Ok(worker)
    }

    pub(super) fn takes_shortcuts(&self) -> bool {
        !self.isolation.shuns_shortcuts
    }

    /// A worker with any tools, or none.
    pub(super) fn take_any(&self) -> Result<Worker> {
        match self.take_idle(|_| true) {
            Some(worker) => Ok(worker),
            None => self.start(&[]),
        }
    }

    pub(super) fn give_back(&self, worker: Worker) {
        let mut idle = lock(&self.idle);
        idle.push(worker);
        let excess = idle.len().saturating_sub(self.max_idle);
        let retired: Vec<Worker> = idle.drain(..excess).collect();

        // Ending a worker takes a moment, for which the others should not wait.
        drop(idle);
        drop(retired);
    }

    fn take_idle(&self, fits: impl Fn(&Worker) -> bool) -> Option<Worker> {
        let secrets_version = lock(&self.secrets).version();
        let mut idle = lock(&self.idle);
        let retired: Vec<Worker> = idle
            .extract_if(.., |worker| {
                worker.secrets_version < secrets_version
                    || worker.age() > MAX_AGE
                    || !worker.is_alive()
            })
            .collect();
        let found = idle.iter().rposition(fits).map(|index| idle.remove(index));

        drop(idle);
        drop(retired);
        found
    }

    /// Tries each layer for real. Unless that is allowed, a host that cannot isolate files is
    /// refused.
    fn start(&self, tools: &[PathBuf]) -> Result<Worker> {
        let mut gaps = self.isolation.switched_off();
        let (secrets, secrets_version) = {
            let secrets = lock(&self.secrets);
            (Vec::from_iter(secrets.paths()), secrets.version())
        };

        let worker = loop {
            let setup = Setup {
                folder: self.scratch.fresh_folder(),
                tools: tools.to_vec(),
                secrets: secrets.clone(),
                gaps: gaps.clone(),
                has_first_landlock: self.isolation.without.contains(&Layer::LandlockRenames),
            };
            match Worker::start(setup, secrets_version) {
                Ok(worker) => break worker,
                Err(Refusal::Layer(layer, why)) => gaps.insert(layer, why),
                Err(Refusal::Uid(why)) if self.isolation.may_be_unconfined => {
                    gaps.insert(Layer::Uid, why)
                }
                Err(Refusal::Uid(why)) => {
                    return Err(Error::Usage(format!("{why}\n{UNCONFINED_ADVICE}")));
                }
                Err(Refusal::Other(why)) => {
                    return Err(Error::Grader(format!("cannot start a supervisor: {why}")));
                }
            };
        };

        if !isolates_files(&worker.gaps) && !self.isolation.may_be_unconfined {
            return Err(Error::Usage(format!(
                "this machine cannot keep student code away from your files. \
                 `fairmark doctor` says why, and {UNCONFINED_ADVICE}"
            )));
        }
        Ok(worker)
    }
}
