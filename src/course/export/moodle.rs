//! Fills the grades of a Moodle offline grading worksheet.

use super::marks::{Export, MarkedRow, number, read_download};
use crate::course::headings::Layout;
use crate::course::roster::Roster;
use crate::support::error::{Error, Result};
use crate::support::sheet::Sheet;
use crate::support::text::{clip, list};
use std::path::Path;

struct Columns {
    grade: usize,
    maximum: usize,
    can_change: Option<usize>,
}

pub fn fill(export: &mut Export, path: &Path) -> Result<Sheet> {
    let looks = "a Moodle grading worksheet, whose rows start like \"Participant 3301\"";
    let roster = read_download(path, Layout::Moodle, looks)?;
    let columns = find_columns(&roster, export.column.unwrap_or("Grade"))?;
    let rows = export.marked_rows(&roster)?;

    let mut sheet = roster.sheet;
    let mut too_high = Vec::new();
    for MarkedRow { row, id, mark } in rows {
        let maximum = sheet.cell(row, columns.maximum);
        let most = number(maximum).ok_or_else(|| not_in_points(path, &id, maximum))?;
        let can_change = columns.can_change.map_or("", |at| sheet.cell(row, at));
        if can_change.eq_ignore_ascii_case("no") {
            export.leave(&id, "the grade is locked in Moodle");
            continue;
        }
        if mark > most && !export.cap {
            too_high.push(format!("{id} ({})", mark.out_of(most)));
        }

        // Moodle reads a number as the user's language writes it.
        let decimal_mark = if maximum.contains(',') { "," } else { "." };
        let grade = mark.min(most).to_string().replace('.', decimal_mark);
        sheet.set(row, columns.grade, grade);
        export.written += 1;
    }

    if !too_high.is_empty() {
        let problem = format!(
            "Moodle would skip these marks, which are above its maximum: {}. \
             Give --cap to lower them to it",
            list(too_high)
        );
        return Err(Error::in_file(path, problem));
    }
    Ok(sheet)
}

fn find_columns(roster: &Roster, grade_heading: &str) -> Result<Columns> {
    let (sheet, row) = (&roster.sheet, roster.headings.row);
    let Some(grade) = sheet.column(row, grade_heading) else {
        let problem = "it has no such column of grades. \
                       Give that heading, in the worksheet's language, with --column";
        return Err(Error::in_file(&sheet.path, problem));
    };
    Ok(Columns {
        grade,
        // In every language, the maximum follows the grade.
        maximum: sheet.column(row, "Maximum grade").unwrap_or(grade + 1),
        can_change: sheet.column(row, "Grade can be changed"),
    })
}

fn not_in_points(path: &Path, id: &str, maximum: &str) -> Error {
    let problem = format!(
        "the maximum for {id} is `{}`, which is not a number. \
         The assignment must be graded in points, not on a scale",
        clip(maximum, 30)
    );
    Error::in_file(path, problem)
}
