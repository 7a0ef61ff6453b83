//! Reads one row of a marking sheet, as a spreadsheet saved it. An error says what is wrong with
//! the row.

use super::columns::Columns;
use super::lines;
use super::record::{Field, Record, Value};
use super::students::Students;
use super::version::Version;
use crate::results::{Points, Terms};
use crate::support::sheet::{Sheet, from_text};
use crate::support::text::{clip, suggest, without_lone_crs};

/// A blank cell changes nothing, so this word takes a mark or a comment back.
const CLEAR: &str = "clear";
/// Under `files changed`: what fairmark writes, and what confirms the marks.
pub const FLAGGED: &str = "yes";
const CONFIRMED: &str = "ok";

const MAX_TEXT: usize = 20_000;

pub struct Row<'a> {
    pub sheet: &'a Sheet,
    pub columns: &'a Columns,
    pub at: usize,
}

/// A cell that is not blank.
pub struct Entry {
    pub field: Field,
    pub value: Value,
    /// The most that its points may be, or why it can have none. An old value is no error, though
    /// the spec has changed under it.
    pub most: Result<Points, String>,
}

impl Row<'_> {
    fn cell(&self, heading: &str) -> &str {
        let column = self.columns.of(heading);
        from_text(column.map_or("", |column| self.sheet.cell(self.at, column)))
    }

    pub fn id(&self) -> &str {
        self.cell("id")
    }

    pub fn version(&self) -> Result<Option<Version>, String> {
        let cell = self.cell("version");
        match Version::parse(cell) {
            None if !cell.is_empty() => Err(format!(
                "`{}` under `version` is not what fairmark wrote there. The row's cells may \
                 have moved",
                clip(cell, 40)
            )),
            version => Ok(version),
        }
    }

    pub fn entries(
        &self,
        tests: &[Terms],
        students: &Students,
        record: &Record,
    ) -> Result<Vec<Entry>, String> {
        self.check_width()?;

        let mut entries = Vec::new();
        for (at, column) in &self.columns.marks {
            let cell = self.sheet.cell(self.at, *at);
            if !cell.is_empty() {
                let points = points_in(cell, column.most, &column.field)?;
                let value = Value { points, text: None };
                entries.push(Entry {
                    field: column.field.clone(),
                    value,
                    most: Ok(column.most),
                });
            }
        }
        entries.extend(self.override_entry(tests)?);
        entries.extend(self.comment(students, record)?);
        entries.extend(self.line_comments()?);
        entries.extend(self.confirmation()?);
        Ok(entries)
    }

    fn check_width(&self) -> Result<(), String> {
        let mut cells = 0..self.sheet.rows[self.at].len();
        let stray = cells.find(|&at| {
            self.sheet.cell(self.columns.row, at).is_empty()
                && !self.sheet.cell(self.at, at).is_empty()
        });
        match stray {
            None => Ok(()),
            Some(at) => Err(format!(
                "`{}` is under no heading. If a comment or a number has a comma, put it in quotes",
                clip(self.sheet.cell(self.at, at), 40)
            )),
        }
    }

    fn override_entry(&self, tests: &[Terms]) -> Result<Option<Entry>, String> {
        let [name, points, reason] =
            ["override", "override points", "override reason"].map(|heading| self.cell(heading));
        if [name, points, reason] == [""; 3] {
            return Ok(None);
        }
        if name.is_empty() || points.is_empty() {
            return Err(
                "an override needs a test's name under `override`, and `override points`".into(),
            );
        }

        let automatic = Vec::from_iter(tests.iter().filter(|terms| !terms.manual));
        let most = match automatic.iter().find(|terms| terms.name == name) {
            Some(terms) => Ok(terms.max_score),
            None => {
                let help = suggest(name, automatic.iter().map(|terms| &terms.name));
                Err(format!(
                    "there is no automatic test `{}`: {help}",
                    clip(name, 60)
                ))
            }
        };

        let field = Field::Override {
            test: name.to_owned(),
        };
        let value = match points_in(points, most.clone().unwrap_or_default(), &field)? {
            None => Value::default(),
            Some(_) if reason.is_empty() => {
                return Err(
                    "an override needs an `override reason`. The student will read it".into(),
                );
            }
            points => Value {
                points,
                text: Some(prose(reason)?),
            },
        };
        Ok(Some(Entry { field, value, most }))
    }

    fn comment(&self, students: &Students, record: &Record) -> Result<Option<Entry>, String> {
        let text = match self.cell("comment") {
            "" => return Ok(None),
            cell if cell.eq_ignore_ascii_case(CLEAR) => None,
            cell => Some(prose(cell)?),
        };

        // One that was taken before, as on the server, is no sign of a broken row.
        let mut earlier = record
            .students
            .get(self.id())
            .into_iter()
            .flat_map(|it| &it.0);
        let is_known = earlier.any(|edit| edit.value.text == text);
        if let (Some(text), false) = (&text, is_known) {
            self.check_is_no_decimal(text)?;
            check_holds_no_row(text, students)?;
        }
        let value = Value { points: None, text };
        Ok(Some(Entry {
            field: Field::Comment,
            value,
            most: Ok(Points::ZERO),
        }))
    }

    fn line_comments(&self) -> Result<Vec<Entry>, String> {
        let mut entries = Vec::new();
        for (field, text) in lines::parse(&prose(self.cell("line comments"))?)? {
            let text = (!text.eq_ignore_ascii_case(CLEAR)).then_some(text);
            entries.push(Entry {
                field,
                value: Value { points: None, text },
                most: Ok(Points::ZERO),
            });
        }
        Ok(entries)
    }

    /// In a file with commas, `ada,4,5` may be meant as four and a half.
    fn check_is_no_decimal(&self, comment: &str) -> Result<(), String> {
        let mut marks = self.columns.marks.iter();
        let follows_a_mark = marks.any(|(at, _)| Some(at + 1) == self.columns.of("comment"));
        if follows_a_mark
            && self.sheet.has_commas()
            && comment.bytes().all(|it| it.is_ascii_digit())
        {
            return Err(format!(
                "the comment is only `{comment}`. If that is the rest of a mark, write the mark \
                 with a point"
            ));
        }
        Ok(())
    }

    fn confirmation(&self) -> Result<Option<Entry>, String> {
        match self.cell("files changed").to_lowercase().as_str() {
            "" | FLAGGED => Ok(None),
            CONFIRMED => {
                let (field, value) = (Field::Confirmation, Value::default());
                Ok(Some(Entry {
                    field,
                    value,
                    most: Ok(Points::ZERO),
                }))
            }
            other => Err(format!(
                "`{}` under `files changed` means nothing. Write {CONFIRMED} if the marks still \
                 hold",
                clip(other, 40)
            )),
        }
    }
}

