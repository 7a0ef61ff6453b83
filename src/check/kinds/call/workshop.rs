//! Builds a hand-in with a driver. A function that does not compile is replaced by a stub, so that
//! it costs only the cases that reach it.

use crate::build;
use crate::check::run::{Runner, Subject};
use crate::language::calls::{Caller, Order, Scope, Stub, Suspect};
use crate::language::plan::BuildMode;
use crate::results::{BuildFailure, Judged, Location, Reason, Status, Verdict};
use crate::store::{Blob, Digest, Files};
use crate::support::error::{Error, Result};
use crate::support::text::{escape, owned};
use std::ops::RangeInclusive;
use std::sync::Arc;

pub const PROGRAM: &str = "calls";

/// Each costs a build.
const MAX_STUBS: usize = 16;

/// The exit code of the first stub. The others follow.
const FIRST_EXIT_CODE: i32 = 170;

/// The student's files, with the stubs so far.
#[derive(Clone)]
pub struct Workshop {
    pub files: Files,
    pub broken: Vec<Broken>,
}

#[derive(Clone)]
pub struct Broken {
    /// Empty for a statement outside any function.
    pub function: String,
    pub file: String,
    pub lines: RangeInclusive<u32>,
    /// The code that the stub stands for.
    pub replaced: String,
    pub verdict: Verdict,
}

pub fn caller_of(runner: &dyn Runner) -> Result<&'static dyn Caller> {
    let language = &runner.track().language;
    let caller = language.built_in().map(|it| it.caller);
    caller.ok_or_else(|| Error::Grader(format!("calls cannot be made in {language}")))
}

/// The hash of all that goes into a hand-in's programs, whichever of them come to be built.
pub fn key_of(hand_in: &dyn Runner) -> Judged<Digest> {
    let whole = Workshop::new(hand_in).runner(hand_in, caller_of(hand_in)?, &Scope::All)?;
    let key = whole.key(PROGRAM, BuildMode::Plain)?;
    Ok(Digest::of(&(
        key,
        hand_in.files(),
        &hand_in.track().provided,
    )))
}

impl Workshop {
    pub fn new(runner: &dyn Runner) -> Workshop {
        Workshop {
            files: runner.files().clone(),
            broken: Vec::new(),
        }
    }

    /// A runner of [`PROGRAM`], which is not built yet.
    pub fn runner(
        &self,
        hand_in: &dyn Runner,
        caller: &dyn Caller,
        scope: &Scope,
    ) -> Result<Box<dyn Runner>> {
        let mut track = hand_in.track().clone();
        let (mut program, files) = caller.program(&Order {
            students: &self.files,
            provided: &track.provided,
            scope,
            has_stubs: !self.broken.is_empty(),
        })?;

        program.flags = owned(track.flags.iter().chain(&program.flags));
        program.tools = track.tools.clone();
        track.programs = [(PROGRAM.to_owned(), program)].into();
        Ok(hand_in.derive(Arc::new(track), files))
    }

    /// After a failure, it has none of the stubs that were tried in vain.
    pub fn build(
        &mut self,
        subject: &Subject,
        caller: &dyn Caller,
        scope: &Scope,
    ) -> Judged<Box<dyn Runner>> {
        let mut runner = self.runner(subject.runner, caller, scope)?;
        if let Err(failure) = runner.choices(PROGRAM, BuildMode::Plain) {
            if failure.status() != Status::BuildFailed {
                return Err(failure);
            }
            *self = self.with_stubs(subject, caller, scope)?;
            runner = self.runner(subject.runner, caller, scope)?;
        }

        subject
            .choices
            .borrow_mut()
            .extend(runner.choices(PROGRAM, subject.mode)?);
        Ok(runner)
    }

    /// Adds stubs until the student's own code builds. The error is the first failure of that.
    ///
    /// The adapters are left out meanwhile, so that the compiler speaks only of the student's code.
    fn with_stubs(
        &self,
        subject: &Subject,
        caller: &dyn Caller,
        scope: &Scope,
    ) -> Judged<Workshop> {
        let bare = Scope::Bare(Box::new(scope.clone()));
        let (mut patched, mut first) = (self.clone(), None);
        loop {
            let runner = patched.runner(subject.runner, caller, &bare)?;
            let Err(failure) = runner.choices(PROGRAM, BuildMode::Plain) else {
                return Ok(patched);
            };
            if failure.status() != Status::BuildFailed {
                return Err(failure);
            }
            if !patched.put_stub(caller, &failure)? {
                return Err(first.unwrap_or(failure));
            }
            first.get_or_insert(failure);
        }
    }

    /// The function whose stub ends a process with this code.
    pub fn exiting_with(&self, code: i32) -> Option<&Broken> {
        self.broken
            .get(usize::try_from(code - FIRST_EXIT_CODE).ok()?)
    }

    /// A line of a file that a driver names, if that is the student's. Java gives no folder.
    pub fn place(&self, file: &str, line: u32) -> Option<Location> {
        let in_folder = format!("/{file}");
        let own = self
            .files
            .keys()
            .find(|it| *it == file || it.ends_with(&in_folder))?;
        Some(Location {
            file: escape(own),
            line,
        })
    }

    /// Whether a function was to blame.
    fn put_stub(&mut self, caller: &dyn Caller, failure: &Verdict) -> Result<bool> {
        let Some((file, stub)) = self.stub_for(caller, failure)? else {
            return Ok(false);
        };
        tracing::info!(
            "{} does not build, and is replaced by a stub",
            escape(&stub.function)
        );

        let verdict = build::about_lines(failure.clone(), &file, &stub.lines);
        self.files.insert(file.clone(), Blob::new(stub.text));
        self.broken.push(Broken {
            function: stub.function,
            file,
            lines: stub.lines,
            replaced: stub.replaced,
            verdict,
        });
        Ok(true)
    }

    fn stub_for(&self, caller: &dyn Caller, failure: &Verdict) -> Result<Option<(String, Stub)>> {
        if self.broken.len() == MAX_STUBS {
            return Ok(None);
        }
        let exit_code = FIRST_EXIT_CODE + self.broken.len() as i32;

        for (file, blob) in &self.files {
            let suspect = match (&failure.location, &failure.reason) {
                (Some(place), _) if place.file == escape(file) => Suspect::At {
                    line: place.line,
                    column: build::column_of(failure),
                },
                (None, Reason::BuildFailed(BuildFailure::Undefined { symbol })) => {
                    let path = symbol.split(['(', '[', '<']).next().unwrap_or(symbol);
                    Suspect::Using(path.rsplit([':', ' ']).next().unwrap_or(path))
                }
                _ => continue,
            };
            if let Some(stub) = caller.stub(&blob.text()?, suspect, exit_code) {
                return Ok(Some((file.clone(), stub)));
            }
        }
        Ok(None)
    }
}
