//! An assignment that an engine can grade: from its spec, or frozen in a handout or a bundle.

use super::frozen::{Expected, FrozenReference, Resolution, Selection, resolve};
use super::host::Engine;
use super::secrets::secrets_of;
use crate::check::{Keys, Oracle};
use crate::intake::{self, HandIn, Work};
use crate::language::Track;
use crate::sandbox::{Hidden, Limits};
use crate::spec::Spec;
use crate::store::Files;
use crate::support::error::{Error, Result};
use crate::support::parallel::lock;
use crate::support::stop::Stop;
use std::path::Path;
use std::sync::{Arc, Mutex};

/// A clone is the same assignment. Making one builds and runs nothing.
#[derive(Clone)]
pub struct Assignment {
    origin: Arc<Origin>,
    pub(super) engine: Engine,
}

enum Origin {
    Spec(Box<FromSpec>),
    Frozen(Arc<Expected>),
}

struct FromSpec {
    spec: Arc<Spec>,
    keys: Vec<Vec<Keys>>,
    selection: Selection,
    reference: Option<Work>,
    /// Set by the first job that works out every case.
    resolved: Mutex<Option<Resolution>>,
    _hidden: Hidden,
}

impl Assignment {
    /// The `wanted` tests of a spec and those that they need, or all if none is wanted. The spec's
    /// files are hidden from student code for as long as this lives.
    pub fn of_spec(engine: &Engine, spec: &Arc<Spec>, wanted: &[String]) -> Result<Assignment> {
        let reference = match &spec.reference {
            Some(path) => Some(open_reference(path, spec)?),
            None => None,
        };
        let selection = Selection::in_spec(spec, wanted)?;
        let keys = Keys::read_all(spec)?;

        let from_spec = FromSpec {
            _hidden: engine.hide(&secrets_of(spec, &keys))?,
            spec: Arc::clone(spec),
            keys,
            selection,
            reference,
            resolved: Mutex::default(),
        };
        Ok(Assignment {
            origin: Arc::new(Origin::Spec(Box::new(from_spec))),
            engine: engine.clone(),
        })
    }

    pub fn frozen(engine: &Engine, expected: Expected) -> Assignment {
        Assignment {
            origin: Arc::new(Origin::Frozen(Arc::new(expected))),
            engine: engine.clone(),
        }
    }

    /// Its track and its files.
    pub fn reference(&self) -> Option<(&Arc<Track>, &Files)> {
        match &*self.origin {
            Origin::Spec(from_spec) => {
                let work = from_spec.reference.as_ref()?;
                Some((&work.track, &work.files))
            }
            Origin::Frozen(expected) => {
                let reference = expected.reference.as_ref()?;
                let mut tracks = expected.tracks.iter();
                let track = tracks.find(|track| track.language == reference.language)?;
                Some((track, &reference.files))
            }
        }
    }

    /// The same, for grading without the spec.
    pub fn frozen_reference(&self) -> Option<FrozenReference> {
        self.reference().map(|(track, files)| FrozenReference {
            language: track.language.clone(),
            files: files.clone(),
        })
    }

    /// The tracks whose dependencies will be fetched when they are first needed.
    pub fn tracks_to_fetch_for(&self) -> Result<Vec<Arc<Track>>> {
        let mut tracks = match &*self.origin {
            Origin::Spec(from_spec) => from_spec.spec.tracks.clone(),
            Origin::Frozen(expected) => expected.tracks.clone(),
        };
        tracks.retain(|track| track.dependencies.need_fetching());

        if !tracks.is_empty() {
            let context = self
                .engine
                .build_context(self.build_limits(), Stop::without_deadline())?;
            tracks.retain(|track| context.has_yet_to_fetch(track));
        }
        Ok(tracks)
    }

    pub(super) fn build_limits(&self) -> Limits {
        match &*self.origin {
            Origin::Spec(from_spec) => from_spec.spec.build_limits,
            Origin::Frozen(expected) => expected.build_limits,
        }
    }

    /// The cases with their answers. They are worked out once, unless the oracle is to be asked
    /// afresh. What a fault of the grader left incomplete is not kept, so the next job tries again.
    pub(super) fn resolve(&self, oracle: Oracle, threads: usize) -> Result<Resolution> {
        let from_spec = match &*self.origin {
            Origin::Spec(from_spec) => from_spec,
            Origin::Frozen(expected) => {
                return Ok(Resolution {
                    expected: Arc::clone(expected),
                    warnings: Vec::new(),
                });
            }
        };
        let FromSpec {
            spec,
            keys,
            selection,
            resolved,
            ..
        } = &**from_spec;

        if oracle.afresh {
            return resolve(spec, keys, selection, oracle, threads);
        }
        if let Some(kept) = lock(resolved).clone() {
            return Ok(kept);
        }

        // The lock is not held meanwhile, so that no job waits for another past its own deadline.
        let resolution = resolve(spec, keys, selection, oracle, threads)?;
        if resolution.expected.first_fault().is_some() {
            return Ok(resolution);
        }
        Ok(lock(resolved).get_or_insert(resolution).clone())
    }
}

fn open_reference(path: &Path, spec: &Spec) -> Result<Work> {
    let problem = match intake::open(&HandIn::at(path), &spec.tracks) {
        Ok(work) if !work.files.is_empty() => return Ok(work),
        Ok(_) => "the reference has none of the files that a student hands in".into(),
        Err(why) => format!("the reference cannot be read: {why}"),
    };
    Err(Error::in_file(path, problem))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::Runner;
    use crate::check::fake::{FakeRun, FakeRunner};
    use crate::check::testing::spec_with;
    use crate::engine::testing::engine;
    use crate::store::{Cache, Scratch};

    fn resolve_with(assignment: &Assignment, reference: &dyn Runner) -> Arc<Expected> {
        let oracle = Oracle {
            reference: Some(reference),
            cache: &Cache::default(),
            scratch: &Scratch::new().unwrap(),
            afresh: false,
        };
        assignment.resolve(oracle, 1).unwrap().expected
    }

    #[test]
    fn answers_are_kept_but_a_fault_is_not() {
        let spec = spec_with(
            "[[test]]\nname = 't'\npoints = 1\n\
             [[test.check]]\nkind = 'output'\nprogram = 'main'\nstdin = '1'\n\
             from_reference = ['stdout']",
        );
        let assignment = Assignment::of_spec(&engine(), &Arc::new(spec), &[]).unwrap();
        let broken =
            FakeRunner::that_may_not_build(|_| Err(Error::Grader("no disk".into()).into()));
        let working = FakeRunner::new(|asked| FakeRun::printing(asked.stdin()));

        assert_eq!(
            resolve_with(&assignment, &broken).first_fault(),
            Some("no disk")
        );
        assert_eq!(resolve_with(&assignment, &working).first_fault(), None);
        assert_eq!(resolve_with(&assignment, &working).first_fault(), None);
        assert_eq!(working.runs(), 1);
    }
}
