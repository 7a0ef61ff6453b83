//! What makes a program the run of a test suite.

use serde::{Deserialize, Serialize};

/// The program's other files are the code under test.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Suite {
    /// The id of its framework.
    pub framework: String,
    /// The tests, with their helpers and data.
    pub files: Vec<String>,
    /// Those of `files` whose tests can be run.
    pub roots: Vec<String>,
    /// The name by which the tests know the code under test, where it must have one.
    pub library: String,
    /// Build only what the roots need, since the whole does not build.
    pub is_lean: bool,
    /// Set where the tests are a student's, and must learn nothing from the code's text.
    pub disguise: Option<u64>,
}

impl Suite {
    pub fn has(&self, file: &str) -> bool {
        self.files.iter().any(|own| own == file)
    }
}
