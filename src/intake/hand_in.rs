//! One student's work, not yet read.

use super::content::{Content, Part};
use super::paths::stem;
use crate::results::{Mark, Note, Person, Received, Submission};
use crate::store::Files;
use crate::support::text::escape;
use std::path::Path;

#[derive(Clone)]
pub struct HandIn {
    pub id: String,
    /// Its folders, files and archives, or why it cannot be graded.
    pub(super) parts: Result<Vec<Part>, String>,
    pub(super) notes: Vec<Note>,
    pub(super) people: Vec<Person>,
    pub(super) received: Option<Received>,
    /// It is the folder that a student is working in. Only the files at its top count, and any
    /// archives there are earlier hand-ins.
    pub(super) is_working_folder: bool,
}

impl HandIn {
    pub(super) fn new(id: &str, parts: Vec<Part>) -> HandIn {
        HandIn {
            id: escape(id),
            parts: Ok(parts),
            notes: Vec::new(),
            people: Vec::new(),
            received: None,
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
            HandIn::new(stem(&name), vec![file])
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

    pub(super) fn add(&mut self, more: Vec<Part>) {
        if let Ok(parts) = &mut self.parts {
            parts.extend(more);
        }
    }

    /// Whether a lone file's name need not be the spec's: the id came from it, or it was uploaded
    /// to an LMS by itself.
    pub(super) fn excuses_name(&self, file: &str) -> bool {
        !self.people.is_empty() || self.id == escape(stem(file))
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
            ..Submission::new(&self.id, mark)
        }
    }
}
