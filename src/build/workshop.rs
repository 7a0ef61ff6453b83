//! What all builds of one run share: the sandbox, the cache, the toolchains, and products that serve the whole class.

use super::Executable;
use super::failure::Failed;
use crate::language::{
    Language, Track, matches,
    plan::{self, Program, Recipe, Step, StepKind, Tools},
};
use crate::sandbox::{End, Invocation, Limits, Sandbox, Stream};
use crate::store::{Blob, Cache, Digest, Files};
use crate::support::error::{Error, Result};
use crate::support::memo::Memo;
use crate::support::parallel::lock;
use crate::support::units::Size;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

type Product = Result<Result<Files, Failed>>;
pub type Products = Memo<Digest, Result<Files, Failed>>;

/// Whether LeakSanitizer gives right answers on this host. It fails right programs where it cannot trace them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LeakChecker {
    Works,
    Fails,
}

pub struct Workshop {
    pub cache: Cache,
    pub hidden: Option<crate::sandbox::Hidden>,
    pub sandbox: Sandbox,
    pub(super) limits: Limits,
    toolchains: Memo<String, Arc<Tools>>,
    shared: Products,
    /// How often each shortcut has been wanted.
    wanted: Mutex<HashMap<Digest, u32>>,
    sanitizers: Memo<String, Option<LeakChecker>>,
}

impl Workshop {
    /// `limits` hold each step of a build.
    pub fn new(sandbox: Sandbox, cache: Cache, limits: Limits) -> Workshop {
        Workshop {
            sandbox,
            cache,
            limits,
            hidden: None,
            toolchains: Memo::default(),
            shared: Memo::default(),
            wanted: Mutex::default(),
            sanitizers: Memo::default(),
        }
    }

    /// Where there is no cache, one that lasts as long as this run does.
    pub fn with_some_cache(mut self) -> Workshop {
        if self.cache.path().is_none() {
            self.cache =
                Cache::open(&self.sandbox.scratch().private(), Size(u64::MAX)).unwrap_or_default();
        }
        self
    }

    pub fn toolchain(&self, name: &str) -> Result<Arc<Tools>> {
        let locate = || Language::named(name).locate();
        self.toolchains
            .get(name.to_owned(), || locate().map(Arc::new))
    }

    pub(super) fn tools(&self, language: &Track, program: &Program) -> Result<Arc<Tools>> {
        let tools = self.toolchain(&language.language.to_string())?;
        if program.run.is_none() {
            return Ok(tools);
        }
        let mut tools = Tools::clone(&tools);
        plan::add_own_commands(&mut tools, program).map(|()| Arc::new(tools))
    }

    pub(super) fn make(
        &self,
        recipe: &Recipe,
        own: &Products,
    ) -> Result<Result<Executable, Failed>> {
        let mut files = recipe.files.clone();
        if let Some(step) = &recipe.step {
            match self.product(step, &recipe.tools, own)? {
                Ok(made) => files.extend(made),
                Err(failed) => return Ok(Err(failed)),
            }
        }
        let start = recipe.start.program();
        if recipe.start.starts_own_file() && !files.contains_key(start) {
            return Ok(Err(Failed {
                kind: StepKind::Custom,
                is_courses: false,
                over: None,
                output: format!("the build did not make {start} as a plain file"),
            }));
        }
        Ok(Ok(Executable {
            files,
            start: recipe.start.clone(),
            typed: recipe.start.as_typed(),
            tools: Arc::clone(&recipe.tools),
            instrumented: recipe.has_address_sanitizer,
        }))
    }

    fn products<'a>(&'a self, step: &Step, own: &'a Products) -> &'a Products {
        if step.is_shared { &self.shared } else { own }
    }

    fn cache_key(&self, step: &Step) -> Digest {
        Digest::of(&(step.key, self.limits, self.sandbox.isolates_files()))
    }

    /// The files of a shortcut, once it is wanted often enough to pay. Nobody waits for another thread to make them.
    fn prepared(&self, preparation: &Step, tools: &Tools) -> Option<Files> {
        const PAYS_FROM: u32 = 4;
        let times = *lock(&self.wanted)
            .entry(preparation.key)
            .and_modify(|times| *times += 1)
            .or_insert(1);
        let is_ready = self.shared.is_ready(&preparation.key)
            || (times < PAYS_FROM && self.cache.has(self.cache_key(preparation)));
        (is_ready || times == PAYS_FROM)
            .then(|| self.product(preparation, tools, &self.shared).ok()?.ok())?
    }

