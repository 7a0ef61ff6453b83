//! An assignment's checks as they were at one time. The server grades by one of these, so that an
//! edit of the spec changes no mark until staff have seen what it would do.

use crate::engine::frozen::Expected;
use crate::results::Terms;
use crate::store::Files;
use crate::support::error::Result;
use crate::support::files::write_durably;
use std::io;
use std::path::Path;

pub struct Edition {
    pub key: String,
    pub expected: Expected,
    /// As [`crate::results::Results::spec`] has it.
    pub version: String,
    pub tests: Vec<Terms>,
}

impl Edition {
    pub(super) fn load(folder: &Path, key: &str) -> Result<Edition> {
        let expected = Expected::load(folder)?;
        Ok(Edition {
            key: key.to_owned(),
            version: expected.version(),
            tests: expected
                .tests
                .iter()
                .map(|test| test.terms.clone())
                .collect(),
            expected,
        })
    }

    /// It writes nothing if the folder holds a whole edition already.
    pub(super) fn store(folder: &Path, checks: &Files) -> Result<()> {
        if Expected::load(folder).is_ok() {
            return Ok(());
        }
        for (name, blob) in checks {
            write_durably(&folder.join(name), |file| {
                io::copy(&mut blob.open()?, file).map(drop)
            })?;
        }
        Ok(())
    }

    pub fn has_tokens(&self) -> bool {
        self.expected.has_release_checks() && self.expected.tokens.tokens > 0
    }
}
