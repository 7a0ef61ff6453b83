//! Finds the headings of a sheet of students, and works out what each column holds.

use crate::support::error::{Error, Result};
use crate::support::sheet::Sheet;
use std::collections::HashSet;

const ID_HEADINGS: [&str; 13] = [
    "userid",
    "username",
    "login",
    "sis login id",
    "id",
    "student id",
    "sid",
    "student number",
    "id number",
    "sis user id",
    "email",
    "email address",
    "identifier",
];
const NAME_HEADINGS: [&str; 4] = ["name", "full name", "student", "student name"];
const NAME_PART_HEADINGS: [&str; 3] = ["first name", "last name", "surname"];

/// Titles and notes may stand above the headings, which are within this many rows of the top.
const TOP_ROWS: usize = 20;
/// A Moodle worksheet has at least this many columns.
const WORKSHEET_WIDTH: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Plain,
    Canvas,
    Moodle,
}

pub struct Headings {
    pub row: usize,
    pub layout: Layout,
    pub ids: Vec<usize>,
    /// The one of `ids` that holds Canvas's own number.
    pub canvas_id: Option<usize>,
    /// The column of whole names, or else those of their parts.
    pub name: Vec<usize>,
    pub groups: Vec<usize>,
}

/// Moodle's "Participant 3301", whatever the language.
pub struct Participant<'a> {
    pub word: &'a str,
    pub number: &'a str,
}

impl Participant<'_> {
    pub fn parse(cell: &str) -> Option<Participant<'_>> {
        let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
        let number = &cell[word.len()..];
        if number.is_empty() || !word.contains(char::is_alphabetic) {
            return None;
        }
        Some(Participant { word, number })
    }
}

impl Headings {
    pub fn find(sheet: &Sheet) -> Result<Headings> {
        let Some(row) = heading_row(sheet) else {
            let problem = "no row of headings was found. \
                           The first row needs a column called id, login, email or name";
            return Err(Error::in_file(&sheet.path, problem));
        };
        let layout = layout(sheet, row);

        let mut whole_name = sheet.columns(row, &NAME_HEADINGS).first().copied();
        let mut groups = sheet.columns(row, &["group"]);
        if layout == Layout::Moodle && sheet.column(row, "identifier").is_none() {
            let worksheet = ForeignWorksheet::new(sheet, row);
            whole_name = whole_name.or(worksheet.name_column());
            let possible = worksheet.possible_group_columns();
            groups.extend(possible.filter(|&column| Some(column) != whole_name));
        }

        Ok(Headings {
            row,
            layout,
            ids: sheet.columns(row, &ID_HEADINGS),
            canvas_id: match layout {
                Layout::Canvas => sheet.column(row, "id"),
                Layout::Plain | Layout::Moodle => None,
            },
            name: match whole_name {
                Some(column) => vec![column],
                None => sheet.columns(row, &NAME_PART_HEADINGS),
            },
            groups,
        })
    }
}

fn heading_row(sheet: &Sheet) -> Option<usize> {
    let mut top = 0..sheet.rows.len().min(TOP_ROWS);
    for known in [&ID_HEADINGS[..], &NAME_HEADINGS] {
        for row in top.clone() {
            if !sheet.columns(row, known).is_empty() {
                return Some(row);
            }
        }
    }
    top.find(|&row| heads_a_worksheet(sheet, row))
}

fn layout(sheet: &Sheet, row: usize) -> Layout {
    let has_ids = sheet.columns(row, &["id", "section"]).len() == 2;
    let has_names = !sheet.columns(row, &["student", "lastname"]).is_empty();
    if has_ids && has_names {
        Layout::Canvas
    } else if sheet.column(row, "identifier") == Some(0) || heads_a_worksheet(sheet, row) {
        Layout::Moodle
    } else {
        Layout::Plain
    }
}

/// A worksheet in any language is known by the participant under its headings.
fn heads_a_worksheet(sheet: &Sheet, row: usize) -> bool {
    let mut below = row + 1..sheet.rows.len();
    let Some(next) = below.find(|&next| filled_cells(sheet, next) > 0) else {
        return false;
    };
    let first = sheet.cell(next, 0);
    filled_cells(sheet, row) >= WORKSHEET_WIDTH
        && first.contains([' ', '/'])
        && Participant::parse(first).is_some()
}

fn filled_cells(sheet: &Sheet, row: usize) -> usize {
    let cells = sheet.rows[row].iter();
    cells.filter(|cell| !cell.trim().is_empty()).count()
}

/// A Moodle worksheet that is not in English. Its columns are known by their places and contents.
struct ForeignWorksheet<'a> {
    sheet: &'a Sheet,
    width: usize,
    participant_rows: Vec<usize>,
}

impl<'a> ForeignWorksheet<'a> {
    fn new(sheet: &'a Sheet, heading_row: usize) -> ForeignWorksheet<'a> {
        let rows = heading_row + 1..sheet.rows.len();
        ForeignWorksheet {
            sheet,
            width: sheet.rows[heading_row].len(),
            participant_rows: rows
                .filter(|&row| Participant::parse(sheet.cell(row, 0)).is_some())
                .collect(),
        }
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        let rows = self.participant_rows.iter();
        rows.map(move |&row| self.sheet.cell(row, column))
    }

    /// Names are second, unless marking is blind. Then a status is there, which most rows share.
    fn name_column(&self) -> Option<usize> {
        let distinct: HashSet<&str> = self.cells(1).collect();
        (2 * distinct.len() > self.participant_rows.len()).then_some(1)
    }

    /// The group is somewhere before the maximum grade. All that a student can write is after it.
    fn possible_group_columns(&self) -> impl Iterator<Item = usize> {
        let maximum = (2..self.width).find(|&column| self.cells(column).all(is_decimal));
        2..maximum.unwrap_or(0)
    }
}

fn is_decimal(cell: &str) -> bool {
    cell.contains(['.', ',']) && cell.replace(',', ".").parse::<f64>().is_ok()
}
