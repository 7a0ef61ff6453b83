//! A hand-in's sources → programs. Every step runs in the sandbox, on copies, and at most once.

mod failure;
mod sources;
mod workshop;

use crate::language::{
    Track,
    plan::{Program, Recipe, StartCommand, Tools},
};
pub use workshop::{LeakChecker, Workshop, before_sanitizer};

use crate::results::{Judged, Status, Verdict};
use crate::store::{Digest, Files};
use crate::support::error::{Error, Result};
use crate::support::memo::Memo;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use workshop::Products;

/// A program that is ready to run.
pub struct Executable {
    pub files: Files,
    start: StartCommand,
    /// The command, as a student would type it.
    pub typed: Vec<String>,
    pub tools: Arc<Tools>,
    /// It was built with AddressSanitizer.
    pub instrumented: bool,
}

/// Builds the programs of one hand-in, each when it is first asked for.
pub struct Builder<'a> {
    pub workshop: &'a Workshop,
    pub language: &'a Track,
    /// The student's own files.
    pub files: Files,
    recipes: Memo<(String, bool), Arc<Recipe>>,
    programs: Memo<Digest, Arc<Executable>>,
    products: Products,
    stopped: AtomicBool,
}

impl<'a> Builder<'a> {
    pub fn new(workshop: &'a Workshop, language: &'a Track, files: Files) -> Builder<'a> {
        Builder {
            workshop,
            language,
            files,
            recipes: Memo::default(),
            programs: Memo::default(),
            products: Memo::default(),
            stopped: AtomicBool::new(false),
        }
    }

    fn program(&self, name: &str) -> Result<&'a Program> {
        self.language.programs.get(name).ok_or_else(|| {
            Error::Grader(format!(
                "{} has no program {name}",
                self.language.language.to_string()
            ))
        })
    }

    fn recipe(&self, name: &str, sanitize: bool) -> Judged<Arc<Recipe>> {
        self.recipes.get((name.to_owned(), sanitize), || {
            let program = self.program(name)?;
            let tools = self.workshop.tools(self.language, program)?;
            let sources =
                sources::gather(self.language, name, program, &self.files, sanitize, tools)?;
            Ok(Arc::new(self.language.language.plan(&sources)?))
        })
    }

    /// The hash of all that goes into a program, worked out without building it.
    pub fn key(&self, name: &str, sanitize: bool) -> Judged<Digest> {
        let fallback = self
            .program(name)?
            .fallback
            .as_ref()
            .and_then(|other| self.key(other, sanitize).ok());
        self.recipe(name, sanitize)
            .map(|recipe| Digest::of(&(recipe.key, self.workshop.limits, fallback)))
    }

    /// Whether a sanitized build of the program would have AddressSanitizer.
    pub fn can_instrument(&self, name: &str) -> bool {
        self.recipe(name, true)
            .is_ok_and(|recipe| recipe.has_address_sanitizer)
    }

    pub fn build(&self, name: &str, sanitize: bool) -> Judged<Arc<Executable>> {
        let (program, recipe) = (self.program(name)?, self.recipe(name, sanitize)?);
        let built = self.programs.get(recipe.key, || {
            match self.workshop.make(&recipe, &self.products)? {
                Ok(executable) => Ok(Arc::new(executable)),
                Err(failed) => {
                    // A compiler that cannot build anything is not the student's fault.
                    self.workshop
                        .prove_toolchain(self.language, program, sanitize)?;
                    self.stopped.fetch_or(
                        failed.over.is_some() || failed.output.contains("Killed signal"),
                        Ordering::Relaxed,
                    );
                    failure::explain(&failed, self.language, &self.files).fail()
                }
            }
        });
        match (built, &program.fallback) {
            (Err(verdict), Some(other)) if verdict.status == Status::BuildFailed => {
                self.build(other, sanitize)
            }
            (built, _) => built,
        }
    }

    /// Whether some build was stopped from outside, so that its failure may not repeat.
    pub fn was_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }
}

const NO_MATCH: &str = "no file matches ";
const MISSING: &str = " is missing";

/// The verdict for a file that the student did not hand in.
pub fn missing(name: &str) -> Verdict {
    let summary = if name.contains('*') {
        format!("{NO_MATCH}{name}")
    } else {
        format!("{name}{MISSING}")
    };
    Verdict::new(Status::BuildFailed, summary)
}

pub fn is_missing(verdict: &Verdict) -> bool {
    verdict.summary.starts_with(NO_MATCH) || verdict.summary.ends_with(MISSING)
}
