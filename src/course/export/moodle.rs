//! Fills the grades of a Moodle offline grading worksheet.

use super::{Export, Layout, downloaded, number};
use crate::support::error::{Error, Result};
use crate::support::sheet::Sheet;
use crate::support::text;
use std::path::Path;

pub fn fill(export: &mut Export, path: &Path) -> Result<Sheet> {
    let roster = downloaded(
        path,
        Layout::Moodle,
        "a Moodle grading worksheet, whose rows start like \"Participant 3301\"",
    )?;
    let (sheet, header) = (&roster.sheet, roster.header);
    let Some(&column) = sheet
        .columns(header, &[export.column.unwrap_or("Grade")])
        .first()
    else {
        return Err(Error::in_file(
            path,
            "it has no such column of grades. Give that heading, in the worksheet's language, with --column",
        ));
    };
    // In every language, the maximum follows the grade.
    let maximum = sheet
        .columns(header, &["Maximum grade"])
        .first()
        .copied()
        .unwrap_or(column + 1);
    let locked = sheet.columns(header, &["Grade can be changed"]);
    let rows = export.rows(&roster)?;
    let (mut sheet, mut over) = (roster.sheet, Vec::new());
    for (row, id, mark) in rows {
        let written = sheet.cell(row, maximum).to_owned();
        let not_points = || {
            Error::in_file(
                path,
                format!(
                    "the maximum for {id} is `{}`, which is not a number. The assignment must be graded in points, not on a scale",
                    text::clip(&written, 30)
                ),
            )
        };
        let most = number(&written).ok_or_else(not_points)?;
        if locked
            .iter()
            .any(|&column| sheet.cell(row, column).eq_ignore_ascii_case("no"))
        {
            export.warnings.push(format!(
                "{id} is left as it is: the grade is locked in Moodle"
            ));
            continue;
        }
        over.extend((mark > most && !export.cap).then(|| format!("{id} ({})", mark.out_of(most))));
        // Moodle reads a number as the user's language writes it.
        sheet.set(
            row,
            column,
            mark.min(most)
                .to_string()
                .replace('.', if written.contains(',') { "," } else { "." }),
        );
        export.written += 1;
    }
    if !over.is_empty() {
        return Err(Error::in_file(
            path,
            format!(
                "Moodle would skip these marks, which are above its maximum: {}. Give --cap to lower them to it",
                text::list(over)
            ),
        ));
    }
    Ok(sheet)
}
