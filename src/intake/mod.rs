//! Folders, archives and downloads → each student's own files, under the names that the spec expects.

mod archive;
mod class;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod listing;
mod lms;
mod mend;
mod select;

pub use class::read_class;

use crate::language::Track;
use crate::results::{Person, Received, Submission};
use crate::store::Files;
use crate::support::error::Context;
use listing::{Content, Listing};
use std::path::Path;

/// What `fairmark submit` calls its archive.
pub const ARCHIVE: &str = "hand-in.zip";

/// One student's work, not yet read.
pub struct HandIn {
    pub id: String,
    /// Folders, files and archives, each under the path that it has in the hand-in.
    parts: Vec<(String, Content)>,
    /// Why it cannot be graded, if that is known before it is read.
    refused: Option<String>,
    notes: Vec<String>,
    people: Vec<Person>,
    received: Option<Received>,
    /// It is a student's working folder, where archives are only earlier hand-ins.
    in_progress: bool,
}

/// What is graded of a hand-in.
pub struct Work<'a> {
    pub language: &'a Track,
    pub files: Files,
    pub notes: Vec<String>,
}

impl HandIn {
    fn new(id: &str, parts: Vec<(String, Content)>) -> HandIn {
        HandIn {
            id: crate::support::text::escape(id),
            parts,
            refused: None,
            notes: Vec::new(),
            people: Vec::new(),
            received: None,
            in_progress: false,
        }
    }

    fn refused(id: &str, why: String) -> HandIn {
        HandIn {
            refused: Some(why),
            ..HandIn::new(id, Vec::new())
        }
    }

    /// The folder that a student is working in.
    pub fn in_progress(folder: &Path) -> HandIn {
        HandIn {
            in_progress: true,
            ..HandIn::at(folder)
        }
    }

    /// Whether it has a file of this name anywhere, in any letter case, and with or without the `.txt` that editors add.
    pub fn has_file(&self, name: &str) -> bool {
        let is_it = |path: &String| {
            path.rsplit('/')
                .next()
                .is_some_and(|own| own.trim_end_matches(".txt").eq_ignore_ascii_case(name))
        };
        Listing::of(self, &[]).is_ok_and(|listing| listing.files.keys().any(is_it))
    }

    /// The folder, archive or single file at `path`.
    pub fn at(path: &Path) -> HandIn {
        let named = if path.file_name().is_some() {
            path.to_owned()
        } else {
            path.canonicalize().unwrap_or_default()
        };
        let name = named.file_name().unwrap_or_default().to_string_lossy();
        match path.is_dir() {
            true => HandIn::new(
                &name,
                vec![(String::new(), Content::Folder(path.to_owned()))],
            ),
            false => HandIn::new(
                archive::stem(&name),
                vec![(name.to_string(), Content::File(path.to_owned()))],
            ),
        }
    }

    /// A hand-in of files that are already in memory.
    pub fn of_files(id: &str, files: &Files) -> HandIn {
        HandIn::new(
            id,
            files
                .iter()
                .map(|(name, blob)| (name.clone(), Content::Blob(blob.clone())))
                .collect(),
        )
    }

    /// Whether this file's name need not be the spec's: the id came from it, or it was uploaded by itself.
    fn is_named_as(&self, file: &str) -> bool {
        !self.people.is_empty() || self.id == crate::support::text::escape(archive::stem(file))
    }

    /// A submission with all that is known before grading.
    pub fn submission(&self) -> Submission {
        Submission {
            id: self.id.clone(),
            notes: self.notes.clone(),
            people: self.people.clone(),
            received: self.received.clone(),
            ..Submission::default()
        }
    }
}

/// Gives each hand-in the files that `folder` has under its id, if any. Who and when stay. Gives the ids that match none.
pub fn apply_fixes(
    folder: &Path,
    hand_ins: &mut [HandIn],
) -> crate::support::error::Result<Vec<String>> {
    let mut unused = Vec::new();
    for (name, _) in listing::entries(folder).reading(folder)? {
        let fix = HandIn::at(&folder.join(name));
        match hand_ins.iter_mut().find(|hand_in| hand_in.id == fix.id) {
            Some(hand_in) => {
                (hand_in.parts, hand_in.refused, hand_in.notes) =
                    (fix.parts, None, vec!["staff replaced the files".into()])
            }
            None => unused.push(fix.id),
        }
    }
    Ok(unused)
}

/// Reads a hand-in, and tells its language from its files. The error is the reason to withhold its mark.
pub fn open<'a>(hand_in: &HandIn, languages: &'a [Track]) -> Result<Work<'a>, String> {
    if let Some(why) = &hand_in.refused {
        return Err(why.clone());
    }
    select::select(Listing::of(hand_in, languages)?, languages)
}
