//! The names that projects give their folders and scripts.

use crate::store::{Files, take_out};
use regex::Regex;
use std::sync::LazyLock;

pub const SOLUTION_FOLDERS: [&str; 8] = [
    "solution",
    "solutions",
    "reference",
    "model",
    "answer",
    "answers",
    "soln",
    "sol",
];
pub const STARTER_FOLDERS: [&str; 5] = ["starter", "starter_code", "skeleton", "template", "stub"];
pub const SAMPLE_FOLDERS: [&str; 3] = ["submission", "submissions", "examples"];
pub const TEST_FOLDERS: [&str; 2] = ["test", "tests"];

/// Sources that build or start a project, and are no part of a solution.
pub const SCRIPTS: [&str; 5] = [
    "setup.py",
    "run_tests.py",
    "runtests.py",
    "conftest.py",
    "build.rs",
];

static SOLUTION_MARK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)[_-](?:solution|soln|sol)(\.\w+)$").expect("a valid pattern")
});

/// `hw1.py` for `hw1_solution.py`.
pub fn solved_by(name: &str) -> Option<String> {
    let is_marked = SOLUTION_MARK.is_match(name) && !name.contains("test");
    is_marked.then(|| SOLUTION_MARK.replace(name, "$1").into_owned())
}

/// Whether the name of a file, or of a folder that it is in, says that students are not to see it.
pub fn looks_hidden(name: &str) -> bool {
    let name = name.to_lowercase();
    ["hidden", "private", "secret"]
        .iter()
        .any(|word| name.contains(word))
}

pub fn is_in(name: &str, folders: &[&str]) -> bool {
    let mut parts = name.split('/').rev().skip(1);
    parts.any(|part| folders.contains(&part.to_lowercase().as_str()))
}

/// Takes out the files of the first top-level folder that has one of these names.
pub fn take_folder(files: &mut Files, names: &[&str]) -> Files {
    let tops = files.keys().filter_map(|name| name.split_once('/'));
    let Some(top) = tops
        .map(|(top, _)| top)
        .find(|top| names.contains(&top.to_lowercase().as_str()))
    else {
        return Files::new();
    };

    let top = format!("{top}/");
    let inside = take_out(files, |name| name.starts_with(&top)).into_iter();
    inside
        .map(|(name, blob)| (name[top.len()..].to_owned(), blob))
        .collect()
}
