//! What all the builds of one job share: the sandbox, the cache, the toolchains, and the products
//! that serve a whole class.

use super::demand::Demand;
use super::executable::LeakChecker;
use super::failure::FailedStep;
use super::libraries::Libraries;
use crate::language::plan::{self, Program, Tools};
use crate::language::{Language, Track};
use crate::sandbox::{Limits, Sandbox};
use crate::store::{Cache, Digest, Files, overlay};
use crate::support::error::Result;
use crate::support::memo::Memo;
use std::sync::Arc;

/// The files that a step made, or how it failed.
pub type Product = Result<Files, FailedStep>;

/// Products by the keys of their steps.
pub type Products = Memo<Digest, Product>;

/// All that it remembers ends with the job. So a broken toolchain is tried once for a class, and a
/// later job finds one that was installed or upgraded in between.
pub struct BuildContext {
    pub sandbox: Sandbox,
    pub cache: Arc<Cache>,
    pub libraries: Libraries,
    /// The limits on each step.
    pub(super) limits: Limits,
    /// Of the steps that read none of a student's files.
    pub(super) shared: Products,
    pub(super) demand: Arc<Demand>,
    pub(super) leak_checkers: Memo<Language, Result<Option<LeakChecker>>>,
    toolchains: Memo<Language, Result<Arc<Tools>>>,
    /// By the hash of the language and its dependencies.
    track_tools: Memo<Digest, Result<Arc<Tools>>>,
    /// By that, and the hash of all that the spec names for a program.
    program_tools: Memo<Digest, Result<Arc<Tools>>>,
}

impl BuildContext {
    pub fn new(
        sandbox: Sandbox,
        cache: Arc<Cache>,
        libraries: Libraries,
        demand: Arc<Demand>,
        limits: Limits,
    ) -> BuildContext {
        BuildContext {
            sandbox,
            cache,
            libraries,
            limits,
            shared: Memo::default(),
            demand,
            leak_checkers: Memo::default(),
            toolchains: Memo::default(),
            track_tools: Memo::default(),
            program_tools: Memo::default(),
        }
    }

    pub fn toolchain(&self, language: &Language) -> Result<Arc<Tools>> {
        self.toolchains.get_keeping_errors(language.clone(), || {
            let tools = language.locate()?;
            tracing::info!("the {language} toolchain is {}", tools.version());
            Ok(Arc::new(tools))
        })
    }

    /// The toolchain with the track's dependencies, which are fetched if they never were.
    pub fn tools_of(&self, track: &Track) -> Result<Arc<Tools>> {
        let key = Digest::of(&(&track.language, &track.dependencies));
        self.track_tools.get_keeping_errors(key, || {
            let mut tools = Arc::unwrap_or_clone(self.toolchain(&track.language)?);
            self.libraries.supply(track, &mut tools)?;
            Ok(Arc::new(tools))
        })
    }

    /// Whether [`BuildContext::tools_of`] would have to fetch anything.
    pub fn has_yet_to_fetch(&self, track: &Track) -> bool {
        if !track.dependencies.need_fetching() {
            return false;
        }
        let toolchain = self.toolchain(&track.language).ok();
        let folder = toolchain.and_then(|it| self.libraries.folder_for(track, &it));
        folder.is_some_and(|folder| !folder.exists())
    }

    /// The same, with what else the spec names for this program, and any test framework.
    pub fn tools_for(&self, track: &Track, program: &Program) -> Result<Arc<Tools>> {
        let named = (&program.build, &program.run, &program.tools, &program.flags);
        let suite = program.suite.as_ref().map(|suite| {
            let names = track.provided.keys().chain(program.replace.keys());
            (&suite.framework, Vec::from_iter(names))
        });
        let key = Digest::of(&(&track.language, &track.dependencies, named, suite));

        self.program_tools.get_keeping_errors(key, || {
            let mut tools = Arc::unwrap_or_clone(self.tools_of(track)?);
            plan::add_what_the_spec_names(&mut tools, program)?;
            if let Some(suite) = &program.suite {
                let driver = track.language.framework(&suite.framework)?.driver;
                driver.locate(&mut tools, &overlay([&track.provided, &program.replace]))?;
            }
            Ok(Arc::new(tools))
        })
    }
}
