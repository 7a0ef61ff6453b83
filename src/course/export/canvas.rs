//! Fills one column of a Canvas gradebook.

use super::{Export, Layout, downloaded, number};
use crate::support::error::{Error, Result};
use crate::support::sheet::Sheet;
use crate::support::text::{self, letters};
use std::path::Path;

const NOT_ASSIGNMENTS: [&str; 9] = [
    "student",
    "lastname",
    "firstname",
    "id",
    "sis user id",
    "sis login id",
    "integration id",
    "root account",
    "section",
];

pub fn fill(export: &mut Export, path: &Path) -> Result<Sheet> {
    let roster = downloaded(
        path,
        Layout::Canvas,
        "a Canvas gradebook, which needs all of the headings Student, ID and Section",
    )?;
    let (sheet, header) = (&roster.sheet, roster.header);
    let points_row = (header..sheet.rows.len())
        .find(|&row| letters(sheet.cell(row, 0)).contains("pointspossible"));
    let fixed = sheet.columns(header, &NOT_ASSIGNMENTS);
    let is_assignment = |column: &usize| {
        let heading = letters(sheet.cell(header, *column));
        let is_total = ["current", "final", "override"].iter().any(|a| {
            ["score", "points", "grade"]
                .iter()
                .any(|b| heading.contains(&format!("{a}{b}")))
        });
        !heading.is_empty()
            && !fixed.contains(column)
            && !is_total
            && points_row.is_none_or(|row| letters(sheet.cell(row, *column)) != "readonly")
    };
    let assignments: Vec<usize> = (0..sheet.rows[header].len())
        .filter(is_assignment)
        .collect();
    let wanted = letters(export.column.unwrap_or(&export.results.assignment));
    let is_named = |column: &usize| {
        let heading = sheet.cell(header, *column);
        [
            heading,
            heading
                .rsplit_once(" (")
                .map_or(heading, |(title, _)| title),
        ]
        .iter()
        .any(|name| letters(name) == wanted)
    };
    let named: Vec<usize> = assignments.iter().copied().filter(is_named).collect();
    // The only column is taken for this assignment's only while nothing can be lost by that.
    let is_blank = |&column: &usize| {
        roster
            .rows
            .iter()
            .all(|&row| sheet.cell(row, column).is_empty())
    };
    let [column] =
        (if named.is_empty() && export.column.is_none() && assignments.iter().all(is_blank) {
            &assignments
        } else {
            &named
        })[..]
    else {
        let choices = text::list(
            assignments
                .iter()
                .map(|&column| format!("\"{}\"", text::escape(sheet.cell(header, column)))),
        );
        return Err(Error::in_file(
            path,
            format!(
                "no single column is this assignment's. Name one with --column: it has {choices}"
            ),
        ));
    };
    let possible = points_row.and_then(|row| number(sheet.cell(row, column)));
    let own = export
        .results
        .submissions
        .iter()
        .map(|submission| submission.max_score)
        .max();
    if let Some((possible, own)) = possible.zip(own).filter(|(possible, own)| possible != own) {
        export.warnings.push(format!(
            "the column is out of {possible} and the marks are out of {own}. They are not scaled"
        ));
    }
    let rows = export.rows(&roster)?;
    let changed = rows
        .iter()
        .filter(|(row, _, mark)| {
            number(sheet.cell(*row, column)).is_some_and(|old| old.to_string() != mark.to_string())
        })
        .count();
    if changed > 0 {
        export.warnings.push(format!(
            "this changes {} that \"{}\" has already",
            text::count(changed, "grade"),
            text::escape(sheet.cell(header, column))
        ));
    }
    let mut sheet = roster.sheet;
    for (row, id, mark) in rows {
        if sheet.cell(row, column).eq_ignore_ascii_case("ex") {
            export
                .warnings
                .push(format!("{id} is left as it is: the student is excused"));
        } else {
            sheet.set(
                row,
                column,
                possible
                    .or(own)
                    .filter(|_| export.cap)
                    .map_or(mark, |most| mark.min(most))
                    .to_string(),
            );
            export.written += 1;
        }
    }
    Ok(sheet)
}
