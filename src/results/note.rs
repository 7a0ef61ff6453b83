//! What was guessed, replaced or left out when a hand-in's files were taken in.

use super::choice::Choice;
use crate::support::decoding::SavedAs;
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
    },
    /// A folder that looks like a backup holds other files of the same names.
    BackupPassedOver {
        folder: String,
    },
    /// `encoding` is `None` where the file was plain UTF-8.
    ReadAsPlainText {
        name: String,
        encoding: Option<SavedAs>,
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
    LastAttempt {
        attempts: usize,
        time: String,
    },
    FromEarlierAttempt {
        name: String,
        time: String,
    },
    /// A regrade of some tests kept the marks of this many others, although the files have changed.
    OlderMarksKept {
        tests: usize,
    },
    Chose(Choice),
    /// Read back from a results file, which keeps only the words.
    Stored(String),
}

impl Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = match self {
            Note::ReplacedByStaff => "staff replaced the files".into(),
            Note::TookAs { path, name } => format!("took {path} as {name}"),
            Note::FoundIn { folder } => format!("found the files in {folder}"),
            Note::BackupPassedOver { folder } => format!("passed over the other files in {folder}"),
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
            Note::Stored(words) => return f.write_str(words),
        };
        f.write_str(&escape(words))
    }
}

fn how_saved(encoding: Option<SavedAs>, had_crlf: bool) -> String {
    let mut traits = match encoding {
        None | Some(SavedAs::Utf8) => vec![],
        Some(SavedAs::Utf8WithMark) => vec!["a byte-order mark"],
        Some(SavedAs::Utf16) => vec!["UTF-16"],
        Some(SavedAs::Windows1252) => vec!["Windows-1252"],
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
    let mut shown: Vec<String> = paths.iter().map(|path| clip(path, 60)).collect();
    if has_more {
        shown.push("more".into());
    }
    let (shown, expected) = (list(shown), list(expected));
    write!(f, "not used: {shown}. The assignment takes only {expected}")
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

    #[test]
    fn a_students_path_stays_text() {
        let note = Note::FoundIn {
            folder: "lab\u{1b}[2J\n".into(),
        };
        assert!(!note.to_string().contains(['\u{1b}', '\n']), "{note}");
    }

    #[test]
    fn a_stored_note_is_written_again_as_it_was() {
        let note = Note::FoundIn {
            folder: "a\tb".into(),
        };
        let json = serde_json::to_string(&note).unwrap();
        let stored: Note = serde_json::from_str(&json).unwrap();
        assert_eq!(serde_json::to_string(&stored).unwrap(), json);
    }
}
