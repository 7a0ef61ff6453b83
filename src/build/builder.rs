//! Builds the programs of one hand-in, each when it is first asked for.

use super::context::{BuildContext, Products};
use super::executable::Executable;
use super::failure::FailedStep;
use super::{failure, sources, steps};
use crate::language::Track;
use crate::language::plan::{self, BuildMode, Program, Recipe, Sources, Starts};
use crate::results::BuildFailure::Missing;
use crate::results::{GraderFault, Judged, Reason, SourceMistake, Status, Verdict};
use crate::store::{Digest, Files};
use crate::support::error::{Error, Result};
use crate::support::memo::Memo;
use crate::support::text::{clip, shell_words};
use std::collections::BTreeMap;
use std::sync::Arc;

pub struct Builder {
    pub context: Arc<BuildContext>,
    pub track: Arc<Track>,
    /// The student's own files.
    pub files: Files,
    /// By the program's name: the source that was picked as its start.
    starts: BTreeMap<String, String>,
    /// By the program's name, and how it is built.
    recipes: Memo<(String, BuildMode), Arc<Recipe>>,
    /// By the recipe's key. A build that failed is remembered, but a fault of the grader is not.
    programs: Arc<Memo<Digest, Judged<Arc<Executable>>>>,
    products: Arc<Products>,
}

impl Builder {
    pub fn new(context: &Arc<BuildContext>, track: Arc<Track>, files: Files) -> Builder {
        Builder {
            context: Arc::clone(context),
            track,
            files,
            starts: BTreeMap::new(),
            recipes: Memo::default(),
            programs: Arc::default(),
            products: Arc::default(),
        }
    }

    /// The same hand-in, with one program started at this source.
    pub fn with_start(&self, program: &str, source: &str) -> Builder {
        let mut starts = self.starts.clone();
        starts.insert(program.to_owned(), source.to_owned());
        Builder {
            starts,
            ..self.with(Arc::clone(&self.track), self.files.clone())
        }
    }

    /// A builder of other programs, which reuses what this one has built.
    pub fn with(&self, track: Arc<Track>, files: Files) -> Builder {
        Builder {
            programs: Arc::clone(&self.programs),
            products: Arc::clone(&self.products),
            ..Builder::new(&self.context, track, files)
        }
    }

    /// The sources at which a program could start, if there are several.
    pub fn possible_starts(&self, name: &str) -> Option<Starts> {
        let program = self.track.programs.get(name)?;
        let mut own = self.files.keys();
        if program.run.is_some() || !own.any(|file| self.track.is_extra(file, program)) {
            return None;
        }

        // Whatever fails here fails again in the build, and is reported there.
        let sources = self.gather(name, BuildMode::Plain).ok()?;
        let built_in = self.track.language.builder_of(&sources)?;
        plan::starts(&sources, built_in.grammar).ok()?
    }

    fn program(&self, name: &str) -> Result<&Program> {
        let (language, program) = (&self.track.language, self.track.programs.get(name));
        program.ok_or_else(|| Error::Grader(format!("{language} has no program {name}")))
    }

    fn gather<'a>(&'a self, name: &'a str, mode: BuildMode) -> Judged<Sources<'a>> {
        let (track, program) = (&self.track, self.program(name)?);
        let tools = self.context.tools_for(track, program)?;
        sources::gather(track, name, program, &self.files, mode, tools)
    }

    /// What a program is planned from.
    fn sources<'a>(&'a self, name: &'a str, mode: BuildMode) -> Judged<Sources<'a>> {
        let language = &self.track.language;
        let mut sources = self.gather(name, mode)?;
        sources.start = self.starts.get(name).cloned();

        if let Some(built_in) = language.built_in() {
            built_in.toolchain.leave_out_impostors(&mut sources)?;
        }
        if let Some(suite) = &sources.program.suite {
            let driver = language.framework(&suite.framework)?.driver;
            driver.leave_out_impostors(&mut sources, suite)?;
            if let Some(found) = driver.find_tampering(&sources, suite)? {
                let reason = SourceMistake::UpsetsTests { word: found.word };
                return Verdict::of(reason).at(Some(found.place)).fail();
            }
        }

        let tampering = match (mode, language.built_in(), language.sanitizer()) {
            (BuildMode::Sanitized, _, Some(sanitizer)) => (sanitizer.find_tampering)(&sources)?,
            (BuildMode::Counted, Some(built_in), _) => built_in.toolchain.find_escape(&sources)?,
            _ => None,
        };
        if let Some(found) = tampering {
            return failure::tampering(found.word, mode)
                .at(Some(found.place))
                .fail();
        }
        Ok(sources)
    }

    fn recipe(&self, name: &str, mode: BuildMode) -> Judged<Arc<Recipe>> {
        self.recipes.get((name.to_owned(), mode), || {
            let sources = self.sources(name, mode)?;
            Ok(Arc::new(self.track.language.plan(&sources)?))
        })
    }

    /// The recipe by which a program was built in the end, or else the first that failed.
    pub fn recipe_used(&self, name: &str, mode: BuildMode) -> Judged<Arc<Recipe>> {
        match self.build(name, mode) {
            Ok(built) => Ok(Arc::clone(&built.recipe)),
            Err(_) => self.recipe(name, mode),
        }
    }

