//! What a check may use while it works out its cases: the spec, its files, and the reference.

use super::run::{Subject, Transcript};
use crate::build::Builder;
use crate::results::{Judged, Status};
use crate::spec::{self, At, Grid, Span, Spec};
use crate::store::{Blob, Digest, Scratch};
use crate::support::error::{Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::cell::RefCell;
use std::path::Path;

/// Where answers come from.
#[derive(Clone, Copy)]
pub struct Oracle<'a> {
    pub reference: Option<&'a Builder<'a>>,
    pub scratch: &'a Scratch,
    /// Ask the reference even if its answer is in the cache.
    pub afresh: bool,
}

pub struct Resolver<'a> {
    pub spec: &'a Spec,
    pub check: &'a spec::Check,
    pub oracle: Oracle<'a>,
    /// What the spec's author should know, though the check is usable.
    pub warnings: RefCell<Vec<String>>,
}

impl Resolver<'_> {
    /// An error that points at `span`.
    pub fn error_at(&self, span: Span, problem: impl AsRef<str>, help: impl AsRef<str>) -> Error {
        self.spec.source.error(span, problem, help)
    }

    /// An error that points at the check as a whole.
    pub fn error(&self, problem: impl AsRef<str>, help: impl AsRef<str>) -> Error {
        self.error_at(self.check.body.span(), problem, help)
    }

    pub fn program(&self) -> &str {
        self.check.common.program.as_ref().map_or("", |name| name)
    }

    pub fn file(&self, name: &At<String>) -> Result<Blob> {
        self.read(&self.spec.source.existing(name)?, name.span())
    }

    /// A file that the value at `span` leads to.
    pub fn read(&self, path: &Path, span: Span) -> Result<Blob> {
        Blob::from_file(path).map_err(|cause| self.spec.source.unreadable(span, path, cause))
    }

    pub fn grid(&self, name: Option<&At<String>>) -> Result<Option<Grid>> {
        let Some(name) = name else { return Ok(None) };
        self.spec
            .source
            .one_of("[grid] table", name, self.spec.grids.keys())?;
        Ok(self.spec.grids.get(&**name).cloned())
    }

    pub fn random(&self) -> oorandom::Rand64 {
        oorandom::Rand64::new(self.spec.seed.into())
    }

    /// What `work` gets from one of the reference's programs, cached. `question` is all else that decides it.
    pub fn ask_reference<T: Serialize + DeserializeOwned>(
        &self,
        program: &str,
        question: &impl Serialize,
        work: impl FnOnce(&Subject) -> Judged<T>,
    ) -> Result<T> {
        let Some(builder) = self.oracle.reference else {
            let help = "add `reference = \"FOLDER\"` at the top of the spec, or write the answers in the check";
            return Err(self.error("this check needs a reference solution", help));
        };
        if !builder.language.programs.contains_key(program) {
            let problem = format!(
                "the reference is in {}, which has no program `{program}`",
                builder.language.language.to_string()
            );
            return Err(self.error(
                problem,
                crate::support::text::suggest(program, builder.language.programs.keys()),
            ));
        }
        let answer = || -> Judged<T> {
            let key = Digest::of(&(
                "reference",
                builder.key(program, false)?,
                question,
                self.check.limits,
            ));
            if let Some(kept) = builder
                .workshop
                .cache
                .get(key)
                .filter(|_| !self.oracle.afresh)
            {
                return Ok(kept);
            }
            let answer = work(&Subject::new(
                builder,
                None,
                program,
                false,
                self.check.limits,
            ))?;
            builder.workshop.cache.put(key, &answer);
            Ok(answer)
        };
        answer().map_err(|verdict| match verdict.status {
            Status::GraderError if !verdict.summary.starts_with(Transcript::REFUSED) => {
                Error::Grader(verdict.summary)
            }
            _ => self.error(
                format!("the reference fails this check ({})", verdict.status),
                verdict.feedback(),
            ),
        })
    }

    /// The reference's answers to a probe's requests, all of which it must get through.
    pub fn reference_answers(&self, program: &str, requests: &[String]) -> Result<Transcript> {
        let answers: Blob = self.ask_reference(program, &requests, |subject| {
            let transcript = subject.probe(requests)?;
            transcript.finished(subject, requests)?;
            Ok(Blob::new(transcript.raw()))
        })?;
        Ok(Transcript::parse(answers.bytes()?))
    }
}
