//! A `[grid.NAME]` table: how to draw a value's text as rows of cells.

use crate::results::Figure;
use crate::support::text;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const MAX_SIDE: usize = 20;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Grid {
    /// What stands between rows, such as "/". Each character of a row is a cell.
    rows: char,
    /// What the word after the first space is, such as "turn". It is drawn under the grid.
    caption: Option<String>,
    /// Longer wording for each such word.
    #[serde(default)]
    captions: BTreeMap<String, String>,
}

/// A value's text, split as a grid says.
struct Cells<'a> {
    rows: Vec<Vec<char>>,
    caption: &'a str,
}

/// A cell that has a new mark.
struct Change {
    mark: char,
    row: usize,
    column: usize,
}

impl Cells<'_> {
    /// The cells in which `to` differs from these, or `None` if its shape does.
    fn changes(&self, to: &Cells) -> Option<Vec<Change>> {
        if !self
            .rows
            .iter()
            .map(Vec::len)
            .eq(to.rows.iter().map(Vec::len))
        {
            return None;
        }
        let mut changes = Vec::new();
        for (row, marks) in to.rows.iter().enumerate() {
            for (column, &mark) in marks.iter().enumerate() {
                if self.rows[row][column] != mark {
                    changes.push(Change { mark, row, column });
                }
            }
        }
        Some(changes)
    }
}

impl Grid {
    fn split<'a>(&self, value: &'a str) -> Cells<'a> {
        let (cells, caption) = match value.split_once(' ') {
            Some(both) if self.caption.is_some() => both,
            _ => (value, ""),
        };
        let rows = cells.split(self.rows).map(|row| row.chars().collect());
        Cells {
            rows: rows.collect(),
            caption,
        }
    }

    /// A step that changes one cell, as `X(0,2)`.
    pub fn step(&self, from: &str, to: &str) -> Option<String> {
        match self.split(from).changes(&self.split(to))?[..] {
            [Change { mark, row, column }] => Some(format!("{}({row},{column})", shown(&mark))),
            _ => None,
        }
    }

    /// The one thing in which two values differ, if there is just one, such as "a cell".
    pub fn sole_difference(&self, a: &str, b: &str) -> Option<String> {
        let (a, b) = (self.split(a), self.split(b));
        let Some(changes) = a.changes(&b) else {
            return Some("the size".into());
        };
        match (changes.len(), a.caption == b.caption) {
            (0, false) => Some(format!("the {}", self.caption.as_ref()?)),
            (1, true) => Some("a cell".into()),
            _ => None,
        }
    }

    /// `None` if the value does not fit a grid.
    fn draw(&self, label: &str, value: &str) -> Option<Figure> {
        // A byte that had to be spelt out would be drawn as four cells.
        if !value.contains(self.rows) || value.contains("\\x") {
            return None;
        }
        let Cells { rows, caption } = self.split(value);
        if rows.len() > MAX_SIDE || rows.iter().any(|row| row.len() > MAX_SIDE) {
            return None;
        }

        let rows = rows.iter().map(|row| row.iter().map(shown).collect());
        Some(Figure {
            label: label.to_owned(),
            rows: rows.collect(),
            caption: match self.captions.get(caption) {
                Some(longer) => longer.clone(),
                None => text::clip(caption, 20),
            },
        })
    }
}

fn shown(mark: &char) -> String {
    text::escape(mark.to_string())
}

/// A value as a grid, or as one cell of text if there is no grid or the value does not fit one.
pub fn draw(grid: Option<&Grid>, label: &str, value: &str) -> Figure {
    let drawn = grid.and_then(|grid| grid.draw(label, value));
    drawn.unwrap_or_else(|| Figure {
        label: label.to_owned(),
        rows: vec![vec![text::clip(value, 60)]],
        caption: String::new(),
    })
}
