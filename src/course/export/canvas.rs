//! Fills one column of a Canvas gradebook.

use super::marks::{Export, MarkedRow, number, read_download};
use crate::course::headings::Layout;
use crate::course::roster::Roster;
use crate::results::Points;
use crate::support::error::{Error, Result};
use crate::support::sheet::Sheet;
use crate::support::text::{count, escape, letters, list};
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
    let looks = "a Canvas gradebook, which needs all of the headings Student, ID and Section";
    let roster = read_download(path, Layout::Canvas, looks)?;
    let gradebook = Gradebook::new(&roster);
    let column = gradebook.choose_column(export)?;

    let possible = gradebook.points_possible(column);
    let submissions = export.results.submissions.iter();
    let max_score = submissions.map(|own| own.max_score).max();
    if let (Some(possible), Some(own)) = (possible, max_score)
        && possible != own
    {
        export.warnings.push(format!(
            "the column is out of {possible} and the marks are out of {own}. They are not scaled"
        ));
    }

    let rows = export.marked_rows(&roster)?;
    export
        .warnings
        .extend(gradebook.warn_of_changes(column, &rows));

    let mut sheet = roster.sheet;
    for MarkedRow { row, id, mut mark } in rows {
        if sheet.cell(row, column).eq_ignore_ascii_case("ex") {
            export.leave(&id, "the student is excused");
            continue;
        }
        if let (true, Some(most)) = (export.cap, possible.or(max_score)) {
            mark = mark.min(most);
        }
        sheet.set(row, column, mark.to_string());
        export.written += 1;
    }
    Ok(sheet)
}

struct Gradebook<'a> {
    roster: &'a Roster,
    /// The row that is headed "Points Possible".
    points_row: Option<usize>,
}

impl<'a> Gradebook<'a> {
    fn new(roster: &'a Roster) -> Gradebook<'a> {
        let sheet = &roster.sheet;
        let mut rows = roster.headings.row..sheet.rows.len();
        let points_row = rows.find(|&row| letters(sheet.cell(row, 0)).contains("pointspossible"));
        Gradebook { roster, points_row }
    }

    fn heading(&self, column: usize) -> &str {
        self.roster.sheet.cell(self.roster.headings.row, column)
    }

    fn points_cell(&self, column: usize) -> &str {
        let row = self.points_row;
        row.map_or("", |row| self.roster.sheet.cell(row, column))
    }

    fn points_possible(&self, column: usize) -> Option<Points> {
        number(self.points_cell(column))
    }

    fn assignment_columns(&self) -> Vec<usize> {
        let (sheet, heading_row) = (&self.roster.sheet, self.roster.headings.row);
        let fixed = sheet.columns(heading_row, &NOT_ASSIGNMENTS);

        let mut columns = Vec::new();
        for column in 0..sheet.rows[heading_row].len() {
            let heading = letters(self.heading(column));
            let is_computed = is_total(&heading) || letters(self.points_cell(column)) == "readonly";
            if !heading.is_empty() && !fixed.contains(&column) && !is_computed {
                columns.push(column);
            }
        }
        columns
    }

    fn choose_column(&self, export: &Export) -> Result<usize> {
        let assignments = self.assignment_columns();
        let wanted = letters(export.column.unwrap_or(&export.results.assignment));
        let mut named = assignments.clone();
        named.retain(|&column| is_titled(self.heading(column), &wanted));

        match (&named[..], &assignments[..]) {
            (&[column], _) => return Ok(column),
            // The only column is taken for this assignment's only if that overwrites nothing.
            ([], &[only]) if export.column.is_none() && self.is_blank(only) => return Ok(only),
            _ => {}
        }

        let headings = assignments.iter().map(|&column| self.heading(column));
        let choices = list(headings.map(|heading| format!("\"{}\"", escape(heading))));
        let problem = format!(
            "no single column is this assignment's. Name one with --column: it has {choices}"
        );
        Err(Error::in_file(&self.roster.sheet.path, problem))
    }

    fn is_blank(&self, column: usize) -> bool {
        let mut rows = self.roster.rows.iter();
        rows.all(|&row| self.roster.sheet.cell(row, column).is_empty())
    }

    fn warn_of_changes(&self, column: usize, rows: &[MarkedRow]) -> Option<String> {
        let mut changed = 0;
        for MarkedRow { row, mark, .. } in rows {
            let old = number(self.roster.sheet.cell(*row, column));
            if old.is_some_and(|old| old.as_shown() != mark.as_shown()) {
                changed += 1;
            }
        }
        let (grades, heading) = (count(changed, "grade"), escape(self.heading(column)));
        (changed > 0).then(|| format!("this changes {grades} that \"{heading}\" has already"))
    }
}

/// Whether the letters of a heading are those of a column such as "Current Score".
fn is_total(heading: &str) -> bool {
    for which in ["current", "final", "override"] {
        for what in ["score", "points", "grade"] {
            if heading.contains(&format!("{which}{what}")) {
                return true;
            }
        }
    }
    false
}

/// Canvas puts its own number after a title, as in "Lab 1 (5301)".
fn is_titled(heading: &str, wanted: &str) -> bool {
    let title = heading
        .rsplit_once(" (")
        .map_or(heading, |(title, _)| title);
    letters(heading) == wanted || letters(title) == wanted
}
