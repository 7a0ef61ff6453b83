//! What was guessed, replaced or left out when a hand-in's files were taken in.

use super::choice::Choice;
use crate::support::decoding::SavedAs;
use crate::support::files::base_name;
use crate::support::text::{clip, count, escape, list};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt::{self, Display};

/// Paths are as the student gave them. They are escaped when the note is put into words.
#[derive(Clone, Debug, PartialEq)]
pub enum Note {
    ReplacedByStaff,
    /// The file at `path` stands for the one that the spec calls `name`.
    TookAs {
        path: String,
        name: String,
    },
    FoundIn {
        folder: String,
        /// Nothing outside that folder looks like work.
        is_only_place: bool,
    },
    /// A folder that looks like a backup holds other files of the same names.
    BackupPassedOver {
        folder: String,
    },
    /// The hand-in also holds some work in the `other` language.
    LanguageChosen {
        chosen: String,
        other: String,
    },
    /// A file that is named like a copy of `name` differs from it.
    CopyPassedOver {
        copy: String,
        name: String,
    },
    SameCopyLeftOut {
        copy: String,
        name: String,
    },
    /// An archive has several entries at this path.
    LastOfOneName {
        path: String,
    },
    Decompressed {
        path: String,
    },
    /// An archive or a folder was not looked through, and the work was found outside it.
    Unread {
        path: String,
        why: String,
    },
    /// Another number in this file's name could be the id of its Canvas user.
    CanvasUser {
        file: String,
        user: String,
    },
    ReadAsPlainText {
        name: String,
        encoding: SavedAs,
        had_crlf: bool,
    },
    /// The student handed in a changed copy of a file that the course provides.
    CourseFileChanged {
        name: String,
    },
    CourseFileCopied {
        name: String,
    },
    NotUsed {
        paths: Vec<String>,
        has_more: bool,
        expected: Vec<String>,
    },
    /// The hand-in has no files, unless they are hidden or lie among a tool's.
    OnlyLitter,
    LastAttempt {
        attempts: usize,
        time: String,
    },
    FromEarlierAttempt {
        name: String,
        time: String,
    },
    /// The files are those of this commit, and so many `later` ones were passed over.
    Commit {
        hash: String,
        time: String,
        later: usize,
    },
    /// The commit is on time by its own date, but follows one of this time, which is late.
    CommitOutOfOrder {
        time: String,
    },
    NewerOnAnotherBranch {
        time: String,
    },
    UncommittedChanges,
    /// A regrade of some tests kept the marks of this many others, although the files have changed.
    OlderMarksKept {
        tests: usize,
    },
    Chose(Choice),
    /// Read back from a results file, which keeps only the words.
    Stored(String),
    /// The same, for a note that the file lists as a guess.
    StoredGuess(String),
}

impl Note {
    /// Whether another reading of the hand-in might have given another mark.
    pub fn is_guess(&self) -> bool {
        match self {
            Note::BackupPassedOver { .. }
            | Note::LanguageChosen { .. }
            | Note::CopyPassedOver { .. }
            | Note::LastOfOneName { .. }
            | Note::Unread { .. }
            | Note::CanvasUser { .. }
            | Note::NotUsed { .. }
            | Note::OnlyLitter
            | Note::FromEarlierAttempt { .. }
            | Note::CommitOutOfOrder { .. }
            | Note::NewerOnAnotherBranch { .. }
            | Note::UncommittedChanges
            | Note::StoredGuess(_) => true,

            Note::FoundIn { is_only_place, .. } => !is_only_place,

            // A browser sends a file without its folder.
            Note::TookAs { path, name } => path != base_name(name),

            // A byte-order mark proves an encoding, and Windows-1252 has none.
            Note::ReadAsPlainText { encoding, .. } => !encoding.has_mark(),
            Note::LastAttempt { attempts, .. } => *attempts > 1,
            Note::Chose(choice) => choice.is_guess(),

            Note::ReplacedByStaff
            | Note::SameCopyLeftOut { .. }
            | Note::Decompressed { .. }
            | Note::CourseFileChanged { .. }
            | Note::CourseFileCopied { .. }
            | Note::Commit { .. }
            | Note::OlderMarksKept { .. }
            | Note::Stored(_) => false,
        }
    }

    /// Which of `notes` are guesses, counted from 0. A results file keeps this beside their words.
    pub(super) fn places_of_guesses(notes: &[Note]) -> Vec<usize> {
        let places = 0..notes.len();
        places.filter(|place| notes[*place].is_guess()).collect()
    }

    /// The notes of a results file, with those at `places` known as guesses again.
    pub(super) fn with_guesses(mut notes: Vec<Note>, places: &[usize]) -> Vec<Note> {
        for place in places {
            if let Some(note) = notes.get_mut(*place) {
                *note = Note::StoredGuess(note.to_string());
            }
        }
        notes
    }
}