    fn product(&self, step: &Step, tools: &Tools, own: &Products) -> Product {
        self.products(step, own).get(step.key, || {
            let key = self.cache_key(step);
            if let Some(kept) = self.cache.get(key) {
                return Ok(Ok(kept));
            }
            let product = self.perform(step, tools, own)?;
            // A failure is not kept here: it may yet turn out to be the toolchain's.
            product.iter().for_each(|made| self.cache.put(key, made));
            Ok(product)
        })
    }

    fn perform(&self, step: &Step, tools: &Tools, own: &Products) -> Product {
        // First the steps that no other thread has begun, so that two threads on one program both have work.
        for need in &step.needs {
            if !self.products(need, own).was_asked_for(&need.key)
                && self.product(need, tools, own)?.is_err()
                && !need.is_optional
            {
                break;
            }
        }
        let (mut files, mut command, mut left_out) =
            (step.files.clone(), step.command.clone(), None);
        for need in &step.needs {
            match self.product(need, tools, own)? {
                Ok(made) => files.extend(made),
                Err(failed) if !need.is_optional => return Ok(Err(failed)),
                Err(failed) => {
                    command.retain(|word| !need.makes.contains(word));
                    left_out.get_or_insert(failed);
                }
            }
        }
        let limits = self.limits;
        let run = |command, files| {
            self.sandbox.run(&Invocation {
                command,
                files,
                stdin: None,
                requests: None,
                env: tools.environment(),
                tools: &tools.folders,
                limits,
            })
        };
        let shortcut = step
            .shortcut
            .as_ref()
            .and_then(|shortcut| Some((shortcut, self.prepared(&shortcut.preparation, tools)?)));
        let shortcut = shortcut.map(|(shortcut, more)| {
            (
                [&command[..], &shortcut.arguments].concat(),
                files.clone().into_iter().chain(more).collect::<Files>(),
            )
        });
        // Only a success counts. A failure is the plain way's to explain.
        let quick = shortcut
            .as_ref()
            .map(|(command, files)| run(command.clone(), files))
            .transpose()?
            .filter(|run| run.end == End::Exited(0));
        let run = quick.map_or_else(|| run(command, &files), Ok)?;
        if run.end != End::Exited(0) {
            return Ok(Err(
                left_out.map_or_else(|| Failed::of(step, &run, &limits), Ok)?
            ));
        }
        let mut made = Files::new();
        for name in run
            .file_names()
            .into_iter()
            .filter(|name| step.makes.iter().any(|glob| matches(glob, name)))
        {
            made.extend(run.file(&name)?.map(|blob| (name, blob)));
        }
        Ok(Ok(made))
    }

    /// Builds a right program with the flags of `program`. If that fails, no student can be blamed for a failed build.
    pub(super) fn prove_toolchain(
        &self,
        language: &Track,
        program: &Program,
        sanitize: bool,
    ) -> Result<Option<Executable>> {
        let Some(toolchain) = language.language.built_in() else {
            return Ok(None);
        };
        let (name, text) = (toolchain.canary.name, toolchain.canary.text);
        let canary = Program {
            sources: vec![name.into()],
            flags: program.flags.clone(),
            ..Program::default()
        };
        // A flag may name any file that the program's own build has.
        let files = [
            &language.starter,
            &language.provided,
            &language.probes_of(program)?,
            &program.replace,
        ];
        let provided = files
            .into_iter()
            .flat_map(Files::clone)
            .chain([(name.into(), Blob::new(text))])
            .collect();
        let course = Track {
            provided,
            ..Track::empty(crate::language::Language::named(""))
        };
        let sources = super::sources::gather(
            &course,
            "canary",
            &canary,
            &Files::new(),
            sanitize,
            self.toolchain(&language.language.to_string())?,
        );
        match self.make(
            &toolchain
                .toolchain
                .plan(&sources.map_err(|verdict| Error::Grader(verdict.summary))?)?,
            &self.shared,
        )? {
            Ok(executable) => Ok(Some(executable)),
            Err(failed) => Err(Error::Grader(format!(
                "the {} toolchain cannot build even a trivial program{}: {}. Run `fairmark doctor`, and check the spec's flags",
                language.language.to_string(),
                if sanitize { " with sanitizers" } else { "" },
                crate::support::text::clip(
                    failed.over.as_ref().unwrap_or(&failed.output).trim(),
                    300
                )
            ))),
        }
    }

