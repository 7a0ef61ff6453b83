//! Lists the lines in which two streams differ, among a few of those in which they agree.

use super::compare::{Comparison, Ignore, Mode};
use super::spot::{CONTEXT, LOOK_AHEAD, Line, Spot, show};
use crate::results::Verdict;
use crate::store::Blob;
use crate::support::text::{self, CUT, END};
use bstr::ByteSlice;
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices_deadline};
use std::hash::Hash;
use std::time::{Duration, Instant};

/// The most rows of a listing, the most of one side's in a row, and the bytes that each shows.
const MAX_ROWS: usize = 14;
const MAX_IN_A_ROW: usize = 3;
const ROW_BYTES: usize = 60;

/// A line by its place from the first difference on.
#[derive(Clone, Copy)]
enum Row {
    Right(usize),
    Missing(usize),
    Extra(usize),
}

pub fn diff<T: Eq + Hash>(expected: &[T], got: &[T]) -> Vec<DiffOp> {
    let deadline = Instant::now() + Duration::from_secs(2);
    capture_diff_slices_deadline(Algorithm::Myers, expected, got, Some(deadline))
}

/// Adds the listing, unless the windows have said it all.
pub fn with_lines(verdict: Verdict, want: &Spot, have: &Spot, rules: &Comparison) -> Verdict {
    let rows = rows(want, have, rules);
    let mut wrong = rows.clone();
    wrong.retain(|row| !matches!(row, Row::Right(_)));
    if !matches!(wrong[..], [Row::Missing(0), Row::Extra(0)]) {
        let title = "lines missing (-) and extra (+)";
        return verdict.lines(title, listing(&rows, want, have));
    }

    let saw_every_line = want.lines.len().max(have.lines.len()) < LOOK_AHEAD;
    let has_other_lines = want.line > 1 || want.lines.len() > 1;
    if saw_every_line && has_other_lines {
        return verdict.text(format!("Only line {} is wrong.", text::grouped(have.line)));
    }
    verdict
}

fn rows(want: &Spot, have: &Spot, rules: &Comparison) -> Vec<Row> {
    let keys = |spot: &Spot| Vec::from_iter(spot.lines.iter().map(|line| key(line, rules)));
    let mut rows = Vec::new();
    for change in diff(&keys(want), &keys(have)) {
        let (old, new) = (change.old_range(), change.new_range());
        if change.tag() == DiffTag::Equal {
            rows.extend(new.map(Row::Right));
        } else if old.len() == new.len() {
            for (old, new) in old.zip(new) {
                if new > 0 && is_close(&want.lines[old], &have.lines[new], rules) {
                    rows.push(Row::Right(new));
                } else {
                    rows.extend([Row::Missing(old), Row::Extra(new)]);
                }
            }
        } else {
            rows.extend(old.map(Row::Missing));
            rows.extend(new.map(Row::Extra));
        }
    }
    rows
}

/// Lines that differ only in what does not count have the same.
fn key(line: &Line, rules: &Comparison) -> Vec<u8> {
    if !line.is_whole() {
        return line.hash.to_vec();
    }
    let mut key = line.start.clone();
    if rules.ignore.contains(&Ignore::LineEnds) {
        key = key.replace("\r\n", "\n");
    }
    if rules.ignore.contains(&Ignore::TrailingSpace) {
        key = key.trim_end_with(|c| " \t\n".contains(c)).to_vec();
    }
    if rules.ignore.contains(&Ignore::Case) {
        key = String::from_utf8_lossy(&key).to_lowercase().into_bytes();
    }
    if rules.mode == Mode::Tokens {
        key = bstr::join(" ", key.fields_with(|c| c.is_ascii_whitespace()));
    }
    key
}

/// Whether they differ by no more than a tolerance.
fn is_close(expected: &Line, got: &Line, rules: &Comparison) -> bool {
    if rules.mode != Mode::Tokens || !expected.is_whole() || !got.is_whole() {
        return false;
    }
    let difference = rules.first_difference(&Blob::new(&expected.start), &Blob::new(&got.start));
    matches!(difference, Ok(None))
}

fn listing(rows: &[Row], want: &Spot, have: &Spot) -> Vec<String> {
    let mut lines = Vec::new();
    let first_earlier = have.line - have.earlier.len() as u64;
    for (number, line) in (first_earlier..).zip(&have.earlier) {
        lines.push(numbered(' ', number, line));
    }

    let mut is_in_a_gap = false;
    for (index, row) in rows.iter().enumerate() {
        if lines.len() >= MAX_ROWS {
            lines.push("⟦more lines cut⟧".into());
            break;
        }
        if !is_worth_showing(rows, index) {
            if !std::mem::replace(&mut is_in_a_gap, true) {
                lines.push(format!("      ⟦{} cut⟧", what_is_cut(*row)));
            }
            continue;
        }

        is_in_a_gap = false;
        let (sign, spot, place) = match *row {
            Row::Right(place) => (' ', have, place),
            Row::Missing(place) => ('-', want, place),
            Row::Extra(place) => ('+', have, place),
        };
        lines.push(numbered(sign, spot.line + place as u64, &spot.lines[place]));
    }
    lines
}

/// A right line is shown if it is near a wrong one, and a wrong one if few of its sort precede it.
fn is_worth_showing(rows: &[Row], index: usize) -> bool {
    let sort = std::mem::discriminant(&rows[index]);
    let is_alike = |row: &&Row| std::mem::discriminant(*row) == sort;
    if matches!(rows[index], Row::Right(_)) {
        let near = &rows[index.saturating_sub(CONTEXT)..rows.len().min(index + CONTEXT + 1)];
        return !near.iter().all(|row| is_alike(&row));
    }
    rows[..index].iter().rev().take_while(is_alike).count() < MAX_IN_A_ROW
}

fn what_is_cut(row: Row) -> &'static str {
    match row {
        Row::Right(_) => "right lines",
        Row::Missing(_) => "more missing lines",
        Row::Extra(_) => "more extra lines",
    }
}

fn numbered(sign: char, number: u64, line: &Line) -> String {
    let (shown, end) = match line.start.strip_suffix(b"\n") {
        _ if line.start.len() > ROW_BYTES => (&line.start[..ROW_BYTES], CUT),
        // A space at its end could not be seen without the line end.
        Some(text) if text.ends_with(b" ") => (&line.start[..], ""),
        Some(text) => (text, ""),
        None => (&line.start[..], END),
    };
    text::clip(format!("{sign} {number:>3} | {}{end}", show(shown)), 90)
}
