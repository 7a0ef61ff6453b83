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

impl Grid {
    fn split<'a>(&self, value: &'a str) -> (Vec<Vec<char>>, &'a str) {
        let (cells, caption) = value
            .split_once(' ')
            .filter(|_| self.caption.is_some())
            .unwrap_or((value, ""));
        (
            cells
                .split(self.rows)
                .map(|row| row.chars().collect())
                .collect(),
            caption,
        )
    }

    /// The cells in which `to` differs from `from`, with their new marks; `None` if the shapes differ.
    fn changes(&self, from: &str, to: &str) -> Option<Vec<(char, usize, usize)>> {
        let (from, to) = (self.split(from).0, self.split(to).0);
        let cells = to
            .iter()
            .enumerate()
            .flat_map(|(row, marks)| (0..).zip(marks).map(move |(col, &m)| (m, row, col)));
        let same_shape = from.iter().map(Vec::len).eq(to.iter().map(Vec::len));
        same_shape.then(|| {
            cells
                .filter(|&(mark, row, col)| from[row][col] != mark)
                .collect()
        })
    }

    /// A step that changes one cell, as `X(0,2)`.
    pub fn step(&self, from: &str, to: &str) -> Option<String> {
        match self.changes(from, to)?[..] {
            [(mark, row, col)] => Some(format!("{}({row},{col})", text::escape(mark.to_string()))),
            _ => None,
        }
    }

    /// The one thing in which two values differ, if there is just one: "the turn", "a cell", "the size".
    pub fn sole_difference(&self, a: &str, b: &str) -> Option<String> {
        let same_caption = self.split(a).1 == self.split(b).1;
        match (self.changes(a, b).map(|cells| cells.len()), same_caption) {
            (Some(0), false) => self
                .caption
                .as_ref()
                .map(|caption| format!("the {caption}")),
            (Some(1), true) => Some("a cell".into()),
            (None, _) => Some("the size".into()),
            _ => None,
        }
    }
}

/// A value as a grid, or as one cell of text when there is no grid or the value does not fit one.
pub fn draw(grid: Option<&Grid>, label: &str, value: &str) -> Figure {
    let label = label.to_owned();
    // A byte that had to be spelt out would be drawn as four cells.
    if let Some(grid) = grid.filter(|grid| value.contains(grid.rows) && !value.contains("\\x")) {
        let (rows, caption) = grid.split(value);
        if rows.len() <= MAX_SIDE && rows.iter().all(|row| row.len() <= MAX_SIDE) {
            let rows = rows
                .iter()
                .map(|row| {
                    row.iter()
                        .map(|mark| text::escape(mark.to_string()))
                        .collect()
                })
                .collect();
            let caption = grid
                .captions
                .get(caption)
                .cloned()
                .unwrap_or_else(|| text::clip(caption, 20));
            return Figure {
                label,
                rows,
                caption,
            };
        }
    }
    Figure {
        label,
        rows: vec![vec![text::clip(value, 60)]],
        caption: String::new(),
    }
}
