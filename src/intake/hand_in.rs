//! One student's work, not yet read.

use super::content::{Content, Part};
use super::git::is_repository;
use super::paths::stem;
use crate::results::{Mark, Note, Person, Received, Submission};
use crate::store::Files;
use crate::support::text::escape;
use std::path::Path;

#[derive(Clone)]
pub struct HandIn {
    pub id: String,
    /// What an earlier release, or another reading of its name, may have called it.
    pub former_ids: Vec<String>,
    /// The id that its own name gave it. `id` differs if the class knows the student by another.
    pub(super) own_id: String,
    /// Its folders, files and archives, or why it cannot be graded.
    pub(super) parts: Result<Vec<Part>, String>,
    pub(super) notes: Vec<Note>,
    pub(super) people: Vec<Person>,
    pub(super) received: Option<Received>,
    pub(super) commit: Option<String>,
    /// It is the folder that a student is working in. Only the files at its top count, and any
    /// archives there are earlier hand-ins.
    pub(super) is_working_folder: bool,
}

impl HandIn {
    pub(super) fn new(id: &str, parts: Vec<Part>) -> HandIn {
        HandIn {
            id: escape(id),
            former_ids: Vec::new(),
            own_id: escape(id),
            parts: Ok(parts),
            notes: Vec::new(),
            people: Vec::new(),
            received: None,
            commit: None,
            is_working_folder: false,
        }
    }

    pub(super) fn refused(id: &str, why: String) -> HandIn {
        HandIn {
            parts: Err(why),
            ..HandIn::new(id, Vec::new())
        }
    }

    /// The folder, archive or single file at `path`.
    pub fn at(path: &Path) -> HandIn {
        // A path such as `.` does not show the folder's name.
        let named = match path.file_name() {
            Some(_) => path.to_owned(),
            None => path.canonicalize().unwrap_or_default(),
        };
        let name = named.file_name().unwrap_or_default().to_string_lossy();

        if path.is_dir() {
            let folder = Part::new("", Content::Folder(path.to_owned()));
            HandIn::new(&name, vec![folder])
        } else {
            let file = Part::new(&*name, Content::File(path.to_owned()));
            HandIn {
                former_ids: vec![former_id(&name)],
                ..HandIn::new(stem(&name), vec![file])
            }
        }
    }

    pub fn working_folder(folder: &Path) -> HandIn {
        HandIn {
            is_working_folder: true,
            ..HandIn::at(folder)
        }
    }

    /// A hand-in of files that are already in memory.
    pub fn of_files(id: &str, files: &Files) -> HandIn {
        let parts = files
            .iter()
            .map(|(name, blob)| Part::new(name, Content::Blob(blob.clone())));
        HandIn::new(id, parts.collect())
    }

    /// The same, from these people at this time.
    pub fn sent_by(self, people: Vec<Person>, received: Received) -> HandIn {
        HandIn {
            people,
            received: Some(received),
            ..self
        }
    }

    /// Who handed it in, and when, stay as they are.
    pub fn take_files_of(&mut self, other: HandIn) {
        self.own_id = other.own_id;
        self.parts = other.parts;
        self.notes = other.notes;
        self.commit = other.commit;
    }

    /// Its folder, if it is a git repository and no commit has been taken from it.
    pub fn repository(&self) -> Option<&Path> {
        match self.parts.as_deref().ok()? {
            [
                Part {
                    path,
                    content: Content::Folder(folder),
                },
            ] if path.is_empty() && is_repository(folder) => Some(folder),
            _ => None,
        }
    }

    /// It changes nothing if the download has named the authors.
    pub fn name_owner(&mut self, owner: Person) {
        if self.people.is_empty() {
            self.people.push(owner);
        }
    }

    pub(super) fn add(&mut self, more: Vec<Part>) {
        if let Ok(parts) = &mut self.parts {
            parts.extend(more);
        }
    }

    /// Whether a lone file's name need not be the spec's: the id came from it, or it was uploaded
    /// to an LMS by itself.
    pub(super) fn excuses_name(&self, file: &str) -> bool {
        !self.people.is_empty() || self.own_id == escape(stem(file))
    }

    /// What was noticed while the class was split into hand-ins.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// A submission with this mark, no tests, and all that is known without reading the files.
    pub fn submission(&self, mark: Mark) -> Submission {
        Submission {
            notes: self.notes.clone(),
            people: self.people.clone(),
            received: self.received.clone(),
            commit: self.commit.clone(),
            ..Submission::new(&self.id, mark)
        }
    }
}

/// The first release took only one extension off `cy.py.gz` and `bob.tar.zst`.
pub(super) fn former_id(file: &str) -> String {
    escape(file.rsplit_once('.').map_or(file, |(stem, _)| stem))
}
