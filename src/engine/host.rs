//! The engine: what all grading on this machine shares, which is the sandbox's pool and the cache.

use super::secrets::places_of_answers;
use crate::build::{BuildContext, Demand, Libraries};
use crate::sandbox::{Hidden, Isolation, Limits, Pool, Sandbox};
use crate::spec::Spec;
use crate::store::Cache;
use crate::support::error::{Context, Result};
use crate::support::stop::Stop;
use crate::support::units::Size;
use std::path::PathBuf;
use std::sync::Arc;

const LIBRARIES: &str = "fairmark-libraries";

/// How to grade, whatever is graded.
#[derive(Clone)]
pub struct Settings {
    /// How many programs a job builds or runs at once.
    pub threads: usize,
    pub cache: CacheSettings,
    /// The folder in which dependencies are kept, in one of their own. With none, they go with the
    /// engine.
    pub libraries: Option<PathBuf>,
    pub isolation: Isolation,
    /// Whether failures are diagnosed.
    pub diagnoses: bool,
}

/// The default keeps nothing.
#[derive(Clone, Default)]
pub struct CacheSettings {
    /// The folder for a cache that outlives the engine, and how large that may grow.
    pub lasting: Option<(PathBuf, Size)>,
    /// If there is no lasting cache, keep one that goes with the engine.
    pub or_temporary: bool,
}

/// A clone is the same engine. Its supervisors and temporary files go with the last clone.
#[derive(Clone)]
pub struct Engine(Arc<Shared>);

struct Shared {
    threads: usize,
    diagnoses: bool,
    warning: Option<String>,
    cache: Arc<Cache>,
    libraries: Libraries,
    demand: Arc<Demand>,
    _hidden_cache: Hidden,
    pool: Arc<Pool>,
}

impl Engine {
    pub fn new(settings: Settings) -> Result<Engine> {
        // A thread may hold a worker for the student, the reference and a checker, and have a
        // fourth for a compiler.
        let pool = Pool::new(settings.isolation, 4 * settings.threads + 4)?;

        let mut cache = Cache::default();
        let mut warning = None;
        if let Some((folder, bound)) = &settings.cache.lasting {
            match Cache::open(folder, *bound, &pool.scratch) {
                Ok(opened) => cache = opened,
                Err(cause) => {
                    let folder = folder.display();
                    warning = Some(format!(
                        "going on without a cache: cannot use {folder}: {cause}"
                    ));
                }
            }
        }
        let hidden_cache = pool.hide(&Vec::from_iter(cache.path().map(PathBuf::from)))?;

        if cache.path().is_none() && settings.cache.or_temporary {
            cache = Cache::open(&pool.scratch.private(), Size(u64::MAX), &pool.scratch)
                .or_grader("make a temporary cache")?;
        }

        let libraries = match &settings.libraries {
            Some(folder) => std::path::absolute(folder.join(LIBRARIES)).reading(folder)?,
            None => pool.scratch.fresh_folder(),
        };

        Ok(Engine(Arc::new(Shared {
            threads: settings.threads,
            diagnoses: settings.diagnoses,
            warning,
            cache: Arc::new(cache),
            libraries: Libraries(libraries),
            demand: Arc::default(),
            _hidden_cache: hidden_cache,
            pool: Arc::new(pool),
        })))
    }

    pub fn threads(&self) -> usize {
        self.0.threads
    }

    pub fn diagnoses(&self) -> bool {
        self.0.diagnoses
    }

    /// Says why the cache that was asked for is not in use.
    pub fn warning(&self) -> Option<&str> {
        self.0.warning.as_deref()
    }

    /// Keeps student code away from these paths, until the result is dropped.
    pub fn hide(&self, paths: &[PathBuf]) -> Result<Hidden> {
        self.0.pool.hide(paths)
    }

    /// The same for all that holds a spec's answers.
    pub fn hide_answers(&self, spec: &Spec) -> Result<Hidden> {
        self.hide(&places_of_answers(spec)?)
    }

    /// A fresh start for builds and runs. It fails on a host that cannot isolate them.
    pub fn build_context(&self, limits: Limits, stop: Stop) -> Result<BuildContext> {
        let sandbox = Sandbox::open(Arc::clone(&self.0.pool), stop)?;
        let cache = Arc::clone(&self.0.cache);

        // Without a cache, a shortcut serves only the job that prepared it.
        let demand = if cache.path().is_some() {
            Arc::clone(&self.0.demand)
        } else {
            Arc::default()
        };
        let libraries = self.0.libraries.clone();
        Ok(BuildContext::new(sandbox, cache, libraries, demand, limits))
    }
}
