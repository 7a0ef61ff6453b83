//! The libraries that a spec declares, and what a language must do to supply them.

use super::tools::Tools;
use crate::store::Files;
use crate::support::error::{Error, Result};
use crate::support::text;
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::process::{Command, Stdio};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Dependencies {
    /// Each as the language's own tool takes it.
    pub names: Vec<String>,
    /// Lists of requirements, wheels and jars, by their base names.
    pub files: Files,
    /// By their names on Debian. fairmark never installs them itself.
    pub system_packages: Vec<String>,
}

impl Dependencies {
    pub fn is_empty(&self) -> bool {
        *self == Dependencies::default()
    }

    pub fn need_fetching(&self) -> bool {
        !self.names.is_empty() || !self.files.is_empty()
    }

    /// What is fetched, as a person would name each: a list of requirements by its lines.
    pub fn each_in_words(&self) -> Vec<String> {
        let mut each = Vec::from_iter(self.names.iter().map(|it| it.replace('"', "")));
        for (name, blob) in &self.files {
            if name.ends_with(".txt") {
                let list = blob.text().unwrap_or_default();
                let lines = list
                    .lines()
                    .filter(|it| it.starts_with(char::is_alphanumeric));
                each.extend(text::owned(
                    lines.flat_map(|it| it.split([' ', '#']).next()),
                ));
            } else if !name.ends_with(".lock") {
                each.push(name.clone());
            }
        }
        each.into_iter().map(text::escape).collect()
    }

    /// The first few, for a message.
    pub fn in_words(&self) -> String {
        text::first_few(self.each_in_words())
    }
}

pub trait PackageManager: Sync {
    /// Whether an entry of `dependencies` is the path or the glob of a file.
    fn is_file(&self, entry: &str) -> bool;

    /// Any other entry, as the tool takes it. The error says how to write one.
    fn name(&self, entry: &str) -> Result<String, String>;

    /// The files that [`PackageManager::declared_in`] reads.
    fn manifests(&self) -> &'static [&'static str] {
        &[]
    }

    /// The entries of `dependencies` for the very version of the test framework that it names.
    fn framework_in(&self, _project: &Files) -> Vec<String> {
        Vec::new()
    }

    /// The entries of `dependencies` that a project which is imported needs, beside its manifests.
    fn found_in(&self, _project: &Files, _tests: &Files) -> Vec<String> {
        Vec::new()
    }

    /// What the course's own files declare. The error says what is wrong with them.
    fn declared_in(&self, _course: &Files) -> Result<Dependencies, String> {
        Ok(Dependencies::default())
    }

    /// The Debian packages without which these cannot be fetched.
    fn system_packages(&self, wanted: &Dependencies) -> &'static [&'static str];

    /// Fills `folder`, which holds the wanted files already, and which is renamed afterwards.
    fn fetch(&self, wanted: &Dependencies, tools: &Tools, folder: &Path) -> Result<()>;

    /// Lets builds and runs find what is in a folder that was filled.
    fn attach(&self, tools: &mut Tools, folder: &Path) -> Result<()>;
}

/// Runs a package manager outside the sandbox, and gives what it prints on stdout.
pub fn run_fetcher(command: &mut Command, folder: &Path) -> Result<String> {
    tracing::info!("fetching: {}", text::clip(format!("{command:?}"), 400));
    let program = command.get_program().display().to_string();
    let output = command.current_dir(folder).stdin(Stdio::null()).output();
    let output = output.map_err(|cause| Error::Grader(format!("{program}: {cause}")))?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }

    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let said = anstream::adapter::strip_str(&said).to_string();
    let mut lines = said.lines();
    let complaint = lines.find(|line| line.to_lowercase().contains("error"));
    let complaint = complaint.or(said.lines().last()).unwrap_or_default();
    Err(Error::Grader(text::clip(complaint.trim(), 1000)))
}
