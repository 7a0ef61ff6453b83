//! An assignment's tests, with all their cases worked out.

use super::task::{Task, TaskState};
use crate::check::Case;
use crate::language::plan::Program;
use crate::language::{Language, Track};
use crate::results::{Terms, Visibility};
use crate::sandbox::Limits;
use crate::spec::Tokens;
use crate::store::{Digest, Files};
use crate::support::text::{escape, list};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Serialize, Deserialize)]
pub struct Expected {
    pub name: String,
    #[serde(rename = "languages")]
    pub tracks: Vec<Arc<Track>>,
    pub build_limits: Limits,
    pub tokens: Tokens,
    pub tests: Vec<FrozenTest>,
    /// The practice tests that were not asked for by name. They are not graded.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub practice: Vec<FrozenTest>,
    /// Only a handout has them: tests of no points, in place of checks that it may not hold.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rehearsals: Vec<FrozenTest>,
    /// Only a bundle for staff has it, to show what fails on the machine that it is run on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reference: Option<FrozenReference>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct FrozenReference {
    pub language: Language,
    pub files: Files,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct FrozenTest {
    pub terms: Terms,
    #[serde(rename = "checks")]
    pub tasks: Vec<Task>,
}

impl Expected {
    /// The files that a student hands in, in words.
    pub fn wanted_files(&self) -> String {
        let mut each = Vec::new();
        for track in &self.tracks {
            let mut words = list(track.files.iter().map(escape));
            if !track.optional.is_empty() {
                words += &format!(
                    " (and optionally {})",
                    list(track.optional.iter().map(escape))
                );
            }
            each.push(words);
        }
        each.join("; or ")
    }

    pub fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.tests.iter().flat_map(|test| &test.tasks)
    }

    /// Those of the practice tests and the rehearsals too.
    pub fn all_tasks(&self) -> impl Iterator<Item = &Task> {
        self.tests
            .iter()
            .chain(&self.practice)
            .chain(&self.rehearsals)
            .flat_map(|test| &test.tasks)
    }

    pub fn tasks_mut(&mut self) -> impl Iterator<Item = &mut Task> {
        self.tests.iter_mut().flat_map(|test| &mut test.tasks)
    }

    pub fn tasks_in(&self, language: &Language) -> impl Iterator<Item = &Task> {
        self.tasks()
            .filter(|task| task.languages.contains(language))
    }

    /// The programs that its checks make up for a track, such as those of suites.
    pub fn own_programs(&self, track: &Track) -> Vec<Program> {
        let tasks = self
            .all_tasks()
            .filter(|it| it.languages.contains(&track.language));
        tasks
            .filter_map(|task| task.case()?.own_program(track))
            .collect()
    }

    /// The files of the public suites in one language. They hold no hidden test.
    pub fn public_test_files(&self, language: &Language) -> Files {
        let mut files = Files::new();
        for task in self.all_tasks() {
            let mut checks = task.checks.iter();
            let is_public = checks.all(|check| check.visibility == Visibility::Public);
            if is_public
                && task.languages.contains(language)
                && let Some(own) = task.case().and_then(Case::test_files)
            {
                files.extend(own.clone());
            }
        }
        files
    }

    /// A hash of the checks with their answers, and of fairmark's version.
    pub fn version(&self) -> String {
        let checks = Expected {
            reference: None,
            ..self.clone()
        };
        Digest::of(&(env!("CARGO_PKG_VERSION"), &checks)).to_string()
    }

    pub fn has_hidden_checks(&self) -> bool {
        let mut checks = self.tasks().flat_map(|task| &task.checks);
        checks.any(|check| check.visibility != Visibility::Public)
    }

    pub fn has_release_checks(&self) -> bool {
        let mut checks = self.tasks().flat_map(|task| &task.checks);
        checks.any(|check| check.visibility == Visibility::Release)
    }

    /// The first fault of the grader that kept a case from being worked out.
    pub fn first_fault(&self) -> Option<&str> {
        self.all_tasks()
            .find_map(|task| match &task.procedure.state {
                TaskState::Unresolved(fault) => Some(fault.as_str()),
                TaskState::Ready(_) | TaskState::Hidden => None,
            })
    }

    /// Hides each task that has only secret checks, so that it is not run.
    pub fn hide_secret_tasks(&mut self) {
        for task in self.tasks_mut() {
            if task
                .checks
                .iter()
                .all(|check| check.visibility == Visibility::Secret)
            {
                *task = task.hidden();
            }
        }
    }
}
