//! The keys of an `own_tests` table.

use crate::check::kinds::suite::{Harness, framework_for, library_name};
use crate::language::{Track, matches};
use crate::spec::{At, CheckSpec, Spec, plain};
use crate::store::Files;
use crate::support::error::Result;
use crate::support::text;
use schemars::JsonSchema;
use serde::Deserialize;
use std::num::NonZeroUsize;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Keys {
    /// unittest, pytest, doctest, junit, googletest, catch2 or cargo.
    pub framework: At<String>,
    /// Names or globs of the files of the hand-in that are its tests and their helpers.
    pub tests: At<Vec<At<String>>>,
    /// Folders, or globs of folders. The files of each stand in for the reference's, and make one
    /// faulty solution.
    #[serde(default)]
    pub faults: Vec<At<String>>,
    /// How many more faults to make by small changes to the reference.
    pub mutants: Option<At<usize>>,
    /// How many of a hand-in's tests count. The default is 100.
    pub max_tests: Option<NonZeroUsize>,
}

impl Keys {
    pub fn patterns(&self) -> Vec<String> {
        plain(&self.tests)
    }

    /// `models` are tests such as students are to write, which show the framework's version.
    pub fn harness(
        &self,
        models: &Files,
        spec: &Spec,
        check: &CheckSpec,
        track: &Track,
    ) -> Result<Harness> {
        let source = &spec.source;
        if self.tests.is_empty() {
            let help = "list the files in which students write their tests";
            return Err(source.error(self.tests.span(), "`tests` is empty", help));
        }
        for name in self.tests.iter() {
            if !track.is_handed_in(name) && !track.patterns().any(|it| matches(name, it)) {
                let problem = format!(
                    "{} is not among the files that are handed in",
                    name.as_str()
                );
                return Err(source.error(
                    name.span(),
                    problem,
                    text::suggest(name, track.patterns()),
                ));
            }
        }

        let framework = framework_for(&self.framework, models, check, source)?;
        Ok(Harness {
            framework: framework.id.into(),
            files: Files::new(),
            library: library_name(framework, track, &Files::new(), spec),
            runs_disabled: false,
            build: None,
            references_files: Vec::new(),
        })
    }
}

/// The files that match a pattern, and the others.
pub fn tests_and_code(files: &Files, patterns: &[String]) -> (Files, Files) {
    let each = files.clone().into_iter();
    each.partition(|(name, _)| is_test(name, patterns))
}

pub fn is_test(file: &str, patterns: &[String]) -> bool {
    patterns.iter().any(|pattern| matches(pattern, file))
}