/// `None` takes the mark back. `4,5` and `4.5/5` are numbers too.
pub fn points_in(cell: &str, most: Points, field: &Field) -> Result<Option<Points>, String> {
    if cell.eq_ignore_ascii_case(CLEAR) {
        return Ok(None);
    }
    let number = match cell.split_once('/') {
        Some((number, out_of)) if decimal(out_of) == Some(most) => number,
        _ => cell,
    };
    match decimal(number) {
        Some(points) => Ok(Some(points)),
        None => Err(format!(
            "`{}` for {} is not a number. Write one from 0 to {}",
            clip(cell, 40),
            field.name(),
            most.in_full()
        )),
    }
}

/// A formula such as `=10/3` leaves more decimals than points have, and they are cut.
fn decimal(text: &str) -> Option<Points> {
    let text = from_text(text.trim())
        .trim_start_matches('\'')
        .replace('−', "-");
    if text.contains("E+") || text.contains("E-") {
        let scientific: f64 = text.replace(',', ".").parse().ok()?;
        return decimal(&scientific.to_string());
    }
    let (whole, fraction) = text.split_once(['.', ',', '٫']).unwrap_or((&text, ""));
    let is_plain = text.contains(|c: char| c.is_ascii_digit())
        && fraction.bytes().all(|it| it.is_ascii_digit());
    if !is_plain {
        return None;
    }
    let whole = if whole.is_empty() { "0" } else { whole };
    format!("{whole}.{fraction:0<6.6}").parse().ok()
}

pub fn prose(cell: &str) -> Result<String, String> {
    if cell.chars().count() > MAX_TEXT {
        return Err("a comment or a reason is over the limit of 20,000 characters".into());
    }
    if cell == "#NAME?" {
        return Err(
            "the spreadsheet took a text for a formula. Type it again, with a ' before it".into(),
        );
    }
    Ok(without_lone_crs(cell).replace("\r\n", "\n"))
}

/// A quote that is not closed takes in the rows below it, with other students' marks.
fn check_holds_no_row(comment: &str, students: &Students) -> Result<(), String> {
    for line in comment.lines().skip(1) {
        if let Some((id, rest)) = line.split_once([',', ';', '\t'])
            && students.has_id(id)
            && !rest.starts_with(' ')
        {
            return Err(format!(
                "the comment runs on into the row of {id}. Close its quote"
            ));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::testing::points;

    #[test]
    fn a_mark_is_read_as_people_and_spreadsheets_write_it() {
        let read = |cell| points_in(cell, points("5"), &Field::Comment);
        for cell in [
            "4.5",
            "4,5",
            "4,50",
            "+4.5",
            "4,5E+00",
            "4.5/5",
            "4.5000000001",
            "'4.5",
        ] {
            assert_eq!(read(cell), Ok(Some(points("4.5"))), "{cell}");
        }
        for cell in [
            "4.5/10", "1.2.3", "4 5", "90%", "A", "-", ".", "1e1", "04-May", "NaN",
        ] {
            assert!(read(cell).is_err(), "{cell}");
        }
    }
}
