//! Writes the marking sheet, with a row for each hand-in and all that is marked so far.

use super::columns::MarkColumn;
use super::record::{Field, History, Record};
use super::rows::FLAGGED;
use super::version::Version;
use crate::results::{Points, Results, Submission};
use crate::support::sheet::write_new;
use std::io::{self, Write};

const LAST_HEADINGS: [&str; 5] = [
    "override",
    "override points",
    "override reason",
    "files changed",
    "version",
];

pub fn write_sheet(out: &mut dyn Write, record: &Record, results: &Results) -> io::Result<()> {
    let sheet = MarkingSheet {
        record,
        results,
        columns: columns(record, results),
        has_line_comments: results
            .submissions
            .iter()
            .any(|own| !own.line_comments.is_empty()),
    };
    let mut rows = vec![sheet.headings()];
    for submission in results.submissions.iter().filter(|own| !own.is_absent()) {
        rows.extend(sheet.rows_of(submission));
    }
    write_new(out, &rows)
}

/// A test with a rubric has a column of its own only once someone has marked it as a whole.
fn columns(record: &Record, results: &Results) -> Vec<MarkColumn> {
    let tests = results.terms();
    let mut columns = MarkColumn::all(&tests);
    for terms in tests.iter().filter(|terms| !terms.rubric.is_empty()) {
        let whole = Field::Mark {
            test: terms.name.clone(),
        };
        if record
            .students
            .values()
            .all(|own| own.value(&whole).points.is_none())
        {
            columns.retain(|column| column.field != whole);
        }
    }
    columns
}

struct MarkingSheet<'a> {
    record: &'a Record,
    results: &'a Results,
    columns: Vec<MarkColumn>,
    has_line_comments: bool,
}

impl MarkingSheet<'_> {
    fn headings(&self) -> Vec<String> {
        let mut headings = Vec::from(["id", "name", "out of"].map(String::from));
        headings.extend(self.columns.iter().map(|column| column.field.name()));
        headings.push("comment".into());
        if self.has_line_comments {
            headings.push("line comments".into());
        }
        headings.extend(LAST_HEADINGS.map(String::from));
        headings
    }

    /// One, and another for each override after the first.
    fn rows_of(&self, submission: &Submission) -> Vec<Vec<String>> {
        let no_edits = History::default();
        let history = self
            .record
            .students
            .get(&submission.id)
            .unwrap_or(&no_edits);
        let version = Version::of(self.record.revision, submission, &self.results.assignment);

        let mut marks = vec![self.maximums()];
        marks.extend(
            self.columns
                .iter()
                .map(|it| number(history.value(&it.field).points)),
        );
        marks.push(history.value(&Field::Comment).text.unwrap_or_default());
        if self.has_line_comments {
            let each = submission.line_comments.iter().map(ToString::to_string);
            marks.push(Vec::from_iter(each).join("\n"));
        }
        let mut flag = if submission.is_marked_for_other_files() {
            FLAGGED
        } else {
            ""
        };

        let mut rows = Vec::new();
        for cells in overrides(submission) {
            let mut row = vec![submission.id.clone(), submission.names()];
            row.extend(marks.iter_mut().map(std::mem::take));
            row.extend(cells);
            row.extend([std::mem::take(&mut flag).into(), version.to_string()]);
            rows.push(row);
        }
        rows
    }

    /// Such as `2 + 3`, which no spreadsheet takes for a date.
    fn maximums(&self) -> String {
        let each = self.columns.iter().map(|column| column.most.in_full());
        Vec::from_iter(each).join(" + ")
    }
}

/// The three cells of each override, or three blank ones.
fn overrides(submission: &Submission) -> Vec<[String; 3]> {
    let mut all = Vec::new();
    for test in submission.tests.iter().filter(|test| !test.terms.manual) {
        if let Some(mark) = &test.by_hand {
            let reason = mark.reason.clone().unwrap_or_default();
            all.push([test.terms.name.clone(), mark.score.in_full(), reason]);
        }
    }
    if all.is_empty() {
        all.push(Default::default());
    }
    all
}

fn number(points: Option<Points>) -> String {
    points.map(Points::in_full).unwrap_or_default()
}
