//! The handout that a student is working in, which `check` and `submit` start from.

use crate::check::Case;
use crate::engine::frozen::{Expected, TaskState};
use crate::intake::{self, HandIn, Work};
use crate::language::framework::words_in;
use crate::results::covers;
use crate::store::{Blob, Files};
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

    /// Gives the name by which `--test` knows what a report calls `name`. That may be the short name
    /// of a suite's test, or one of the student's own, to which its check is then narrowed.
    pub fn pick(&mut self, name: &str) -> String {
        let whole = self.expected.short_for(name).cloned();
        whole
            .or_else(|| self.pick_own_test(name))
            .unwrap_or(name.to_owned())
    }

    fn pick_own_test(&mut self, name: &str) -> Option<String> {
        let is_courses = (self.expected.all_tasks().flat_map(|task| &task.checks))
            .any(|check| covers(name, &check.name));
        if self.expected.rehearsals.is_empty() || is_courses {
            return None;
        }

        let files = self.work().ok()?.files;
        for task in self
            .expected
            .rehearsals
            .iter_mut()
            .flat_map(|it| &mut it.tasks)
        {
            if let TaskState::Ready(case) = &mut task.procedure.state
                && has_test(case, &files, name)
            {
                case.pick_own_test(name);
                return Some(task.checks[0].name.clone());
            }
        }
        None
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

/// Whether one of the student's files of tests has each word of the name, but for its parameters.
fn has_test(case: &Case, files: &Files, name: &str) -> bool {
    let wanted = words_in(name.split('[').next().unwrap_or(name));
    let tests = files.iter().filter(|(file, _)| case.takes_as_tests(file));
    let mut texts = tests.filter_map(|(_, blob)| blob.text().ok());
    !wanted.is_empty() && texts.any(|text| wanted.is_subset(&words_in(&text)))
}
