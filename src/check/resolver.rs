//! What a kind may use while it works out its cases: the spec, its files, and the reference.

use super::run::{Runner, Subject, Transcript};
use crate::language::plan::BuildMode;
use crate::results::{GraderFault, Judged, Reason, Verdict, Visibility};
use crate::spec::{At, CheckSpec, Grid, Span, Spec};
use crate::store::{Blob, Cache, Digest, Scratch};
use crate::support::error::{Error, Result};
use crate::support::text;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::cell::RefCell;
use std::path::Path;

/// A seed of 15 digits is too long to guess, and is secret enough by itself.
const LEAST_SECRET_SEED: u64 = 100_000_000_000_000;

/// Where answers come from, and where they are kept.
#[derive(Clone, Copy)]
pub struct Oracle<'a> {
    pub reference: Option<&'a dyn Runner>,
    pub cache: &'a Cache,
    pub scratch: &'a Scratch,
    /// Ask the reference even if its answer is in the cache.
    pub afresh: bool,
}

/// Something that the reference has shown.
pub enum Answer<T> {
    Lasting(T),
    /// It may come out otherwise next time, and is not kept.
    Passing(T),
}

/// It serves one `[[test.check]]` table.
pub struct Resolver<'a> {
    pub spec: &'a Spec,
    pub check: &'a CheckSpec,
    pub oracle: Oracle<'a>,
    warnings: RefCell<Vec<String>>,
}

impl<'a> Resolver<'a> {
    pub fn new(spec: &'a Spec, check: &'a CheckSpec, oracle: Oracle<'a>) -> Resolver<'a> {
        Resolver {
            spec,
            check,
            oracle,
            warnings: RefCell::default(),
        }
    }

    /// Notes what the spec's author should know, though the check is usable.
    pub fn warn(&self, warning: String) {
        self.warnings.borrow_mut().push(warning);
    }

    pub fn into_warnings(self) -> Vec<String> {
        self.warnings.into_inner()
    }

    /// An error that points at `span`.
    pub fn error_at(&self, span: Span, problem: impl AsRef<str>, help: impl AsRef<str>) -> Error {
        self.spec.source.error(span, problem, help)
    }

    /// An error that points at the table as a whole.
    pub fn error(&self, problem: impl AsRef<str>, help: impl AsRef<str>) -> Error {
        self.error_at(self.check.span.clone(), problem, help)
    }

    pub fn program(&self) -> &str {
        self.check.program.as_ref().map_or("", |name| name)
    }

    pub fn file(&self, name: &At<String>) -> Result<Blob> {
        self.read(&self.spec.source.existing(name)?, name.span())
    }

    /// A file that the value at `span` leads to.
    pub fn read(&self, path: &Path, span: Span) -> Result<Blob> {
        Blob::from_file(path).map_err(|cause| self.spec.source.unreadable(span, path, cause))
    }

    pub fn grid(&self, name: Option<&At<String>>) -> Result<Option<Grid>> {
        let Some(name) = name else {
            return Ok(None);
        };
        let grids = &self.spec.grids;
        self.spec
            .source
            .one_of("[grid] table", name, grids.keys())?;
        Ok(grids.get(name.as_str()).cloned())
    }

    /// A fresh stream for this table's cases. A handout holds the public cases, from which a short
    /// seed can be found. So a hidden table's stream rests on something that no student has.
    pub fn random(&self) -> oorandom::Rand64 {
        let seed = self.spec.seed;
        if self.check.visibility == Visibility::Public {
            return oorandom::Rand64::new(seed.into());
        }

        let secret = match self.oracle.reference {
            _ if seed >= LEAST_SECRET_SEED => None,
            Some(reference) => Some(Digest::of(reference.files())),
            None => Some(self.spec.source.digest()),
        };
        let stream = Digest::of(&(seed, secret, &self.check.name));
        oorandom::Rand64::new(stream.number().into())
    }

    /// What `work` gets from one of the reference's programs. It is cached, so `question` must hold
    /// all else that decides it.
    pub fn ask_reference<T: Serialize + DeserializeOwned>(
        &self,
        program: &str,
        question: &impl Serialize,
        work: impl FnOnce(&Subject) -> Judged<T>,
    ) -> Result<T> {
        let reference = self.reference_with(program)?;
        let built_from = reference.key(program, BuildMode::Plain);

        self.remember(built_from.map(|it| (it, question)), || {
            tracing::info!("asking the reference's program {program}");
            work(&Subject::new(reference, program, self.check.limits)).map(Answer::Lasting)
        })
    }

    /// What `work` gets from the reference. With the limits, `key` must hold all that decides it.
    pub fn remember<T: Serialize + DeserializeOwned>(
        &self,
        key: Judged<impl Serialize>,
        work: impl FnOnce() -> Judged<Answer<T>>,
    ) -> Result<T> {
        let key = key.map_err(|verdict| self.reference_failed(&verdict))?;
        let key = Digest::of(&("reference", key, self.check.limits));

        if !self.oracle.afresh
            && let Some(kept) = self.oracle.cache.get(key)
        {
            tracing::info!("reused the reference's answer");
            return Ok(kept);
        }

        match work().map_err(|verdict| self.reference_failed(&verdict))? {
            Answer::Passing(answer) => Ok(answer),
            Answer::Lasting(answer) => {
                self.oracle.cache.put(key, &answer);
                Ok(answer)
            }
        }
    }

    /// The reference, for a check that must run on it as on a hand-in.
    pub fn reference_in_own_language(&self) -> Result<&'a dyn Runner> {
        let Some(reference) = self.oracle.reference else {
            let help = "add `reference = \"FOLDER\"` at the top of the spec. \
                        The tests are found by running them on it";
            return Err(self.error("this check needs a reference solution", help));
        };

        let language = &reference.track().language;
        if !self.check.languages.contains(language) {
            let problem = format!("the reference is in {language}, and this check is not for that");
            return Err(self.error(problem, "give each language a spec of its own"));
        }
        Ok(reference)
    }