    /// Builds and runs a trivial program in the sandbox, and gives the toolchain's version.
    pub fn try_toolchain(&self, language: &str) -> Result<String> {
        let bare = Track {
            language: Language::named(language),
            ..Track::empty(crate::language::Language::named(""))
        };
        for canary in self
            .prove_toolchain(&bare, &Program::default(), false)?
            .iter()
        {
            let run = self
                .sandbox
                .run(&canary.job(Limits::RUN, LeakChecker::Fails))?;
            if run.end != End::Exited(0) {
                let said = crate::support::text::clip(run.tail(Stream::Stderr)?.trim(), 200);
                return Err(Error::Grader(format!(
                    "a trivial {language} program cannot run in the sandbox: {said}"
                )));
            }
        }
        Ok(self.toolchain(language)?.version().to_owned())
    }

    /// Runs a clean and a leaking canary, if the toolchain has sanitizers. The error says that sanitized programs cannot run here at all.
    pub fn sanitizers(&self, language: &str) -> Result<Option<LeakChecker>> {
        self.sanitizers.get(language.to_owned(), || {
            let bare = Track {
                language: Language::named(language),
                ..Track::empty(crate::language::Language::named(""))
            };
            let Some(canary) = self
                .prove_toolchain(&bare, &Program::default(), true)?
                .filter(|canary| canary.instrumented)
            else {
                return Ok(None);
            };
            let run = |checker, arguments: &[&str]| -> Result<(End, String)> {
                let mut job = canary.job(Limits::RUN, checker);
                job.command
                    .extend(arguments.iter().map(|word| word.to_string()));
                let run = self.sandbox.run(&job)?;
                Ok((run.end, run.tail(Stream::Stderr)?))
            };
            if run(LeakChecker::Works, &[])?.0 == End::Exited(0)
                && run(LeakChecker::Works, &["leak"])?
                    .1
                    .contains("detected memory leaks")
            {
                return Ok(Some(LeakChecker::Works));
            }
            match run(LeakChecker::Fails, &[])? {
                (End::Exited(0), _) => Ok(Some(LeakChecker::Fails)),
                (_, said) => Err(Error::Grader(format!(
                    "AddressSanitizer cannot run on this machine: {}. Run `fairmark doctor`",
                    crate::support::text::clip(said.trim(), 200)
                ))),
            }
        })
    }
}

/// A sanitized run may use twice its memory limit and this much more: red zones and shadow memory are not the student's.
const SANITIZER_MEMORY: u64 = 64 << 20;

/// The first two have defaults that differ between compilers and systems, which a verdict must not.
const ASAN_OPTIONS: [&str; 6] = [
    "alloc_dealloc_mismatch=1",
    "detect_stack_use_after_return=0",
    "allocator_may_return_null=1",
    "quarantine_size_mb=16",
    "malloc_context_size=12",
    "print_legend=0",
];

/// The limit under which a sanitized run may use `whole` in all.
pub fn before_sanitizer(whole: Size) -> Size {
    Size(whole.0.saturating_sub(SANITIZER_MEMORY) / 2)
}

impl Executable {
    /// A run of this program with no arguments or input.
    pub fn job(&self, mut limits: Limits, leaks: LeakChecker) -> Invocation<'_> {
        let command = self.start.in_sandbox(limits.memory);
        let mut env = self.tools.environment();
        if self.instrumented {
            limits.memory.0 = limits.memory.0 * 2 + SANITIZER_MEMORY;
            let leaks = u8::from(leaks == LeakChecker::Works);
            let options = format!("detect_leaks={leaks}:{}", ASAN_OPTIONS.join(":"));
            env.extend([
                ("ASAN_OPTIONS".into(), options),
                ("UBSAN_OPTIONS".into(), "print_stacktrace=1".into()),
                ("LSAN_OPTIONS".into(), "max_leaks=4".into()),
            ]);
        }
        Invocation {
            command,
            files: &self.files,
            stdin: None,
            requests: None,
            env,
            tools: &self.tools.folders,
            limits,
        }
    }
}
