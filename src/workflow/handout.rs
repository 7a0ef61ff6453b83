//! The handout that a student is working in, which `check` and `submit` start from.

use crate::engine::frozen::Expected;
use crate::intake::{self, HandIn, Work};
use crate::language::framework::words_in;
use crate::results::covers;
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

    /// What `--test` knows a test by, if a report has called it `name`. That may be the short name
    /// of a suite's test, or one of the student's own.
    pub fn whole_name(&self, name: &str) -> String {
        let whole = self
            .expected
            .short_for(name)
            .or_else(|| self.rehearsal_of(name));
        whole.map_or(name, String::as_str).to_owned()
    }

    /// The check that runs the student's test of this name.
    fn rehearsal_of(&self, name: &str) -> Option<&String> {
        let mut checks = self.expected.all_tasks().flat_map(|task| &task.checks);
        if self.expected.rehearsals.is_empty() || checks.any(|it| covers(name, &it.name)) {
            return None;
        }

        let (files, wanted) = (self.work().ok()?.files, words_in(name));
        let mut tasks = self.expected.rehearsals.iter().flat_map(|it| &it.tasks);
        let found = tasks.find(|task| {
            let mut own = files.iter();
            own.any(|(file, blob)| {
                let is_test = task.case().is_some_and(|case| case.takes_as_tests(file));
                is_test
                    && blob
                        .text()
                        .is_ok_and(|text| wanted.is_subset(&words_in(&text)))
            })
        });
        Some(&found?.checks[0].name)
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