    /// The reference's answers to a probe's requests, all of which it must get through.
    pub fn reference_answers(&self, program: &str, requests: &[String]) -> Result<Transcript> {
        let answers: Blob = self.ask_reference(program, &requests, |subject| {
            let transcript = subject.probe(requests)?;
            if let Err(failure) = subject.got_through(&transcript, requests) {
                return subject.printed.take().add_to(*failure).fail();
            }
            Ok(Blob::new(transcript.raw()))
        })?;
        Ok(Transcript::parse(answers.bytes()?))
    }

    fn reference_with(&self, program: &str) -> Result<&'a dyn Runner> {
        let Some(reference) = self.oracle.reference else {
            let help = "add `reference = \"FOLDER\"` at the top of the spec, \
                        or write the answers in the check";
            return Err(self.error("this check needs a reference solution", help));
        };

        let track = reference.track();
        if !track.programs.contains_key(program) {
            let language = &track.language;
            let problem =
                format!("the reference is in {language}, which has no program `{program}`");
            return Err(self.error(problem, text::suggest(program, track.programs.keys())));
        }
        Ok(reference)
    }

    /// The spec is at fault, unless the machine is. A request that the probe refuses is the spec's.
    fn reference_failed(&self, verdict: &Verdict) -> Error {
        match &verdict.reason {
            Reason::GraderError(GraderFault::Stopped(stopped)) => Error::Stopped(*stopped),
            // The compiler may quote a hidden test, and no student sees an error in the spec.
            Reason::GraderError(GraderFault::CourseFile(None)) if self.check.program.is_none() => {
                let help = verdict.explain().detail_lines().join("\n");
                self.error("the tests do not compile", help)
            }
            Reason::GraderError(fault) if !matches!(fault, GraderFault::ProbeRefused { .. }) => {
                Error::Grader(fault.to_string())
            }
            _ => {
                let problem = format!("the reference fails this check ({})", verdict.status());
                self.error(problem, verdict.explain().feedback())
            }
        }
    }
}
