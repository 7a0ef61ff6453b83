//! What all the builds of one job share: the sandbox, the cache, the toolchains, and the products
//! that serve a whole class.

use super::demand::Demand;
use super::executable::LeakChecker;
use super::failure::FailedStep;
use crate::language::Language;
use crate::language::plan::{self, Program, Tools};
use crate::sandbox::{Limits, Sandbox};
use crate::store::{Cache, Digest, Files};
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
    /// The limits on each step.
    pub(super) limits: Limits,
    /// Of the steps that read none of a student's files.
    pub(super) shared: Products,
    pub(super) demand: Arc<Demand>,
    pub(super) leak_checkers: Memo<Language, Result<Option<LeakChecker>>>,
    toolchains: Memo<Language, Result<Arc<Tools>>>,
    /// By the hash of the language, and of all that the spec names for a program.
    program_tools: Memo<Digest, Result<Arc<Tools>>>,
}

impl BuildContext {
    pub fn new(
        sandbox: Sandbox,
        cache: Arc<Cache>,
        demand: Arc<Demand>,
        limits: Limits,
    ) -> BuildContext {
        BuildContext {
            sandbox,
            cache,
            limits,
            shared: Memo::default(),
            demand,
            leak_checkers: Memo::default(),
            toolchains: Memo::default(),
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

    /// The toolchain, with what else the spec names for this program.
    pub(super) fn tools_for(&self, language: &Language, program: &Program) -> Result<Arc<Tools>> {
        let named = (&program.build, &program.run, &program.tools, &program.flags);
        let key = Digest::of(&(language, named));

        self.program_tools.get_keeping_errors(key, || {
            let mut tools = Arc::unwrap_or_clone(self.toolchain(language)?);
            plan::add_what_the_spec_names(&mut tools, program)?;
            Ok(Arc::new(tools))
        })
    }
}
