//! Explains a difference between two streams: its line and column, a window with a caret, and the
//! lines that are missing or extra.

use super::compare::{Comparison, Mode, likeness};
use super::spot::{LOOK_AHEAD, Spot, show};
use crate::results::{Likeness, Mismatch, OutputMistake, Target, Verdict};
use crate::store::Blob;
use crate::support::error::{Context, Result};
use crate::support::text::{self, CUT};
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices_deadline};
use std::hash::Hash;
use std::time::{Duration, Instant};
use unicode_width::UnicodeWidthStr;

/// The most missing and extra lines that are listed, and the bytes that are shown of each.
const MAX_LISTED: usize = 6;
const LISTED_BYTES: usize = 60;

/// `None` if `got` is right.
pub fn explain(
    target: &Target,
    comparison: &Comparison,
    expected: &Blob,
    got: &Blob,
) -> Result<Option<Verdict>> {
    let Some(difference) = comparison.first_difference(expected, got)? else {
        return Ok(None);
    };
    let target = target.clone();

    if comparison.mode == Mode::Pattern {
        let verdict = Verdict::of(OutputMistake::NoPatternMatch(target))
            .lines("pattern", opening(expected)?)
            .lines("got", opening(got)?);
        return Ok(Some(verdict));
    }
    if got.len == 0 {
        let verdict = Verdict::of(OutputMistake::Empty(target));
        return Ok(Some(verdict.lines("expected", opening(expected)?)));
    }

    let want = Spot::at(expected, difference.in_expected).or_grader("read output")?;
    let have = Spot::at(got, difference.in_got).or_grader("read output")?;
    let likeness = likeness(expected, got)?;
    let mistake = OutputMistake::Differs {
        target,
        line: have.line,
        column: have.column + 1,
        mismatch: mismatch(&want, &have, comparison.mode == Mode::Tokens),
        likeness,
    };

    let mut verdict = Verdict::of(mistake).lines("", windows(&want, &have));
    if have.erased().is_some() {
        verdict = verdict
            .text("A backspace hides a character on a terminal, but both stay in the output.");
    }
    if likeness == Likeness::Unlike {
        verdict = with_changed_lines(verdict, &want, &have);
    }
    Ok(Some(verdict))
}

fn opening(blob: &Blob) -> Result<Vec<String>> {
    Ok(text::head(&blob.start(1 << 16)?, 4, 80))
}

fn mismatch(want: &Spot, have: &Spot, whole_words: bool) -> Mismatch {
    let wanted = want.name(whole_words);
    let found = match have.erased() {
        Some(erased) => format!("`{}` and a backspace (\\b)", show(erased)),
        None => have.name(whole_words),
    };

    if want.rest().is_empty() {
        Mismatch::TooLong { found }
    } else if have.rest().is_empty() {
        Mismatch::TooShort { wanted }
    } else {
        Mismatch::Other { found, wanted }
    }
}

fn diff<T: Eq + Hash>(expected: &[T], got: &[T]) -> Vec<DiffOp> {
    let deadline = Instant::now() + Duration::from_secs(2);
    capture_diff_slices_deadline(Algorithm::Myers, expected, got, Some(deadline))
}

/// Both streams around the difference, with carets under what is wrong.
fn windows(want: &Spot, have: &Spot) -> Vec<String> {
    let wrong = match diff(want.rest(), have.rest()).first() {
        Some(DiffOp::Insert { new_len, .. } | DiffOp::Replace { new_len, .. }) => {
            &have.rest()[..*new_len]
        }
        _ => &[],
    };
    let whole_characters = wrong.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let indent = " ".repeat(have.lead().width());
    let carets = "^".repeat(show(whole_characters.as_bytes()).width().max(1));

    vec![
        format!("expected: {}", want.window()),
        format!("     got: {}", have.window()),
        format!("          {indent}{carets}"),
    ]
}

/// Lists the lines that are missing or extra, unless the windows have said it all.
fn with_changed_lines(verdict: Verdict, want: &Spot, have: &Spot) -> Verdict {
    let mut changes = diff(&want.lines, &have.lines);
    changes.retain(|change| change.tag() != DiffTag::Equal);

    let is_one_line = match &changes[..] {
        [only] => only.old_range().len() == 1 && only.new_range().len() == 1,
        _ => false,
    };
    if !is_one_line {
        return verdict.lines(
            "lines missing (-) and extra (+)",
            listed(&changes, want, have),
        );
    }

    let saw_every_line = want.lines.len().max(have.lines.len()) < LOOK_AHEAD;
    let has_other_lines = want.line > 1 || want.lines.len() > 1;
    if saw_every_line && has_other_lines {
        return verdict.text("Every other line is right.");
    }
    verdict
}

fn listed(changes: &[DiffOp], want: &Spot, have: &Spot) -> Vec<String> {
    let mut lines = Vec::new();
    let mut changed = 0;
    for change in changes {
        changed += change.old_range().len() + change.new_range().len();
        for index in change.old_range().take(MAX_LISTED / 2) {
            lines.push(numbered('-', want, index));
        }
        for index in change.new_range().take(MAX_LISTED / 2) {
            lines.push(numbered('+', have, index));
        }
    }

    lines.truncate(MAX_LISTED);
    if lines.len() < changed {
        lines.push("⟦more lines cut⟧".into());
    }
    lines
}

fn numbered(sign: char, spot: &Spot, index: usize) -> String {
    let start = &spot.lines[index].start;
    let (shown, cut) = if start.len() > LISTED_BYTES {
        (&start[..LISTED_BYTES], CUT)
    } else {
        (start.strip_suffix(b"\n").unwrap_or(start), "")
    };
    let number = spot.line + index as u64;
    text::clip(format!("{sign} {number:>3} | {}{cut}", show(shown)), 90)
}
