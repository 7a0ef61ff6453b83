//! The handout that a student is working in, which `check` and `submit` start from.

use crate::engine::frozen::Expected;
use crate::intake::{self, HandIn, Work};
use crate::store::Blob;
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

    /// Whether this test only stands in for one that the course alone can run.
    pub fn is_rehearsal(&self, test: &str) -> bool {
        let mut rehearsals = self.expected.rehearsals.iter();
        rehearsals.any(|it| it.terms.name == test)
    }

    pub(super) fn hand_in(&self) -> HandIn {
        HandIn::working_folder(&self.folder)
    }

    /// Fails if the student has `named` a file that is not handed in, or a folder that has another
    /// copy of one that is.
    pub(super) fn check_is_meant(&self, named: &Path, work: &Work) -> Result<()> {
        let named = named.canonicalize().reading(named)?;
        if named == self.folder {
            return Ok(());
        }

        let mut meant = vec![named.clone()];
        meant.extend(work.files.keys().map(|name| named.join(name)));

        for path in meant.iter().filter(|path| path.is_file()) {
            let blob = Blob::from_file(path).reading(path)?;
            let name = path
                .strip_prefix(&self.folder)
                .unwrap_or(path)
                .to_string_lossy();
            if !work.files.contains_key(&*name) && !work.files.values().any(|it| *it == blob) {
                let problem = format!(
                    "this would not be handed in, so nothing was. What counts is {} in {}. Copy \
                     your work there, or give --anyway",
                    self.expected.wanted_files(),
                    self.folder.display()
                );
                return Err(Error::in_file(path, problem));
            }
        }
        Ok(())
    }

    /// The student's own files as they are now.
    pub(super) fn work(&self) -> Result<Work, String> {
        intake::open(&self.hand_in(), &self.expected.tracks)
    }
}