    /// The hash of all that goes into a program, worked out without building it.
    pub fn recipe_key(&self, name: &str, mode: BuildMode) -> Judged<Digest> {
        let own = self.recipe(name, mode)?.key;
        let fallback = match &self.program(name)?.fallback {
            Some(other) => self.recipe_key(other, mode).ok(),
            None => None,
        };
        Ok(Digest::of(&(own, self.context.limits, fallback)))
    }

    /// Whether a sanitized build of the program would have AddressSanitizer.
    pub fn would_have_address_sanitizer(&self, name: &str) -> bool {
        let recipe = self.recipe(name, BuildMode::Sanitized);
        recipe.is_ok_and(|recipe| recipe.has_address_sanitizer)
    }

    /// Builds the program, or else its fallback.
    pub fn build(&self, name: &str, mode: BuildMode) -> Judged<Arc<Executable>> {
        let (program, recipe) = (self.program(name)?, self.recipe(name, mode)?);
        let built = self
            .programs
            .get(recipe.key, || self.make(name, &recipe, mode))?;

        match (built, &program.fallback) {
            (Err(failure), Some(other)) if failure.status() == Status::BuildFailed => {
                tracing::info!("{name} does not build, so its fallback {other} stands in");
                self.build(other, mode).map_err(|mut verdict| {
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
        name: &str,
        recipe: &Arc<Recipe>,
        mode: BuildMode,
    ) -> Judged<Judged<Arc<Executable>>> {
        let program = self.program(name)?;
        let failed = match self.carry_out(recipe)? {
            Ok(executable) if program.build.is_some() && executable.lacks_its_sanitizer()? => {
                return Ok(Verdict::of(GraderFault::NotSanitized).fail());
            }
            Ok(executable) => return Ok(Ok(Arc::new(executable))),
            Err(failed) => failed,
        };

        let is_shimmed = mode == BuildMode::Sanitized
            && program.build.is_some()
            && self.track.language.sanitizer().is_some();
        if is_shimmed {
            let plain = self.recipe(name, BuildMode::Plain)?;
            if self.carry_out(&plain)?.is_ok() {
                let said = failed.in_brief();
                return Ok(Verdict::of(GraderFault::BuildsOnlyPlain { said }).fail());
            }
        }

        // A compiler that cannot build anything is not the student's fault.
        tracing::info!("the build failed, so the toolchain is tried on a trivial program");
        self.context.build_canary(&self.track, program, mode)?;

        Ok(match self.try_again(self.sources(name, mode)?, failed)? {
            Ok(executable) => Ok(Arc::new(executable)),
            Err(failed) => {
                let verdict = failure::explain(&failed, &self.track, &self.files, mode);
                let command = self.courses_command(program, recipe, &verdict);
                let lines = Vec::from_iter(command.map(|it| clip(it, 300)));
                verdict.lines("the course builds it with", lines).fail()
            }
        })
    }

    /// The command behind a failure, as a student would type it.
    fn courses_command(
        &self,
        program: &Program,
        recipe: &Recipe,
        failure: &Verdict,
    ) -> Option<String> {
        if let Some(script) = &program.build {
            let is_missing = matches!(failure.reason, Reason::BuildFailed(Missing { .. }));
            return (!is_missing).then(|| script.trim().replace('\n', "; "));
        }

        // The program of a suite or of calls has flags of fairmark's, too.
        let is_made_up = program.suite.is_some() || program.makes_calls;
        let flags = if is_made_up {
            &self.track.flags
        } else {
            &program.flags
        };
        let toolchain = self.track.language.built_in()?.toolchain;
        let file = &failure.location.as_ref()?.file;
        let words = toolchain.typed_command(&recipe.tools, flags, file)?;
        Some(shell_words(&words))
    }

    /// Builds without the files that the program does not use, and then with the student's names
    /// kept out of the course's files. The error is the failure that is worth explaining.
    fn try_again(
        &self,
        mut sources: Sources,
        mut failed: FailedStep,
    ) -> Result<Result<Executable, FailedStep>> {
        let built_in = self.track.language.builder_of(&sources);
        let Some(built_in) = built_in.filter(|it| it.toolchain.builds_every_source()) else {
            return Ok(Err(failed));
        };

        for lean in plan::without_unused(&sources, built_in.grammar)? {
            tracing::info!("trying again without the files that the program does not use");
            match self.carry_out(&Arc::new(self.track.language.plan(&lean)?))? {
                Ok(executable) => return Ok(Ok(executable)),
                // A link may fail for want of a file that was left out.
                Err(again) if again.is_of_compiling() => failed = again,
                Err(_) => {}
            }
            sources = lean;
        }

        if let Some(apart) = built_in.toolchain.plan_apart(&sources)? {
            tracing::info!("trying again with the student's names kept out of the course's files");
            if let Ok(executable) = self.carry_out(&Arc::new(apart))? {
                return Ok(Ok(executable));
            }
        }
        Ok(Err(failed))
    }

    fn carry_out(&self, recipe: &Arc<Recipe>) -> Result<Result<Executable, FailedStep>> {
        steps::make(&self.context, recipe, &self.products)
    }
}
