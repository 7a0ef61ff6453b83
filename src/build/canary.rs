//! Builds and runs a *canary*, a trivial program that is known to be right. If that fails, the
//! machine is at fault, and no student can be blamed.

use super::context::BuildContext;
use super::executable::{Executable, LeakChecker};
use super::failure::FailedStep;
use super::{sources, steps};
use crate::language::plan::{BuildMode, MeterState, Program, Tally};
use crate::language::{Language, Track};
use crate::sandbox::{End, Limits, Stream};
use crate::store::{Blob, Files, overlay};
use crate::support::error::{Error, Result};
use crate::support::text::{clip, owned};

/// How a canary's run went.
struct Trial {
    succeeded: bool,
    stderr: String,
}

impl BuildContext {
    /// Builds the canary with the flags of `program`. `None` for a language that has no canary.
    pub(super) fn build_canary(
        &self,
        track: &Track,
        program: &Program,
        mode: BuildMode,
    ) -> Result<Option<Executable>> {
        let language = &track.language;
        let Some(built_in) = language.built_in() else {
            return Ok(None);
        };
        let source = &built_in.canary;
        let canary = Program {
            sources: vec![source.name.into()],
            flags: program.flags.clone(),
            tools: program.tools.clone(),
            ..Program::default()
        };

        // A flag may name any file that the program's own build has.
        let mut course = Track::empty(language.clone());
        let probes = track.probes_of(program)?;
        course.provided = overlay([&track.starter, &track.provided, &probes, &program.replace]);
        course
            .provided
            .insert(source.name.into(), Blob::new(source.text));

        match self.build_courses(&course, &canary, mode)? {
            Ok(executable) => Ok(Some(executable)),
            Err(failed) => Err(Error::Grader(format!(
                "the {language} toolchain cannot build even a trivial program{}: {}. \
                 Run `fairmark doctor`, and check the spec's flags",
                match mode {
                    BuildMode::Plain => "",
                    BuildMode::Sanitized => " with sanitizers",
                    BuildMode::Counted => " that counts its work",
                },
                failed.in_brief()
            ))),
        }
    }

    /// Builds a program that has none of a student's files.
    fn build_courses(
        &self,
        course: &Track,
        program: &Program,
        mode: BuildMode,
    ) -> Result<Result<Executable, FailedStep>> {
        let tools = self.tools_for(course, program)?;
        let sources = sources::gather(course, "canary", program, &Files::new(), mode, tools)
            .map_err(|verdict| Error::Grader(verdict.reason.to_string()))?;
        steps::make(self, &course.language.plan(&sources)?.into(), &self.shared)
    }

    fn plain_canary(&self, language: &Language, mode: BuildMode) -> Result<Option<Executable>> {
        let track = Track::empty(language.clone());
        self.build_canary(&track, &Program::default(), mode)
    }

    fn run_canary(&self, canary: &Executable, leaks: LeakChecker, args: &[&str]) -> Result<Trial> {
        let mut invocation = canary.invocation(Limits::RUN, leaks);
        invocation.command.extend(owned(args));
        let run = self.sandbox.run(&invocation)?;
        Ok(Trial {
            succeeded: run.end == End::SUCCESS,
            stderr: run.tail(Stream::Stderr)?,
        })
    }

    /// Builds a probe with the language's helper, if it has one, and asks it a question.
    fn try_probe(&self, language: &Language) -> Result<()> {
        let Some(source) = language.built_in().map(|it| &it.probe_canary) else {
            return Ok(());
        };
        let mut course = Track::empty(language.clone());
        course
            .probes
            .insert(source.name.into(), Blob::new(source.text));
        let program = Program {
            sources: vec![source.name.into()],
            ..Program::default()
        };

        let probe = self
            .build_courses(&course, &program, BuildMode::Plain)?
            .map_err(|failed| {
                Error::Grader(format!(
                    "a {language} probe cannot be built: {}",
                    failed.in_brief()
                ))
            })?;

        let question = Blob::new("ping\n");
        let mut invocation = probe.invocation(Limits::RUN, LeakChecker::Fails);
        invocation.requests = Some(&question);
        let run = self.sandbox.run(&invocation)?;
        if run.end == End::SUCCESS && run.bytes(Stream::Answers)? == b"=pong\n" {
            return Ok(());
        }

        let stderr = clip(run.tail(Stream::Stderr)?.trim(), 200);
        Err(Error::Grader(format!(
            "a {language} probe cannot run in the sandbox: {stderr}"
        )))
    }

    /// Builds and runs the canary and a probe in the sandbox, and gives the toolchain's version.
    pub fn try_toolchain(&self, language: &Language) -> Result<String> {
        if let Some(canary) = self.plain_canary(language, BuildMode::Plain)? {
            let trial = self.run_canary(&canary, LeakChecker::Fails, &[])?;
            if !trial.succeeded {
                return Err(Error::Grader(format!(
                    "a trivial {language} program cannot run in the sandbox: {}",
                    clip(trial.stderr.trim(), 200)
                )));
            }
        }

        self.try_probe(language)?;
        Ok(self.toolchain(language)?.version().to_owned())
    }

    /// Builds and runs a canary that counts its work. The language must have a meter.
    pub fn try_meter(&self, language: &Language) -> Result<()> {
        let canary = self.plain_canary(language, BuildMode::Counted)?;
        let Some((canary, gauge)) = canary
            .as_ref()
            .and_then(|it| Some((it, it.gauge.as_ref()?)))
        else {
            return Err(Error::Grader(format!("{language} has no meter")));
        };

        let blank = Tally::blank(&gauge.chart, u64::MAX);
        let mut invocation = canary.invocation(Limits::RUN, LeakChecker::Fails);
        invocation.tally = Some(&blank);
        let run = self.sandbox.run(&invocation)?;
        let tally = Tally::read(&gauge.chart, &run.bytes(Stream::Tally)?);
        if run.end != End::SUCCESS || tally.state != MeterState::Counting {
            let stderr = clip(run.tail(Stream::Stderr)?.trim(), 200);
            return Err(Error::Grader(format!(
                "the work of a trivial {language} program cannot be counted: {stderr}"
            )));
        }
        Ok(())
    }

    /// `None` if the toolchain has no sanitizers. The error says that sanitized programs cannot run
    /// here at all.
    pub fn leak_checker(&self, language: &Language) -> Result<Option<LeakChecker>> {
        self.leak_checkers.get_keeping_errors(language.clone(), || {
            match self.plain_canary(language, BuildMode::Sanitized)? {
                Some(canary) if canary.has_address_sanitizer => self.try_leaks(&canary).map(Some),
                _ => Ok(None),
            }
        })
    }

    /// LeakSanitizer works if it passes a clean run and catches one that leaks.
    fn try_leaks(&self, canary: &Executable) -> Result<LeakChecker> {
        if self.run_canary(canary, LeakChecker::Works, &[])?.succeeded {
            let leaking = self.run_canary(canary, LeakChecker::Works, &["leak"])?;
            if leaking.stderr.contains("detected memory leaks") {
                return Ok(LeakChecker::Works);
            }
        }

        let without = self.run_canary(canary, LeakChecker::Fails, &[])?;
        if !without.succeeded {
            return Err(Error::Grader(format!(
                "AddressSanitizer cannot run on this machine: {}. Run `fairmark doctor`",
                clip(without.stderr.trim(), 200)
            )));
        }
        tracing::info!("LeakSanitizer cannot run on this machine, so only probes find leaks");
        Ok(LeakChecker::Fails)
    }
}
