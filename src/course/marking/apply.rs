//! Adds the recorded hand marks to submissions.

use super::record::{Field, History, Record, Value};
use super::version::files_of;
use crate::results::{HandMark, Mark, Points, RubricItem, Submission, Terms};
use crate::support::text::{escape, first_few};
use std::collections::{BTreeMap, BTreeSet};

/// Gives a warning for the marks that do not count, and for those that were given for other files.
pub fn apply(record: &Record, submissions: &mut [Submission]) -> Vec<String> {
    let no_edits = History::default();
    let mut unused: BTreeMap<String, Vec<String>> = BTreeMap::new();
    let (mut flagged, mut absent) = (Vec::new(), Vec::new());

    for submission in submissions {
        let history = record.students.get(&submission.id).unwrap_or(&no_edits);
        let mut marker = Marker {
            history,
            files: files_of(submission),
            used: BTreeSet::new(),
        };
        marker.mark(submission);

        if submission.is_absent() && !history.marked_fields().is_empty() {
            absent.push(submission.id.clone());
            continue;
        }
        for field in history.marked_fields() {
            if !marker.used.contains(field) {
                unused
                    .entry(field.name())
                    .or_default()
                    .push(submission.id.clone());
            }
        }
        if submission.is_marked_for_other_files() {
            flagged.push(submission.id.clone());
        }
    }

    let mut warnings = Vec::new();
    for (name, ids) in unused {
        warnings.push(format!(
            "the hand mark `{}` of {} is kept, but does not count: no hand-in was graded on \
             that, or it is now worth less than the mark",
            escape(name),
            first_few(ids)
        ));
    }
    if !absent.is_empty() {
        warnings.push(format!(
            "a hand mark does not count without a hand-in, and there is none from {}. To give \
             points all the same, write an [[adjustment]] in the policy",
            first_few(absent)
        ));
    }
    if !flagged.is_empty() {
        warnings.push(format!(
            "the files of {} have changed since they were marked by hand. Mark them again, or \
             write ok under `files changed` in the marking sheet",
            first_few(flagged)
        ));
    }
    warnings
}

struct Marker<'a> {
    history: &'a History,
    files: String,
    used: BTreeSet<Field>,
}

impl Marker<'_> {
    fn mark(&mut self, submission: &mut Submission) {
        submission.comment = self.history.value(&Field::Comment).text;
        submission.line_comments = self.history.line_comments(&self.files);

        let mut has_changed = false;
        for test in &mut submission.tests {
            let by_hand = self.mark_of(&test.terms);
            has_changed |= by_hand != test.by_hand;
            test.by_hand = by_hand;
        }
        if !has_changed {
            return;
        }

        let failed = submission.regrade_failed().cloned();
        submission.rescore();
        if let Mark::Graded { regrade_failed, .. } = &mut submission.mark {
            *regrade_failed = failed;
        }
    }

    fn mark_of(&mut self, terms: &Terms) -> Option<HandMark> {
        let test = terms.name.clone();
        let mut mark = HandMark::default();
        for item in &terms.rubric {
            let field = Field::Item {
                test: test.clone(),
                item: item.name.clone(),
            };
            match self.take(field, item.points, &mut mark).points {
                Some(points) => mark.items.push(RubricItem {
                    name: item.name.clone(),
                    points,
                }),
                None => mark.pending = Some(mark.pending.unwrap_or_default() + item.points),
            }
        }
        mark.score = mark.items.iter().map(|item| item.points).sum();

        let field = if terms.manual {
            Field::Mark { test }
        } else {
            Field::Override { test }
        };
        let whole = self.take(field, terms.max_score, &mut mark);
        match whole.points {
            Some(score) => Some(HandMark {
                score,
                pending: None,
                reason: whole.text,
                ..mark
            }),
            None if mark.items.is_empty() => None,
            None => Some(mark),
        }
    }

    /// The field's value, unless it is above `most`. Flags the `mark` if it is for other files.
    fn take(&mut self, field: Field, most: Points, mark: &mut HandMark) -> Value {
        let value = self.history.value(&field);
        if value.points.is_none_or(|points| points > most) {
            return Value::default();
        }
        mark.files_changed |= !self.history.holds_for(&field, &self.files);
        self.used.insert(field);
        value
    }
}
