//! Hand marks that are typed on a page of the server. They join the record as a sheet's row would.

use super::columns::MarkColumn;
use super::desk::Desk;
use super::edits::Editor;
use super::record::{Field, History, Value};
use super::rows::{Entry, points_in, prose};
use super::version::{Version, short_hash};
use crate::results::{Points, Submission, Terms};
use crate::support::error::{Error, Result};
use crate::support::text::{clip, escape};
use std::cmp::Reverse;
use std::collections::HashMap;

/// A longer comment is hardly meant for more than one student.
const MAX_REUSABLE: usize = 400;

/// What a marker left in the boxes of one field. To leave them empty is to take the mark back.
pub struct Typed {
    pub field: Field,
    pub points: String,
    pub text: String,
}

impl Desk {
    /// Says what the marker has in front of them, for [`Desk::enter`].
    pub fn version_of(&self, submission: &Submission, assignment: &str) -> String {
        Version::of(self.record.revision, submission, assignment).to_string()
    }

    /// What the boxes of a field hold before the marker types.
    pub fn shown(&self, id: &str, field: Field) -> Typed {
        let value = self.record.students.get(id).map(|own| own.value(&field));
        let Value { points, text } = value.unwrap_or_default();
        Typed {
            field,
            points: points.map(Points::in_full).unwrap_or_default(),
            text: text.unwrap_or_default(),
        }
    }

    /// Records what the `marker` has changed since they were shown this `version`. Points that
    /// another has changed meanwhile stay as they are, with a line that says so. If anything is
    /// refused, nothing is recorded.
    pub fn enter(
        &mut self,
        id: &str,
        tests: &[Terms],
        marker: &str,
        version: &str,
        typed: &[Typed],
    ) -> Result<Vec<String>> {
        let Some(version) = Version::parse(version).filter(|it| it.student == short_hash(id))
        else {
            return Err(Error::Usage(
                "this page is out of date. Load it again".into(),
            ));
        };
        let seen = version.revision.min(self.record.revision);
        let mut history = self.record.students.get(id).cloned().unwrap_or_default();

        let (mut entries, mut remarks) = (Vec::new(), Vec::new());
        for one in typed {
            let entry = one.entry(tests).map_err(Error::Usage)?;
            let is_confirmation = entry.field == Field::Confirmation;
            if is_confirmation || entry.value != history.value_at(&entry.field, seen) {
                match clash(&history, &entry, seen) {
                    Some(remark) => remarks.push(remark),
                    None => entries.push(entry),
                }
            }
        }

        let edits_before = history.0.len();
        let mut editor = Editor {
            history: &mut history,
            id,
            revision: self.record.revision + 1,
            seen: Some(seen),
            sheet: marker,
            files: version.files,
            warnings: &mut remarks,
        };
        editor.record(&entries, tests).map_err(Error::Usage)?;

        if history.0.len() > edits_before {
            self.record.students.insert(id.to_owned(), history);
            self.record.revision += 1;
        }
        Ok(remarks)
    }

    /// The id of the submission and a line of words, for each edit after this revision.
    pub fn edits_since(&self, revision: u32) -> Vec<(String, String)> {
        let mut lines = Vec::new();
        for (id, history) in &self.record.students {
            for edit in history.0.iter().filter(|edit| edit.revision > revision) {
                let (name, before) = (
                    escape(edit.field.name()),
                    history.value_at(&edit.field, revision),
                );
                lines.push((
                    id.clone(),
                    match edit.field {
                        Field::Confirmation => "confirmed the marks for the changed files".into(),
                        _ => format!("{name}: {} → {}", in_words(&before), in_words(&edit.value)),
                    },
                ));
            }
        }
        lines
    }

    /// The comments that the class has been given, with the commonest and then the newest first.
    pub fn reusable_comments(&self) -> Vec<String> {
        let mut uses: HashMap<&String, (usize, u32)> = HashMap::new();
        for history in self.record.students.values() {
            for edit in history.0.iter().filter(|edit| edit.value.points.is_none()) {
                if let Some(text) = &edit.value.text
                    && text.chars().count() <= MAX_REUSABLE
                    && history.value(&edit.field) == edit.value
                {
                    let (times, newest) = uses.entry(text).or_default();
                    (*times, *newest) = (*times + 1, edit.revision.max(*newest));
                }
            }
        }

        let mut comments = Vec::from_iter(uses);
        comments.sort_by_key(|&(text, rank)| (Reverse(rank), text));
        comments.into_iter().map(|(text, _)| text.clone()).collect()
    }
}

impl Typed {
    /// The error says what is wrong with it.
    fn entry(&self, tests: &[Terms]) -> Result<Entry, String> {
        let most = most_for(&self.field, tests);
        let mut value = Value::default();
        if !self.points.trim().is_empty() {
            value.points = points_in(&self.points, most.clone().unwrap_or_default(), &self.field)?;
        }
        if !self.text.trim().is_empty() {
            value.text = Some(prose(self.text.trim())?);
        }

        if let Field::Override { test } = &self.field {
            match value {
                Value { points: None, .. } => value = Value::default(),
                Value { text: None, .. } => {
                    return Err(format!(
                        "the override of {test} needs a reason. The student will read it"
                    ));
                }
                _ => {}
            }
        }
        Ok(Entry {
            field: self.field.clone(),
            value,
            most,
        })
    }
}

fn most_for(field: &Field, tests: &[Terms]) -> Result<Points, String> {
    let most = match field {
        Field::Override { test } => {
            let mut automatic = tests.iter().filter(|terms| !terms.manual);
            automatic
                .find(|terms| terms.name == *test)
                .map(|terms| terms.max_score)
        }
        Field::Mark { .. } | Field::Item { .. } => {
            let mut columns = MarkColumn::all(tests).into_iter();
            columns
                .find(|column| column.field == *field)
                .map(|column| column.most)
        }
        Field::Comment | Field::Line { .. } | Field::Confirmation => Some(Points::ZERO),
    };
    most.ok_or_else(|| {
        format!(
            "the spec no longer has {}. Load the page again",
            escape(field.name())
        )
    })
}

/// Says so, if another marker has given other points for this field since revision `seen`.
fn clash(history: &History, entry: &Entry, seen: u32) -> Option<String> {
    entry.field.test()?;
    let last = history.edits_of(&entry.field).next()?;
    (last.revision > seen && last.value != entry.value).then(|| {
        format!(
            "Your {} for {} was not saved, since it was set to {} meanwhile, by {}. Type yours \
             again to replace that.",
            in_words(&entry.value),
            escape(entry.field.name()),
            in_words(&last.value),
            escape(&last.sheet)
        )
    })
}

fn in_words(value: &Value) -> String {
    match (value.points, &value.text) {
        (None, None) => "nothing".into(),
        (Some(points), None) => points.in_full(),
        (None, Some(text)) => format!("\"{}\"", clip(text, 200)),
        (Some(points), Some(text)) => format!("{} (\"{}\")", points.in_full(), clip(text, 200)),
    }
}