impl Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = match self {
            Note::ReplacedByStaff => "staff replaced the files".into(),
            Note::Commit {
                hash,
                time,
                later: 0,
            } => format!("graded commit {hash:.10}, of {time}"),
            Note::Commit { hash, time, later } => format!(
                "graded commit {hash:.10}, of {time}, and passed over {} after the deadline",
                count(*later, "commit")
            ),
            Note::CommitOutOfOrder { time } => {
                format!("that commit follows one of {time}, which is after the deadline")
            }
            Note::NewerOnAnotherBranch { time } => {
                format!("passed over another branch, whose last commit is of {time}")
            }
            Note::UncommittedChanges => {
                "passed over changes in the folder that are not committed".into()
            }
            Note::TookAs { path, name } => format!("took {path} as {name}"),
            Note::FoundIn { folder, .. } => format!("found the files in {folder}"),
            Note::BackupPassedOver { folder } if folder.is_empty() => {
                "passed over the other files in the top folder".into()
            }
            Note::BackupPassedOver { folder } => format!("passed over the other files in {folder}"),
            Note::LanguageChosen { chosen, other } => {
                format!("graded the {chosen} files, and passed over an incomplete set in {other}")
            }
            Note::CopyPassedOver { copy, name } => {
                format!("took {name} as it is, although {copy} may be another version of it")
            }
            Note::SameCopyLeftOut { copy, name } => {
                format!("left out {copy}, which is the same as {name}")
            }
            Note::LastOfOneName { path } => {
                format!("the archive has more than one entry for {path}, and the last was taken")
            }
            Note::Decompressed { path } => format!("unpacked {path}"),
            Note::Unread { path, why } => format!("graded without {path}: {why}"),
            Note::CanvasUser { file, user } => {
                format!("took {user} for the Canvas user's id in {file}")
            }
            Note::ReadAsPlainText {
                name,
                encoding,
                had_crlf,
            } => {
                let how = how_saved(*encoding, *had_crlf);
                format!("{name} was saved with {how}, and is read as plain text")
            }
            Note::CourseFileChanged { name } => {
                format!("your {name} differs from the course's, and the course's was used")
            }
            Note::CourseFileCopied { name } => {
                format!("{name} is the course's file, and the course's copy was used")
            }
            Note::NotUsed {
                paths,
                has_more,
                expected,
            } => return write_not_used(f, paths, *has_more, expected),
            Note::OnlyLitter => {
                "found no files. Names that start with a dot, and build output, are not read".into()
            }
            Note::LastAttempt { attempts, time } => {
                format!("took the last of {}, {time}", count(*attempts, "attempt"))
            }
            Note::FromEarlierAttempt { name, time } => {
                format!("took {name} from the attempt of {time}")
            }
            Note::OlderMarksKept { tests } => {
                let tests = count(*tests, "test");
                format!("the marks for {tests} are from an earlier version of the files")
            }
            Note::Chose(choice) => choice.to_string(),
            Note::Stored(words) | Note::StoredGuess(words) => return f.write_str(words),
        };
        f.write_str(&escape(words))
    }
}

fn how_saved(encoding: SavedAs, had_crlf: bool) -> String {
    let mut traits = match encoding {
        SavedAs::Utf8 => vec![],
        SavedAs::Utf8WithMark => vec!["a byte-order mark"],
        SavedAs::Utf16 => vec!["UTF-16"],
        SavedAs::Windows1252 => vec!["Windows-1252"],
    };
    if had_crlf {
        traits.push("CRLF line ends");
    }
    list(traits)
}

fn write_not_used(
    f: &mut fmt::Formatter<'_>,
    paths: &[String],
    has_more: bool,
    expected: &[String],
) -> fmt::Result {
    let mut shown: Vec<String> = paths.iter().map(|path| clip(path, 120)).collect();
    if has_more {
        shown.push("more".into());
    }
    let (shown, taken) = (list(shown), list(expected));
    write!(f, "not used: {shown}. The assignment takes only {taken}")?;

    let mut names = paths.iter().map(|path| base_name(path));
    if names.any(|name| expected.iter().any(|it| it == name)) {
        f.write_str(", in the top folder")?;
    }
    Ok(())
}

impl Serialize for Note {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Note {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Note, D::Error> {
        String::deserialize(deserializer).map(Note::Stored)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::marks::{Mark, Submission};

    fn found_in(folder: &str) -> Note {
        Note::FoundIn {
            folder: folder.into(),
            is_only_place: false,
        }
    }

    #[test]
    fn a_students_path_stays_text() {
        let note = found_in("lab\u{1b}[2J\n");
        assert!(!note.to_string().contains(['\u{1b}', '\n']), "{note}");
    }

    #[test]
    fn a_guess_is_still_one_when_its_submission_is_read_back() {
        let mut submission = Submission::new("ada", Mark::Absent);
        submission.notes = vec![Note::ReplacedByStaff, found_in("lab/")];

        let json = serde_json::to_string(&submission).unwrap();
        let stored: Submission = serde_json::from_str(&json).unwrap();
        assert_eq!(Note::places_of_guesses(&stored.notes), [1]);
        assert_eq!(serde_json::to_string(&stored).unwrap(), json);
    }

    #[test]
    fn a_stored_note_is_written_again_as_it_was() {
        let note = found_in("a\tb");
        let json = serde_json::to_string(&note).unwrap();
        let stored: Note = serde_json::from_str(&json).unwrap();
        assert_eq!(serde_json::to_string(&stored).unwrap(), json);
    }
}
