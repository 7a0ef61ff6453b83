//! `hand-marks.json`: every mark and comment that staff have given, in order. Nothing is ever taken
//! out of it.

use crate::results::{LineComment, Points};
use crate::support::error::{self, Error, Result};
use crate::support::files::{read_bounded, write_durably};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::Path;

const FORMAT: u32 = 1;
const MAX_BYTES: u64 = 256 << 20;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    format: u32,
    /// It counts the runs that have changed anything.
    pub revision: u32,
    /// The id of today, by one that a sheet may still have.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub renamed: BTreeMap<String, String>,
    /// By the id of the submission.
    pub students: BTreeMap<String, History>,
}

/// One student's edits, the oldest first.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct History(pub Vec<Edit>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    pub revision: u32,
    /// The path of the sheet that it came from, or who gave it on the server and when.
    pub sheet: String,
    /// The start of the hash of the files that the marker saw.
    pub files: String,
    pub field: Field,
    pub value: Value,
    /// What the sheet said, if `value` joins that to another marker's comment.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub written: Option<Value>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Field {
    /// A manual test as a whole.
    Mark {
        test: String,
    },
    Item {
        test: String,
        item: String,
    },
    Override {
        test: String,
    },
    Comment,
    /// A comment on a line of the code.
    Line {
        file: String,
        line: u32,
    },
    /// The earlier marks hold for the files of this edit too.
    Confirmation,
}

/// With neither part, it takes an earlier value back.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Value {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points: Option<Points>,
    /// A comment, or the reason for an override.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

impl Field {
    pub fn test(&self) -> Option<&str> {
        match self {
            Field::Mark { test } | Field::Item { test, .. } | Field::Override { test } => {
                Some(test)
            }
            Field::Comment | Field::Line { .. } | Field::Confirmation => None,
        }
    }

    /// Its column's heading, or what a message calls it.
    pub fn name(&self) -> String {
        match self {
            Field::Mark { test } => test.clone(),
            Field::Item { test, item } => format!("{test}: {item}"),
            Field::Override { test } => format!("the override of {test}"),
            Field::Comment => "comment".into(),
            Field::Line { file, line } => format!("the comment on {file}:{line}"),
            Field::Confirmation => "files changed".into(),
        }
    }
}

impl Edit {
    pub fn as_written(&self) -> &Value {
        self.written.as_ref().unwrap_or(&self.value)
    }
}

impl History {
    /// The newest first.
    pub fn edits_of(&self, field: &Field) -> impl Iterator<Item = &Edit> {
        self.0.iter().rev().filter(move |edit| edit.field == *field)
    }

    pub fn value(&self, field: &Field) -> Value {
        self.value_at(field, u32::MAX)
    }

    pub fn value_at(&self, field: &Field, revision: u32) -> Value {
        let edit = self.edits_of(field).find(|edit| edit.revision <= revision);
        edit.map(|edit| edit.value.clone()).unwrap_or_default()
    }

    pub fn is_blank(&self) -> bool {
        self.0
            .iter()
            .all(|edit| self.value(&edit.field) == Value::default())
    }

    /// In the order of the files and their lines. `files` are those that are graded now.
    pub fn line_comments(&self, files: &str) -> Vec<LineComment> {
        let mut comments = Vec::new();
        for field in BTreeSet::from_iter(self.0.iter().map(|edit| &edit.field)) {
            if let (Field::Line { file, line }, Some(text)) = (field, self.value(field).text) {
                comments.push(LineComment {
                    file: file.clone(),
                    line: *line,
                    text,
                    files_changed: !self.holds_for(field, files),
                });
            }
        }
        comments
    }

    /// The fields that have points now.
    pub fn marked_fields(&self) -> BTreeSet<&Field> {
        let fields = self.0.iter().map(|edit| &edit.field);
        fields
            .filter(|field| self.value(field).points.is_some())
            .collect()
    }

    /// Whether the field's last value was given, or has since been confirmed, for these files.
    pub fn holds_for(&self, field: &Field, files: &str) -> bool {
        let given = self.0.iter().rposition(|edit| edit.field == *field);
        let since = self.0[given.unwrap_or(0)..].iter();
        let mut deciding = since.filter(|it| it.field == *field || it.field == Field::Confirmation);
        deciding.any(|edit| edit.files == files)
    }
}

impl Record {
    /// An empty one, if there is no such file.
    pub fn read(path: &Path) -> Result<Record> {
        #[derive(Deserialize)]
        struct Version {
            format: Option<u64>,
        }

        if !path.exists() {
            return Ok(Record::default());
        }
        let json = read_bounded(path, MAX_BYTES)?;
        if let Ok(Version { format }) = serde_json::from_slice(&json) {
            error::check_format(path, format, FORMAT)?;
        }
        serde_json::from_slice(&json).map_err(|why| {
            let fix = "Restore it from a backup, or move it away to start again from marking.csv";
            Error::in_file(path, format!("these hand marks are damaged ({why}). {fix}"))
        })
    }

    pub fn write(&mut self, path: &Path) -> Result<()> {
        self.format = FORMAT;
        write_durably(path, |file| {
            serde_json::to_writer_pretty(&mut *file, self)?;
            writeln!(file)
        })
    }

    pub fn rename(&mut self, former: &str, id: &str) {
        self.renamed.insert(former.into(), id.into());
        if let Some(History(earlier)) = self.students.remove(former) {
            let History(edits) = self.students.entry(id.into()).or_default();
            edits.extend(earlier);
            edits.sort_by_key(|edit| edit.revision);
        }
    }
}
