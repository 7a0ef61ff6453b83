//! Tells what each column of a marking sheet holds.

use super::record::Field;
use crate::results::{Points, SHEET_HEADINGS, Terms};
use crate::support::error::{Error, Result};
use crate::support::sheet::{Sheet, from_text};
use crate::support::text::{clip, letters, list};

/// A column of points.
#[derive(Clone)]
pub struct MarkColumn {
    pub field: Field,
    pub most: Points,
}

impl MarkColumn {
    /// For each manual test, the one for the whole test and then one for each item.
    pub fn all(tests: &[Terms]) -> Vec<MarkColumn> {
        let mut columns = Vec::new();
        for terms in tests.iter().filter(|terms| terms.manual) {
            let field = Field::Mark {
                test: terms.name.clone(),
            };
            columns.push(MarkColumn {
                field,
                most: terms.max_score,
            });
            for item in &terms.rubric {
                let field = Field::Item {
                    test: terms.name.clone(),
                    item: item.name.clone(),
                };
                columns.push(MarkColumn {
                    field,
                    most: item.points,
                });
            }
        }
        columns
    }
}

pub struct Columns {
    /// The row of the headings.
    pub row: usize,
    pub marks: Vec<(usize, MarkColumn)>,
    /// Those that hold something, under a heading that means nothing here.
    pub unknown: Vec<String>,
    own: Vec<(usize, &'static str)>,
}

impl Columns {
    pub fn find(sheet: &Sheet, tests: &[Terms]) -> Result<Columns> {
        let mut rows = 0..sheet.rows.len();
        let Some(row) = rows.find(|&row| sheet.column(row, "id").is_some()) else {
            let problem = "no column has the heading `id`. A marking sheet has that, a column \
                           for each manual test, and `comment`";
            return Err(Error::in_file(&sheet.path, problem));
        };

        let possible = MarkColumn::all(tests);
        let mut columns = Columns {
            row,
            marks: Vec::new(),
            unknown: Vec::new(),
            own: Vec::new(),
        };
        for at in 0..sheet.rows[row].len() {
            if !columns.add(sheet, at, &possible) {
                let heading = clip(sheet.cell(row, at), 60);
                let problem = format!("two columns are for `{heading}`. Remove one");
                return Err(Error::in_file(&sheet.path, problem));
            }
        }

        let has_prose = ["comment", "line comments", "override"]
            .iter()
            .any(|it| columns.of(it).is_some());
        if columns.marks.is_empty() && !has_prose {
            let mut names: Vec<String> = possible.iter().map(|it| it.field.name()).collect();
            names.push("comment".into());
            let problem = format!(
                "it has no column to read. The headings can be {}",
                list(names)
            );
            return Err(Error::in_file(&sheet.path, problem));
        }
        Ok(columns)
    }

    /// `false` if an earlier column holds the same.
    fn add(&mut self, sheet: &Sheet, at: usize, possible: &[MarkColumn]) -> bool {
        let heading = from_text(sheet.cell(self.row, at));
        if let Some(column) = mark_column(heading, possible) {
            let is_new = self
                .marks
                .iter()
                .all(|(_, other)| other.field != column.field);
            self.marks.push((at, column.clone()));
            return is_new;
        }

        let spelt = letters(heading);
        let mut own = SHEET_HEADINGS.into_iter();
        if let Some(name) = own.find(|name| [letters(name), letters(name) + "s"].contains(&spelt)) {
            let is_new = self.of(name).is_none();
            self.own.push((at, name));
            return is_new;
        }

        let mut below = self.row + 1..sheet.rows.len();
        if !heading.is_empty() && below.any(|row| !sheet.cell(row, at).is_empty()) {
            self.unknown.push(clip(heading, 60));
        }
        true
    }

    /// `heading` is one of [`SHEET_HEADINGS`].
    pub fn of(&self, heading: &str) -> Option<usize> {
        let found = self.own.iter().find(|(_, name)| *name == heading);
        found.map(|(at, _)| *at)
    }
}

/// The one with just this heading, or else the only one that is spelt alike. A marker may add the
/// maximum, as in `Style (5)`.
fn mark_column<'a>(heading: &str, possible: &'a [MarkColumn]) -> Option<&'a MarkColumn> {
    if let Some(exact) = possible.iter().find(|it| it.field.name() == heading) {
        return Some(exact);
    }
    let without_maximum = heading.rsplit_once(['(', '/']).map(|(name, _)| name);
    for spelling in [Some(heading), without_maximum]
        .into_iter()
        .flatten()
        .map(letters)
    {
        let mut alike = possible
            .iter()
            .filter(|it| letters(&it.field.name()) == spelling);
        if let (Some(only), None, false) = (alike.next(), alike.next(), spelling.is_empty()) {
            return Some(only);
        }
    }
    None
}
