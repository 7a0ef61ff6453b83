//! Fills one column of a Canvas gradebook.

use super::marks::{Export, MarkedRow, points_in, read_download};
use crate::course::headings::Layout;
use crate::course::names::spelling;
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

const COURSEWORK: &str = "lab assignment homework hw project exercise quiz exam problem pset task";

pub fn fill(export: &mut Export, path: &Path) -> Result<Sheet> {
    let looks = "a Canvas gradebook, which needs all of the headings Student, ID and Section";
    let roster = read_download(path, Layout::Canvas, looks)?;
    let gradebook = Gradebook::new(&roster);
    let column = gradebook.choose_column(export)?;
    let possible = gradebook.points_possible(column);
    let heading = escape(gradebook.heading(column));
    let rows = export.marked_rows(&roster)?;

    let mut sheet = roster.sheet;
    if rows.iter().any(|row| !row.feedback.is_empty()) {
        let note = "Canvas's gradebook takes no comments. Students read them in their pages, \
                    once you publish the marks";
        export.notes.push(note.into());
    }

    let mut changed = 0;
    for MarkedRow { row, id, mark, .. } in rows {
        let old = sheet.cell(row, column);
        if let Some(why) = why_closed(old) {
            export.leave(&id, why);
            continue;
        }

        let mark = export.scaled(mark, possible)?;
        let mut score = mark.score;
        if export.cap {
            score = score.min(possible.unwrap_or(mark.out_of));
        }

        if points_in(old).is_some_and(|old| old.as_shown() != score.as_shown()) {
            changed += 1;
        }
        sheet.set(row, column, score.to_string());
        export.written += 1;
    }

    if changed > 0 {
        let grades = count(changed, "grade");
        let warning = format!("this changes {grades} that \"{heading}\" has already");
        export.warnings.push(warning);
    }
    Ok(sheet)
}

/// Why a cell must keep what it holds.
fn why_closed(cell: &str) -> Option<&'static str> {
    match letters(cell).as_str() {
        "ex" | "excused" => Some("the student is excused"),
        "na" => Some("Canvas has N/A, so the work is not assigned to them, or is still anonymous"),
        _ => None,
    }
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
        let points_row = rows.find(|&row| {
            let mut cells = sheet.rows[row].iter();
            cells.any(|cell| letters(cell).starts_with("pointspossible"))
        });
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
        points_in(self.points_cell(column))
    }

    /// The columns after the student's own, less those that Canvas works out.
    fn writable_columns(&self) -> Vec<usize> {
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

    fn choose_column(&self, export: &mut Export) -> Result<usize> {
        let (assignments, mut others): (Vec<usize>, Vec<usize>) = self
            .writable_columns()
            .into_iter()
            .partition(|&column| title(self.heading(column)).is_some());

        // Canvas also imports a bare title that was typed by hand. Its own columns of notes have
        // no points, and come only in an export, which has a row of points.
        others.retain(|&column| letters(self.heading(column)) != "notes");
        let is_typed = self.points_row.is_none() && assignments.is_empty();
        others.retain(|&column| is_typed || self.points_possible(column).is_some());

        let wanted = export.column.unwrap_or(&export.results.assignment);
        let mut named = self.named(&assignments, wanted);
        if named.is_empty() {
            named = self.named(&others, wanted);
        }

        let all = [assignments, others].concat();
        match (&named[..], &all[..]) {
            (&[column], _) => Ok(column),
            ([], &[only]) if export.column.is_none() && self.is_free(only) => {
                let heading = escape(self.heading(only));
                let note = format!("the marks go in \"{heading}\", which is the only assignment");
                export.notes.push(note);
                Ok(only)
            }
            _ => Err(self.no_column(&all, export)),
        }
    }

    /// Those of `columns` that are called just `wanted`, or else those that are spelt like it.
    fn named(&self, columns: &[usize], wanted: &str) -> Vec<usize> {
        let (mut exact, mut alike) = (Vec::new(), Vec::new());
        for &column in columns {
            let heading = self.heading(column);
            let names = [heading, title(heading).unwrap_or(heading)];
            if names.contains(&wanted) {
                exact.push(column);
            } else if names.map(spelling).contains(&spelling(wanted)) {
                alike.push(column);
            }
        }
        if exact.is_empty() { alike } else { exact }
    }

    /// Whether it takes points, and marks would overwrite nothing in it.
    fn is_free(&self, column: usize) -> bool {
        let takes_points = match self.points_row {
            Some(_) => self.points_possible(column).is_some(),
            None => reads_as_coursework(self.heading(column)),
        };
        let rows = self.roster.rows.iter().flatten();
        let mut cells = rows.map(|&row| self.roster.sheet.cell(row, column));
        takes_points && cells.all(|cell| cell.is_empty() || why_closed(cell).is_some())
    }

    fn no_column(&self, columns: &[usize], export: &Export) -> Error {
        let path = &self.roster.sheet.path;
        if columns.is_empty() {
            let problem = "it has no assignment's column, with a heading like \"Lab 1 (9001)\". \
                           Publish the assignment in Canvas, and export the gradebook again";
            return Error::in_file(path, problem);
        }

        let headings = columns.iter().map(|&column| self.heading(column));
        let choices = list(headings.map(|heading| format!("\"{}\"", escape(heading))));
        let problem = format!(
            "no single column is this assignment's. Name one with {}: it has {choices}",
            export.controls.column
        );
        Error::in_file(path, problem)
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

/// Whether a heading is like "Lab" or "A2", and not like that of a column of notes.
fn reads_as_coursework(heading: &str) -> bool {
    let heading = heading.to_lowercase();
    let mut words = heading.split(|it: char| !it.is_alphabetic());
    heading.contains(|it: char| it.is_ascii_digit())
        || words.any(|word| COURSEWORK.split(' ').any(|known| known == word))
}

/// The title in an assignment's heading. Canvas puts its number after that, as in "Lab 1 (5301)".
fn title(heading: &str) -> Option<&str> {
    let (title, number) = heading.strip_suffix(')')?.rsplit_once('(')?;
    let is_number = !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit());
    (is_number && title.ends_with(char::is_whitespace)).then(|| title.trim_end())
}
