//! Brings back the edits that were made to a copy of a record, while the record itself went on.

use super::comments;
use super::edits::shown;
use super::record::{Edit, Field, History, Record, Value};

/// Adds them as one new revision. Gives a warning for each mark that both have changed.
pub fn take_in(record: &mut Record, copy: &Record) -> Vec<String> {
    let (revision, mut warnings) = (record.revision + 1, Vec::new());
    for (id, theirs) in &copy.students {
        // An id that the copy still has after it has heard of its renaming is somebody else's.
        let id = match record.renamed.get(id) {
            Some(new) if copy.renamed.get(id) != Some(new) => new,
            _ => id,
        };
        let own = record.students.entry(id.clone()).or_default();

        for edit in &theirs.0 {
            if own.0.contains(edit) {
                continue;
            }
            let before = theirs.value_at(&edit.field, edit.revision.saturating_sub(1));
            let edit = Edit {
                revision,
                ..edit.clone()
            };
            warnings.extend(add(own, edit, &before).map(|clash| format!("{id} now has {clash}")));
            record.revision = revision;
        }
    }
    warnings
}

/// `before` is what the edit replaced in the copy. Says so if it replaces another marker's points.
fn add(history: &mut History, mut edit: Edit, before: &Value) -> Option<String> {
    let (current, mut clash) = (history.value(&edit.field), None);
    let seen = before.text.as_deref().unwrap_or_default();
    match (&edit.field, &current.text) {
        _ if current == *before || current == edit.value => {}
        (Field::Comment | Field::Line { .. }, Some(current)) => {
            edit.written = Some(edit.as_written().clone());
            edit.value.text = match &edit.value.text {
                Some(new) => Some(comments::merged(current, seen, new)),
                None => comments::without(current, seen),
            };
        }
        _ if current.points.is_some() => {
            let (new, name, old) = (shown(&edit.value), edit.field.name(), shown(&current));
            clash = Some(format!(
                "{new} for {name}, from {}, in place of {old}",
                edit.sheet
            ));
        }
        _ => {}
    }
    history.0.push(edit);
    clash
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edit(record: &mut Record, id: &str, field: Field, points: Option<&str>, text: Option<&str>) {
        record.revision += 1;
        record.students.entry(id.into()).or_default().0.push(Edit {
            revision: record.revision,
            sheet: "sheet".into(),
            files: String::new(),
            field,
            value: Value {
                points: points.map(|it| it.parse().unwrap()),
                text: text.map(String::from),
            },
            written: None,
        });
    }

    fn comment(record: &mut Record, id: &str, text: &str) {
        edit(record, id, Field::Comment, None, Some(text));
    }

    fn comment_of(record: &Record, id: &str) -> String {
        record.students[id].value(&Field::Comment).text.unwrap()
    }

    #[test]
    fn what_both_have_changed_is_joined_or_is_told() {
        let style = Field::Mark {
            test: "style".into(),
        };
        let mut record = Record::default();
        comment(&mut record, "ada", "Good.");
        let mut copy = record.clone();
        comment(&mut record, "ada", "Good.\nShort.");
        edit(&mut record, "ada", style.clone(), Some("2"), None);
        comment(&mut copy, "ada", "Very good.");
        edit(&mut copy, "ada", style, Some("3"), None);

        let warnings = take_in(&mut record, &copy);
        assert_eq!(
            warnings,
            ["ada now has 3 for style, from sheet, in place of 2"]
        );
        assert_eq!(comment_of(&record, "ada"), "Very good.\nShort.");
    }

    #[test]
    fn marks_follow_a_renaming_but_those_of_the_names_next_owner_do_not() {
        let mut record = Record::default();
        let mut copy = record.clone();
        comment(&mut copy, "red", "For the first.");
        record.rename("red", "blue");
        take_in(&mut record, &copy);

        let mut copy = record.clone();
        comment(&mut copy, "red", "For the second.");
        take_in(&mut record, &copy);
        assert_eq!(comment_of(&record, "blue"), "For the first.");
        assert_eq!(comment_of(&record, "red"), "For the second.");
    }
}
