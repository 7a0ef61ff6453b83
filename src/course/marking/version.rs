//! The `version` cell of a row, which says what the marker had in front of them.

use crate::results::Submission;
use crate::store::Digest;
use std::fmt::{self, Display};

#[derive(Clone, Debug, PartialEq)]
pub struct Version {
    /// That of the record, when the sheet was written.
    pub revision: u32,
    /// These three are the starts of hashes.
    pub files: String,
    pub student: String,
    pub assignment: String,
}

impl Version {
    pub fn of(revision: u32, submission: &Submission, assignment: &str) -> Version {
        Version {
            revision,
            files: files_of(submission),
            student: short_hash(&submission.id),
            assignment: short_hash(assignment),
        }
    }

    pub fn parse(cell: &str) -> Option<Version> {
        let parts: Vec<&str> = cell.strip_prefix('r')?.split('-').collect();
        let [revision, files, student, assignment] = parts[..] else {
            return None;
        };
        Some(Version {
            revision: revision.parse().ok()?,
            files: files.into(),
            student: student.into(),
            assignment: assignment.into(),
        })
    }
}

/// It starts with a letter, so that no spreadsheet takes it for a number or a date.
impl Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Version {
            revision,
            files,
            student,
            assignment,
        } = self;
        write!(f, "r{revision}-{files}-{student}-{assignment}")
    }
}

pub fn short_hash(name: &str) -> String {
    Digest::of(&name).to_string().chars().take(6).collect()
}

/// Empty, if no files could be read.
pub fn files_of(submission: &Submission) -> String {
    let hash = submission.files.iter().flat_map(|hash| hash.chars());
    hash.take(8).collect()
}
