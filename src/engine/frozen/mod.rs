//! `Expected`: every concrete case of an assignment with its answer. Judging needs nothing else, so it can be stored.

mod bundle;
mod resolve;

pub use crate::check::Oracle;
pub use resolve::resolve;

use crate::check::Case;
use crate::language::Track;
use crate::results::{Terms, Visibility};
use crate::sandbox::Limits;
use crate::spec::Tokens;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct Expected {
    pub name: String,
    pub languages: Vec<Track>,
    pub build_limits: Limits,
    pub tokens: Tokens,
    pub tests: Vec<Test>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Test {
    pub terms: Terms,
    pub checks: Vec<Check>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Check {
    pub name: String,
    pub visibility: Visibility,
    pub languages: Vec<String>,
    pub hint: Option<String>,
    pub task: Task,
}

/// All of a check that can change its verdict.
#[derive(Clone, Serialize, Deserialize)]
pub struct Task {
    pub program: Option<String>,
    pub sanitize: bool,
    pub limits: Limits,
    /// The error is the fault of the grader that kept the case from being worked out.
    pub case: Result<Case, String>,
}

impl Expected {
    /// The `wanted` tests and those that they need, or all if none is wanted.
    pub fn only(&self, wanted: &[String]) -> crate::support::error::Result<Expected> {
        let mut selected = resolve::select_tests(
            &self
                .tests
                .iter()
                .map(|test| &test.terms)
                .collect::<Vec<_>>(),
            wanted,
        )?
        .into_iter();
        let mut only = self.clone();
        only.tests.retain(|_| selected.next().unwrap_or_default());
        Ok(only)
    }

    /// Leaves nothing of these checks but that they are there. Their verdicts mean nothing, and must be hidden.
    pub fn blank(&mut self, which: impl Fn(&Check) -> bool) {
        for check in self
            .tests
            .iter_mut()
            .flat_map(|test| &mut test.checks)
            .filter(|check| which(check))
        {
            let task = Task {
                program: None,
                sanitize: false,
                limits: Limits::RUN,
                case: Err("hidden".into()),
            };
            *check = Check {
                name: String::new(),
                hint: None,
                task,
                languages: check.languages.clone(),
                visibility: check.visibility,
            };
        }
    }

    pub fn checks(&self) -> impl Iterator<Item = &Check> {
        self.tests.iter().flat_map(|test| &test.checks)
    }

    pub fn has_release_checks(&self) -> bool {
        self.checks()
            .any(|check| check.visibility == Visibility::Release)
    }

    pub fn checks_for(&self, language: &str) -> impl Iterator<Item = &Check> {
        self.checks()
            .filter(move |check| check.languages.iter().any(|own| own == language))
    }
}
