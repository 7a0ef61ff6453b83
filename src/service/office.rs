//! All that is stored for a course: its plain files, its database and its uploads.

use super::data::DataFolder;
use super::database::{Attempt, Database, Tables};
use super::edition::Edition;
use super::files::FileStore;
use super::setup::Setup;
use super::watched::Stamp;
use crate::intake::{self, HandIn, Work};
use crate::results::{Person, PersonId, Received};
use crate::store::Files;
use crate::support::error::{Error, Result};
use crate::support::files::folder_of;
use crate::support::parallel::lock;
use similar::{ChangeTag, TextDiff};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

/// Who the history says has made a change that came with no sign-in.
pub const BY_EDITING: &str = "(a file)";
pub const BY_COMMAND: &str = "(a command)";

pub struct Office {
    pub data: DataFolder,
    pub database: Database,
    pub files: FileStore,
    loaded: Mutex<Loaded>,
    editions: Mutex<HashMap<String, Arc<Edition>>>,
}

struct Loaded {
    setup: Arc<Setup>,
    /// Of its files, when they were last tried.
    stamps: Vec<(PathBuf, Stamp)>,
    /// Why the files as they are now are not in force.
    problem: Option<String>,
}

impl Office {
    pub fn open(course: &Path) -> Result<Office> {
        let data = DataFolder::of(course)?;
        let setup = Arc::new(Setup::load(&data.course_file)?);
        data.create()?;

        let office = Office {
            database: Database::open(&data.database())?,
            files: FileStore(data.files()),
            loaded: Mutex::new(Loaded {
                stamps: stamps_of(&setup),
                setup: Arc::clone(&setup),
                problem: None,
            }),
            editions: Mutex::default(),
            data,
        };
        office
            .database
            .write(|tables| office.take_note_of(&setup, tables, BY_EDITING))?;
        Ok(office)
    }

    /// It is read again if one of its files has changed.
    pub fn setup(&self) -> Arc<Setup> {
        let mut loaded = lock(&self.loaded);
        if loaded
            .stamps
            .iter()
            .any(|(path, stamp)| Stamp::of(path) != *stamp)
        {
            self.reload(&mut loaded, BY_EDITING);
        }
        Arc::clone(&loaded.setup)
    }

    pub fn problem(&self) -> Option<String> {
        lock(&self.loaded).problem.clone()
    }

    /// The cure may lie in a file that the last good setup did not name.
    pub(super) fn retry_setup(&self) {
        let mut loaded = lock(&self.loaded);
        if loaded.problem.is_some() {
            self.reload(&mut loaded, BY_EDITING);
        }
    }

    /// Lets `who` change one of the plain files, while nobody else reads them.
    pub(super) fn edit_setup<T>(
        &self,
        who: &str,
        edit: impl FnOnce(&Setup) -> Result<T>,
    ) -> Result<T> {
        let mut loaded = lock(&self.loaded);
        self.reload(&mut loaded, BY_EDITING);
        if let Some(problem) = &loaded.problem {
            return Err(Error::Usage(format!(
                "mend the course's files first: {problem}"
            )));
        }

        let outcome = edit(&loaded.setup)?;
        self.reload(&mut loaded, who);
        Ok(outcome)
    }

    fn reload(&self, loaded: &mut Loaded, who: &str) {
        // Taken first, so that a save during the reading is seen the next time.
        loaded.stamps = stamps_of(&loaded.setup);
        let fresh = Setup::load(&self.data.course_file).and_then(|setup| {
            self.database
                .write(|tables| self.take_note_of(&setup, tables, who))?;
            Ok(setup)
        });

        match fresh {
            Ok(setup) => {
                if setup.paths() != loaded.setup.paths() {
                    loaded.stamps = stamps_of(&setup);
                }
                (loaded.setup, loaded.problem) = (Arc::new(setup), None);
            }
            Err(error) => {
                let problem = Some(error.to_string());
                if problem != loaded.problem {
                    tracing::warn!("the course's last good files stay in force: {error}");
                }
                loaded.problem = problem;
            }
        }
    }

    fn take_note_of(&self, setup: &Setup, tables: &Tables, who: &str) -> Result<()> {
        follow_changed_ids(setup, tables)?;
        record_changed_files(setup, tables, who)?;
        self.admit_newcomers(setup, tables)
    }

    pub fn edition(&self, key: &str) -> Result<Arc<Edition>> {
        let mut editions = lock(&self.editions);
        if !editions.contains_key(key) {
            let edition = Edition::load(&self.data.edition(key), key);
            // Whoever asked is not at fault, and may not be told of the files.
            let edition = edition.map_err(|error| Error::Grader(error.to_string()))?;
            editions.insert(key.to_owned(), Arc::new(edition));
        }
        Ok(Arc::clone(&editions[key]))
    }

    /// Those of an attempt, as they came.
    pub fn uploaded_files(&self, receipt: u64) -> Result<Files> {
        self.files
            .get_all(&self.database.read(|tables| tables.upload(receipt))?)
    }

    pub(super) fn hand_in(&self, attempt: &Attempt) -> Result<HandIn> {
        let files = self.uploaded_files(attempt.receipt)?;
        Ok(hand_in_of(&attempt.team, &files, attempt.received.clone()))
    }

    /// The files that this edition grades, unless it cannot tell which those are.
    pub fn graded_files(&self, attempt: &Attempt, edition: &Edition) -> Result<Option<Work>> {
        Ok(intake::open(&self.hand_in(attempt)?, &edition.expected.tracks).ok())
    }
}

/// Its true authors are filled in each time that its result is read, since a team can change.
pub fn hand_in_of(team: &str, files: &Files, received: Received) -> HandIn {
    let author = Person::new(None, [PersonId::parse(team)]);
    HandIn::of_files(team, files).sent_by(vec![author], received)
}

fn stamps_of(setup: &Setup) -> Vec<(PathBuf, Stamp)> {
    let stamps = setup
        .paths()
        .into_iter()
        .map(|path| (Stamp::of(&path), path));
    stamps.map(|(stamp, path)| (path, stamp)).collect()
}

fn record_changed_files(setup: &Setup, tables: &Tables, who: &str) -> Result<()> {
    for (path, text) in &setup.texts {
        let name = path
            .strip_prefix(folder_of(&setup.term.path))
            .unwrap_or(path)
            .display();
        let setting = format!("text of {name}");
        let before = tables.setting(&setting)?;
        if before.as_ref() == Some(text) {
            continue;
        }
        if let Some(before) = before {
            tables.record(
                who,
                "",
                "",
                &format!("changed {name}:{}", changed_lines(&before, text)),
            )?;
        }
        tables.set_setting(&setting, text)?;
    }
    Ok(())
}

/// A roster that is exported anew may have another of each student's ids first.
fn follow_changed_ids(setup: &Setup, tables: &Tables) -> Result<()> {
    for former in tables.people()? {
        if !setup.enrolment.has(&former)
            && let Some(id) = setup.enrolment.with_just_this_id(&former)
        {
            tables.rename_person(&former, &id)?;
        }
    }
    Ok(())
}

fn changed_lines(before: &str, now: &str) -> String {
    let mut lines = String::new();
    for change in TextDiff::from_lines(before, now).iter_all_changes() {
        if change.tag() != ChangeTag::Equal && !change.value().trim().is_empty() {
            lines += &format!("\n{} {}", change.tag(), change.value().trim_end());
        }
    }
    lines
}
