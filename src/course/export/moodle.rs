//! Fills the grades of a Moodle offline grading worksheet.

use super::marks::{Export, MarkedRow, points_in, read_download};
use crate::course::headings::Layout;
use crate::course::roster::Roster;
use crate::course::worksheet::Worksheet;
use crate::support::error::{Error, Result};
use crate::support::sheet::Sheet;
use crate::support::text::{clip, escape, list};
use std::collections::HashSet;
use std::path::Path;

struct Places {
    grade_column: usize,
    maximum_column: usize,
    comment_column: Option<usize>,
    locked_rows: HashSet<usize>,
}

pub fn fill(export: &mut Export, path: &Path) -> Result<Sheet> {
    let looks = "a Moodle grading worksheet, whose rows start like \"Participant 3301\"";
    let roster = read_download(path, Layout::Moodle, looks)?;
    let places = find_places(&roster, export)?;
    let rows = export.marked_rows(&roster)?;

    if places.comment_column.is_none() && rows.iter().any(|row| !row.feedback.is_empty()) {
        let warning = "the comments are left out, since no column for them was found. In Moodle, \
                       turn on Feedback comments and download the worksheet again, in English";
        export.warnings.push(warning.into());
    }

    let mut sheet = roster.sheet;
    let mut too_high = Vec::new();
    for MarkedRow {
        row,
        id,
        mark,
        feedback,
    } in rows
    {
        let maximum = sheet.cell(row, places.maximum_column);
        let most = points_in(maximum).ok_or_else(|| not_in_points(path, &id, maximum))?;
        if places.locked_rows.contains(&row) {
            export.leave(&id, "the grade is locked in Moodle");
            continue;
        }

        let score = export.scaled(mark, Some(most))?.score;
        if score > most && !export.cap {
            too_high.push(format!("{id} ({})", score.out_of(most)));
        }

        // Moodle reads a number as the user's language writes it.
        let decimal_mark = if maximum.contains(',') { "," } else { "." };
        let grade = score.min(most).to_string().replace('.', decimal_mark);
        sheet.set(row, places.grade_column, grade);
        export.written += 1;

        if let (Some(column), false) = (places.comment_column, feedback.is_empty()) {
            let (old, new) = (sheet.cell(row, column), as_html(&feedback.join("\n")));
            if !old.is_empty() && old != new {
                export
                    .warnings
                    .push(format!("this replaces the comment that {id} has in Moodle"));
            }
            sheet.set(row, column, new);
        }
    }

    if !too_high.is_empty() {
        let mut problem = format!(
            "Moodle would skip these marks, which are above its maximum: {}. \
             Use {} to lower them to it",
            list(too_high),
            export.controls.cap
        );
        if export.scale.is_none() {
            problem += &format!(", or {} to scale all marks to it", export.controls.scale);
        }
        return Err(Error::in_file(path, problem));
    }
    Ok(sheet)
}

fn find_places(roster: &Roster, export: &mut Export) -> Result<Places> {
    let (sheet, row) = (&roster.sheet, roster.headings.row);
    let worksheet = Worksheet::new(sheet, row);
    let grade_column = match export.column {
        Some(heading) => sheet.column(row, heading),
        None => worksheet.grade_column(),
    };
    let Some(grade_column) = grade_column else {
        let problem = format!(
            "its column of grades was not found. \
             Give that heading, in the worksheet's language, with {}",
            export.controls.column
        );
        return Err(Error::in_file(&sheet.path, problem));
    };

    let maximum_column = worksheet.maximum_column(grade_column);
    let locked_rows = worksheet.locked_rows(maximum_column);
    if !worksheet.is_english() {
        let heading = escape(sheet.cell(row, grade_column));
        export.notes.push(format!("the grades go in \"{heading}\""));
        if locked_rows.is_none() {
            let warning = "it is not known which grades are locked. Moodle will skip any that are";
            export.warnings.push(warning.into());
        }
    }

    Ok(Places {
        grade_column,
        maximum_column,
        comment_column: worksheet.comment_column(),
        locked_rows: locked_rows.unwrap_or_default(),
    })
}

/// Moodle shows a comment as HTML. There a sign that could start a formula can be a reference.
fn as_html(text: &str) -> String {
    let mut html = String::new();
    for c in text.chars() {
        match c {
            '\n' => html += "<br>",
            '&' => html += "&amp;",
            '<' => html += "&lt;",
            '>' => html += "&gt;",
            '=' | '+' | '-' | '@' if html.is_empty() => html += &format!("&#{};", c as u32),
            _ => html.push(c),
        }
    }
    html
}

fn not_in_points(path: &Path, id: &str, maximum: &str) -> Error {
    let problem = format!(
        "the maximum for {id} is `{}`, which is not a number. \
         The assignment must be graded in points, not on a scale",
        clip(maximum, 30)
    );
    Error::in_file(path, problem)
}
