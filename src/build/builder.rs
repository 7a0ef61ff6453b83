//! Builds the programs of one hand-in, each when it is first asked for.

use super::context::{BuildContext, Products};
use super::executable::Executable;
use super::{failure, sources, steps};
use crate::language::Track;
use crate::language::plan::{Program, Recipe};
use crate::results::{Judged, Status};
use crate::store::{Digest, Files};
use crate::support::error::{Error, Result};
use crate::support::memo::Memo;
use std::sync::Arc;

pub struct Builder {
    pub context: Arc<BuildContext>,
    pub track: Arc<Track>,
    /// The student's own files.
    pub files: Files,
    /// By the program's name, and whether it is sanitized.
    recipes: Memo<(String, bool), Arc<Recipe>>,
    /// By the recipe's key. A build that failed is remembered, but a fault of the grader is not.
    programs: Memo<Digest, Judged<Arc<Executable>>>,
    products: Products,
}

impl Builder {
    pub fn new(context: &Arc<BuildContext>, track: Arc<Track>, files: Files) -> Builder {
        Builder {
            context: Arc::clone(context),
            track,
            files,
            recipes: Memo::default(),
            programs: Memo::default(),
            products: Memo::default(),
        }
    }

    fn program(&self, name: &str) -> Result<&Program> {
        let (language, program) = (&self.track.language, self.track.programs.get(name));
        program.ok_or_else(|| Error::Grader(format!("{language} has no program {name}")))
    }

    fn recipe(&self, name: &str, sanitize: bool) -> Judged<Arc<Recipe>> {
        self.recipes.get((name.to_owned(), sanitize), || {
            let (track, program) = (&self.track, self.program(name)?);
            let tools = self.context.tools_for(&track.language, program)?;
            let sources = sources::gather(track, name, program, &self.files, sanitize, tools)?;
            Ok(Arc::new(track.language.plan(&sources)?))
        })
    }

    /// The hash of all that goes into a program, worked out without building it.
    pub fn recipe_key(&self, name: &str, sanitize: bool) -> Judged<Digest> {
        let own = self.recipe(name, sanitize)?.key;
        let fallback = match &self.program(name)?.fallback {
            Some(other) => self.recipe_key(other, sanitize).ok(),
            None => None,
        };
        Ok(Digest::of(&(own, self.context.limits, fallback)))
    }

    /// Whether a sanitized build of the program would have AddressSanitizer.
    pub fn would_have_address_sanitizer(&self, name: &str) -> bool {
        let recipe = self.recipe(name, true);
        recipe.is_ok_and(|recipe| recipe.has_address_sanitizer)
    }

    /// Builds the program, or else its fallback.
    pub fn build(&self, name: &str, sanitize: bool) -> Judged<Arc<Executable>> {
        let (program, recipe) = (self.program(name)?, self.recipe(name, sanitize)?);
        let built = self
            .programs
            .get(recipe.key, || self.make(program, &recipe, sanitize))?;

        match (built, &program.fallback) {
            (Err(failure), Some(other)) if failure.status() == Status::BuildFailed => {
                tracing::info!("{name} does not build, so its fallback {other} stands in");
                self.build(other, sanitize).map_err(|mut verdict| {
                    verdict.may_not_repeat |= failure.may_not_repeat;
                    verdict
                })
            }
            (built, _) => built,
        }
    }

    /// The outer error is the grader's fault, and the inner one is the student's.
    fn make(
        &self,
        program: &Program,
        recipe: &Recipe,
        sanitize: bool,
    ) -> Result<Judged<Arc<Executable>>> {
        let failed = match steps::make(&self.context, recipe, &self.products)? {
            Ok(executable) => return Ok(Ok(Arc::new(executable))),
            Err(failed) => failed,
        };

        // A compiler that cannot build anything is not the student's fault.
        tracing::info!("the build failed, so the toolchain is tried on a trivial program");
        self.context.build_canary(&self.track, program, sanitize)?;
        Ok(failure::explain(&failed, &self.track, &self.files).fail())
    }
}
