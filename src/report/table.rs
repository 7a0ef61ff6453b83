//! A class's scores as a table for a terminal, and the colours that statuses have there.

use super::card::{Card, TestCard};
use crate::results::{Points, Status};
use anstyle::{AnsiColor, Style};
use std::io::{self, Write};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const UNSURE: Style = AnsiColor::Yellow.on_default();
const GOOD: Style = AnsiColor::Green.on_default();

/// The table has a column for each test, up to this many tests.
const MAX_TEST_COLUMNS: usize = 12;

pub fn style_of(test: &TestCard) -> Style {
    match test.status {
        Status::Passed => GOOD,
        Status::Skipped => DIM,
        Status::GraderError | Status::Pending => UNSURE,
        Status::Marked if test.score == test.terms.max_score => GOOD,
        _ if test.score > Points::ZERO => UNSURE,
        _ => BAD,
    }
}

/// The most characters in any of the texts.
pub fn widest<T: AsRef<str>>(texts: impl Iterator<Item = T>) -> usize {
    let widths = texts.map(|text| text.as_ref().chars().count());
    widths.max().unwrap_or(0)
}

struct Cell {
    style: Style,
    text: String,
}

impl Cell {
    fn new(style: Style, text: impl ToString) -> Cell {
        let text = text.to_string();
        Cell { style, text }
    }

    fn plain(text: impl ToString) -> Cell {
        Cell::new(Style::new(), text)
    }
}

pub fn write(out: &mut dyn Write, cards: &[Card]) -> io::Result<()> {
    let tests = test_columns(cards);
    let has_policy = cards.iter().any(|card| card.standing.is_some());

    let mut headings = vec!["student"];
    headings.extend(&tests);
    headings.push("total");
    if has_policy {
        headings.push("final");
    }

    let headings = headings.iter().map(|heading| Cell::new(BOLD, heading));
    let mut rows = vec![headings.collect()];
    rows.extend(cards.iter().map(|card| row(card, &tests, has_policy)));
    write_aligned(out, &rows)
}

fn test_columns(cards: &[Card]) -> Vec<&str> {
    match cards.iter().max_by_key(|card| card.tests.len()) {
        Some(fullest) if fullest.tests.len() <= MAX_TEST_COLUMNS => {
            let tests = fullest.tests.iter();
            tests.map(|test| test.terms.name.as_str()).collect()
        }
        _ => Vec::new(),
    }
}

fn row(card: &Card, tests: &[&str], has_policy: bool) -> Vec<Cell> {
    let mut row = vec![Cell::plain(&card.id)];
    let own = card.tests_by_name();
    for name in tests {
        row.push(match own.get(name) {
            Some(test) if test.status == Status::GraderError => Cell::new(UNSURE, "!"),
            Some(test) if test.status == Status::Pending => Cell::new(UNSURE, "?"),
            Some(test) => Cell::new(style_of(test), test.score),
            None => Cell::plain("-"),
        });
    }
    row.push(Cell::plain(card.total()));
    if has_policy {
        row.push(card.final_score().map_or(Cell::plain("-"), Cell::plain));
    }
    row
}

/// The first column stands to the left, and the others to the right.
fn write_aligned(out: &mut dyn Write, rows: &[Vec<Cell>]) -> io::Result<()> {
    let widths: Vec<usize> = (0..rows[0].len())
        .map(|column| widest(rows.iter().map(|row| &row[column].text)))
        .collect();
    for row in rows {
        for (column, Cell { style, text }) in row.iter().enumerate() {
            let width = widths[column];
            if column == 0 {
                write!(out, "{style}{text:width$}{style:#}")?;
            } else {
                write!(out, "  {style}{text:>width$}{style:#}")?;
            }
        }
        writeln!(out)?;
    }
    Ok(())
}
