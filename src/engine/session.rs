//! Sets up all that grading needs from a spec: the workshop, the reference and the frozen cases.

use crate::build::{Builder, Workshop};
use crate::engine::frozen::{self, Expected, Oracle};
use crate::intake::{self, HandIn};
use crate::sandbox::{Isolation, Limits, Pool, Sandbox};
use crate::spec::Spec;
use crate::store::Cache;
use crate::support::error::{Error, Result};
use crate::support::units::Size;
use std::path::PathBuf;

/// How to grade, as against what.
#[derive(Clone)]
pub struct Settings {
    pub jobs: usize,
    /// The cache's folder and its bound.
    pub cache: Option<(PathBuf, Size)>,
    pub isolation: Isolation,
    pub secrets: Vec<PathBuf>,
    pub stop: crate::support::stop::Stop,
}

impl Settings {
    pub fn workshop(&self, build_limits: Limits, warn: &dyn Fn(&str)) -> Result<Workshop> {
        let open = |(path, bound): &(PathBuf, Size)| {
            let cache = Cache::open(path, *bound);
            cache
                .inspect_err(|cause| {
                    warn(&format!(
                        "going on without a cache: cannot use {}: {cause}",
                        path.display()
                    ))
                })
                .ok()
        };
        let cache: Cache = self.cache.as_ref().and_then(open).unwrap_or_default();
        let pool = std::sync::Arc::new(Pool::new(self.isolation.clone(), 4 * self.jobs + 4)?);
        let hidden = pool.hide(
            &[
                self.secrets.clone(),
                Vec::from_iter(cache.path().map(PathBuf::from)),
            ]
            .concat(),
        )?;
        let mut workshop =
            Workshop::new(Sandbox::open(pool, self.stop.clone())?, cache, build_limits);
        workshop.hidden = Some(hidden);
        Ok(workshop)
    }
}

/// An assignment that is ready to grade.
pub struct Session<'a> {
    pub workshop: &'a Workshop,
    pub expected: Expected,
    pub reference: Option<Builder<'a>>,
    pub jobs: usize,
}

impl<'a> Session<'a> {
    /// Resolves the `wanted` tests of a spec, or all of them.
    pub fn open(
        spec: &'a Spec,
        workshop: &'a Workshop,
        wanted: &[String],
        jobs: usize,
        warn: &dyn Fn(&str),
    ) -> Result<Self> {
        let open = |path: &PathBuf| match intake::open(&HandIn::at(path), &spec.languages) {
            Ok(work) if work.files.is_empty() => Err(Error::in_file(
                path,
                "the reference has none of the files that a student hands in",
            )),
            Ok(work) => Ok(Builder::new(workshop, work.language, work.files)),
            Err(why) => Err(Error::in_file(
                path,
                format!("the reference cannot be read: {why}"),
            )),
        };
        let reference = spec.reference.as_ref().map(open).transpose()?;
        let oracle = Oracle {
            reference: reference.as_ref(),
            scratch: workshop.sandbox.scratch(),
            afresh: false,
        };
        let (expected, warnings) = frozen::resolve(spec, oracle, wanted, jobs)?;
        warnings.iter().for_each(|warning| warn(warning));
        Ok(Session {
            workshop,
            expected,
            reference,
            jobs,
        })
    }
}
