//! Works out which cells of a row are news, by what the marker had seen, and records them. So a
//! sheet that is out of date undoes nobody's work.

use super::comments;
use super::record::{Edit, Field, History, Value};
use super::rows::Entry;
use crate::results::{Points, Terms};
use crate::support::text::clip;

/// One row's way into its student's history.
pub struct Editor<'a> {
    pub history: &'a mut History,
    pub id: &'a str,
    /// That of this run.
    pub revision: u32,
    /// The revision that the row was written from, if it says.
    pub seen: Option<u32>,
    pub sheet: &'a str,
    pub files: String,
    pub warnings: &'a mut Vec<String>,
}

impl Editor<'_> {
    /// The error says what is wrong with the row.
    pub fn record(&mut self, entries: &[Entry], tests: &[Terms]) -> Result<(), String> {
        let edits_before = self.history.0.len();
        for entry in entries {
            if !self.is_news(entry) {
                continue;
            }
            match entry.field {
                Field::Comment | Field::Line { .. } => self.add_comment(entry, entries),
                Field::Confirmation => self.push(&entry.field, Value::default(), None),
                _ => self.add_points(entry)?,
            }
        }

        let changed = &self.history.0[edits_before..];
        let mut touched = tests.iter().filter(|terms| {
            changed
                .iter()
                .any(|edit| edit.field.test() == Some(&terms.name))
        });
        touched.try_for_each(|terms| check_sum(self.history, terms))
    }

    fn is_news(&self, Entry { field, value, .. }: &Entry) -> bool {
        if *field == Field::Confirmation {
            let mut marked = self.history.marked_fields().into_iter();
            let comments = self.history.line_comments(&self.files);
            return marked.any(|field| !self.history.holds_for(field, &self.files))
                || comments.iter().any(|comment| comment.files_changed);
        }
        *value != self.history.value(field) && self.before(field).as_ref() != Some(value)
    }

    /// What the cell held when this sheet was last read, or else when it was written.
    fn before(&self, field: &Field) -> Option<Value> {
        let seen = self.seen?;
        let mut since = self
            .history
            .edits_of(field)
            .take_while(|edit| edit.revision > seen);
        Some(match since.find(|edit| edit.sheet == self.sheet) {
            Some(own) => own.as_written().clone(),
            None => self.history.value_at(field, seen),
        })
    }

    fn add_points(&mut self, Entry { field, value, most }: &Entry) -> Result<(), String> {
        let (id, name, new) = (self.id, field.name(), shown(value));
        let most = most.clone()?;
        if value
            .points
            .is_some_and(|points| points < Points::ZERO || points > most)
        {
            return Err(format!(
                "{new} for {name} is out of range. Write a number from 0 to {}",
                most.in_full()
            ));
        }

        if let Some(last) = self.history.edits_of(field).next() {
            let (old, other) = (shown(&last.value), &last.sheet);
            if last.revision == self.revision {
                return Err(format!(
                    "{id} has {new} for {name} here, and {old} in {other}. Make them agree"
                ));
            }
            let was_unseen = self
                .seen
                .map_or(last.sheet != self.sheet, |seen| last.revision > seen);
            if was_unseen && last.value.points.is_some() {
                self.warnings.push(format!(
                    "{id} now has {new} for {name}, from {}, in place of {old} from {other}",
                    self.sheet
                ));
            }
        }
        self.push(field, value.clone(), None);
        Ok(())
    }

    fn add_comment(&mut self, entry: &Entry, row: &[Entry]) {
        let (field, written) = (&entry.field, &entry.value);
        let current = self.history.value(field).text;
        let Some(current) = current else {
            return self.push(field, written.clone(), None);
        };
        let Some(new) = &written.text else {
            let own = self.before(field).and_then(|value| value.text);
            let text = own.and_then(|own| comments::without(&current, &own));
            let as_written = text.is_some().then(Value::default);
            return self.push(field, Value { points: None, text }, as_written);
        };

        let before = self
            .before(field)
            .or_else(|| self.comment_to_correct(field, row));
        let before = before.and_then(|value| value.text).unwrap_or_default();
        let text = comments::merged(&current, &before, new);
        if text == current {
            return;
        }

        let seen = self
            .seen
            .and_then(|it| self.history.value_at(field, it).text);
        if !text.contains(&before) && seen.as_ref() != Some(&before) {
            let (id, sheet, before) = (self.id, self.sheet, clip(&before, 60));
            self.warnings.push(format!(
                "the comment for {id} in {sheet} replaces \"{before}\""
            ));
        }
        let as_written = (text != *new).then(|| written.clone());
        self.push(
            field,
            Value {
                points: None,
                text: Some(text),
            },
            as_written,
        );
    }

    /// A row with no version corrects an earlier run's comment if that came from the same sheet, or
    /// came with marks that this row gives again. Any other is another marker's.
    fn comment_to_correct(&self, field: &Field, row: &[Entry]) -> Option<Value> {
        let comments = self.history.edits_of(field);
        let mut earlier = comments.filter(|comment| comment.revision < self.revision);
        let found = earlier.find(|comment| {
            let beside = self.history.0.iter().filter(|it| it.sheet == comment.sheet);
            let marks = Vec::from_iter(beside.filter(|it| it.field.test().is_some()));
            let is_given_again = |mark: &&Edit| row.iter().any(|entry| entry.field == mark.field);
            comment.sheet == self.sheet || (!marks.is_empty() && marks.iter().all(is_given_again))
        });
        found.map(|comment| comment.as_written().clone())
    }

    fn push(&mut self, field: &Field, value: Value, written: Option<Value>) {
        self.history.0.push(Edit {
            revision: self.revision,
            sheet: self.sheet.to_owned(),
            files: self.files.clone(),
            field: field.clone(),
            value,
            written,
        });
    }
}

pub(super) fn shown(value: &Value) -> String {
    value.points.map_or("no mark".into(), Points::in_full)
}

/// A test may be marked as a whole or by its items, but the two cannot disagree.
fn check_sum(history: &History, terms: &Terms) -> Result<(), String> {
    let test = &terms.name;
    let Some(whole) = history.value(&Field::Mark { test: test.clone() }).points else {
        return Ok(());
    };

    let (mut least, mut most) = (Points::ZERO, terms.max_score);
    for item in &terms.rubric {
        let field = Field::Item {
            test: test.clone(),
            item: item.name.clone(),
        };
        if let Some(points) = history.value(&field).points {
            (least, most) = (least + points, most - item.points + points);
        }
    }
    if (least..=most).contains(&whole) {
        return Ok(());
    }
    Err(format!(
        "the items of {test} cannot add up to the {} that it has as a whole. Make them agree, or \
         write `clear` under a column `{test}`",
        whole.in_full()
    ))
}
