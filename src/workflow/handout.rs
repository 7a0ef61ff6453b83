//! The handout that a student is working in, which `check` and `submit` start from.

use crate::engine::frozen::Expected;
use crate::intake::{self, HandIn, Work};
use crate::support::error::{Context, Error, Result};
use std::path::{Path, PathBuf};

pub struct Handout {
    pub(super) folder: PathBuf,
    pub(super) expected: Expected,
}

impl Handout {
    /// The handout that `start` is in.
    pub fn find(start: &Path) -> Result<Handout> {
        let whole = start.canonicalize().reading(start)?;
        let Some(folder) = whole.ancestors().find(|folder| Expected::is_in(folder)) else {
            let problem = "this is not inside an assignment's handout. Go to the unpacked handout. \
                           If you copied it, copy its hidden .fairmark folder too";
            return Err(Error::in_file(&whole, problem));
        };

        Ok(Handout {
            folder: folder.to_owned(),
            expected: Expected::load(folder)?,
        })
    }

    pub(super) fn hand_in(&self) -> HandIn {
        HandIn::working_folder(&self.folder)
    }

    /// The student's own files as they are now.
    pub(super) fn work(&self) -> Result<Work, String> {
        intake::open(&self.hand_in(), &self.expected.tracks)
    }
}
