//! A difference between two streams → line, column, caret and a window, in a bounded report.

use super::compare::{Comparison, Mode, look_alike};
use crate::results::Verdict;
use crate::store::Blob;
use crate::support::error::{Context, Result};
use crate::support::text::{self, CUT, grouped};
use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};
use std::io::{self, BufRead, Read};
use std::time::{Duration, Instant};
use unicode_width::UnicodeWidthStr;

/// Bytes shown on each side of a difference.
const WINDOW: usize = 32;
/// Lines that are matched up after the first difference.
const LOOK_AHEAD: usize = 200;
const MAX_LISTED: usize = 6;

/// A line, known by its hash, with enough of its start to show it.
#[derive(PartialEq, Eq, Hash)]
struct Line {
    hash: [u8; 32],
    start: Vec<u8>,
}

/// What a stream looks like around one offset.
#[derive(Default)]
struct Spot {
    line: u64,
    column: u64,
    /// The part of the line that is just before the offset, and whether there is more of it.
    before: (Vec<u8>, bool),
    /// The part from the offset on, with the line end.
    after: (Vec<u8>, bool),
    /// That line and those that follow.
    lines: Vec<Line>,
}

fn is_continuation(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

/// Calls `each` with the pieces of the next line. False at the end of the stream.
fn next_line(reader: &mut dyn BufRead, mut each: impl FnMut(&[u8])) -> io::Result<bool> {
    let (mut piece, mut any) = (Vec::new(), false);
    while piece.last() != Some(&b'\n') {
        piece.clear();
        if reader.take(1 << 16).read_until(b'\n', &mut piece)? == 0 {
            break;
        }
        each(&piece);
        any = true;
    }
    Ok(any)
}

impl Spot {
    fn at(blob: &Blob, offset: u64) -> io::Result<Spot> {
        let (mut reader, mut spot, mut at) = (
            blob.open()?,
            Spot {
                line: 1,
                ..Spot::default()
            },
            0,
        );
        while spot.lines.len() < LOOK_AHEAD {
            let (mut hasher, mut start, mut ended) = (blake3::Hasher::new(), Vec::new(), false);
            let any = next_line(&mut reader, |piece| {
                hasher.update(piece);
                start.extend(piece.iter().take(100 - start.len()));
                ended = piece.ends_with(b"\n");
                if spot.lines.is_empty() {
                    spot.take_in(
                        piece.split_at(offset.saturating_sub(at).min(piece.len() as u64) as usize),
                    );
                }
                at += piece.len() as u64;
            })?;
            if !any {
                break;
            } else if at > offset || !ended {
                spot.lines.push(Line {
                    hash: hasher.finalize().into(),
                    start,
                });
            } else {
                spot = Spot {
                    line: spot.line + 1,
                    ..Spot::default()
                };
            }
        }
        spot.keep_characters_whole();
        Ok(spot)
    }

    fn take_in(&mut self, (before, after): (&[u8], &[u8])) {
        self.column += before
            .iter()
            .filter(|&&byte| !is_continuation(byte))
            .count() as u64;
        self.before
            .0
            .extend(&before[before.len().saturating_sub(WINDOW + 1)..]);
        self.before.1 |= self
            .before
            .0
            .drain(..self.before.0.len().saturating_sub(WINDOW))
            .count()
            > 0;
        let room = WINDOW - self.after.0.len();
        self.after.0.extend(after.iter().take(room));
        self.after.1 |= after.len() > room;
    }

    /// Neither the caret nor a cut may fall inside a character.
    fn keep_characters_whole(&mut self) {
        let unfinished = |bytes: &[u8]| {
            let lead = bytes.iter().rposition(|&byte| !is_continuation(byte))?;
            std::str::from_utf8(&bytes[lead..])
                .is_err_and(|error| error.error_len().is_none())
                .then_some(lead)
        };
        if let Some(lead) = unfinished(&self.before.0) {
            self.after.0.splice(0..0, self.before.0.split_off(lead));
            self.column -= 1;
        }
        if let Some(lead) = unfinished(&self.after.0).filter(|_| self.after.1) {
            self.after.0.truncate(lead);
        }
        if self.before.1 {
            self.before.0.drain(
                ..self
                    .before
                    .0
                    .iter()
                    .take_while(|&&byte| is_continuation(byte))
                    .count()
                    .min(3),
            );
        }
    }

    fn lead(&self) -> String {
        format!(
            "{}{}",
            if self.before.1 { CUT } else { "" },
            show(&self.before.0)
        )
    }

    fn window(&self) -> String {
        let end = if self.after.1 {
            CUT
        } else if self.after.0.ends_with(b"\n") {
            ""
        } else {
            "⟦end⟧"
        };
        format!("{}{}{end}", self.lead(), show(&self.after.0))
    }

    /// What stands at the offset, in words.
    fn name(&self, whole_word: bool) -> String {
        let Some(chunk) = self.after.0.utf8_chunks().next() else {
            return "nothing more".into();
        };
        let Some(c) = chunk.valid().chars().next() else {
            return format!("the byte {}, which is not UTF-8,", show(&self.after.0[..1]));
        };
        let name = match c {
            ' ' => return "a space".into(),
            '\n' => "a line end",
            '\r' => "a carriage return",
            '\t' => "a tab",
            '\u{8}' => "a backspace",
            '\0' => "a NUL byte",
            '\u{1b}' => "an escape byte",
            '\u{a0}' => "a no-break space",
            '\u{feff}' => "a byte-order mark",
            '\u{200b}' => "a zero-width space",
            '\\' => return "a backslash".into(),
            _ if text::is_invisible(c) => "an invisible character",
            _ if whole_word => {
                return format!(
                    "`{}`",
                    show(
                        chunk
                            .valid()
                            .split_whitespace()
                            .next()
                            .unwrap_or_default()
                            .as_bytes()
                    )
                );
            }
            _ if c.is_ascii() => return format!("`{c}`"),
            _ => return format!("`{c}` (U+{:04X})", c as u32),
        };
        format!("{name} ({})", text::escape(c.to_string()))
    }
}

/// Escaped so that nothing a program prints can pass for an escape or for one of our marks.
fn show(bytes: &[u8]) -> String {
    let doubled: Vec<u8> = bytes
        .iter()
        .flat_map(|&byte| std::iter::repeat_n(byte, if byte == b'\\' { 2 } else { 1 }))
        .collect();
    text::escape(doubled).replace('⟦', "\\u{27e6}")
}

fn diff<T: Eq + std::hash::Hash>(expected: &[T], got: &[T]) -> Vec<DiffOp> {
    capture_diff_slices_deadline(
        Algorithm::Myers,
        expected,
        got,
        Some(Instant::now() + Duration::from_secs(2)),
    )
}

/// `None` if `got` is right. `what` names the stream.
pub fn explain(
    what: &str,
    comparison: &Comparison,
    expected: &Blob,
    got: &Blob,
) -> Result<Option<Verdict>> {
    let Some([in_expected, in_got]) = comparison.first_difference(expected, got)? else {
        return Ok(None);
    };
    let opening = |blob: &Blob| blob.start(1 << 16).map(|start| text::head(&start, 4, 80));
    if comparison.mode == Mode::Pattern {
        let verdict = Verdict::wrong(format!("{what} does not match the pattern"));
        return Ok(Some(
            verdict
                .lines("pattern", opening(expected)?)
                .lines("got", opening(got)?),
        ));
    }
    let is_near = got.len > 0 && look_alike(expected, got, true)?;
    if got.len == 0 {
        return Ok(Some(
            Verdict::wrong(format!("{what} is empty")).lines("expected", opening(expected)?),
        ));
    }
    let (want, have) = (
        Spot::at(expected, in_expected).or_grader("read output")?,
        Spot::at(got, in_got).or_grader("read output")?,
    );
    let place = format!(
        "line {}, column {}",
        grouped(have.line),
        grouped(have.column + 1)
    );
    let whole_word = comparison.mode == Mode::Tokens;
    let erased = have
        .after
        .0
        .iter()
        .take(3)
        .position(|&byte| byte == 8)
        .filter(|&at| at > 0);
    let found = erased.map_or(have.name(whole_word), |at| {
        format!("`{}` and a backspace (\\b)", show(&have.after.0[..at]))
    });
    let which = match (want.after.0.is_empty(), have.after.0.is_empty()) {
        (true, _) => format!("{found} where {what} should end"),
        (_, true) => format!("nothing more where {} should be", want.name(whole_word)),
        _ => format!("{found} where {} should be", want.name(whole_word)),
    };
    let verdict = if is_near {
        let case_is_right = look_alike(expected, got, false)?;
        let only = if case_is_right {
            "only invisible characters differ"
        } else {
            "only letter case, and perhaps spacing, differs"
        };
        Verdict {
            near_miss: true,
            ..Verdict::wrong(format!("{only}: {place} has {which}"))
                .cause(format!("{only}: {which}"))
        }
    } else {
        let cause = format!("{what} is wrong at {place}");
        Verdict::wrong(format!("{cause}: {which}")).cause(cause)
    };
    let verdict = verdict.lines("", windows(&want, &have));
    let erasure =
        erased.map(|_| "A backspace hides a character on a terminal, but both stay in the output.");
    Ok(Some(line_changes(
        erasure.into_iter().fold(verdict, Verdict::text),
        &want,
        &have,
    )))
}

fn windows(want: &Spot, have: &Spot) -> Vec<String> {
    let wrong = match diff(&want.after.0, &have.after.0).first() {
        Some(DiffOp::Insert { new_len, .. } | DiffOp::Replace { new_len, .. }) => {
            &have.after.0[..*new_len]
        }
        _ => &[],
    };
    let whole = wrong.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let caret = format!(
        "{}{}",
        " ".repeat(have.lead().width()),
        "^".repeat(show(whole.as_bytes()).width().max(1))
    );
    vec![
        format!("expected: {}", want.window()),
        format!("     got: {}", have.window()),
        format!("          {caret}"),
    ]
}

/// Lists the lines that are missing or extra, unless the window has said it all.
fn line_changes(verdict: Verdict, want: &Spot, have: &Spot) -> Verdict {
    let changes: Vec<DiffOp> = diff(&want.lines, &have.lines)
        .into_iter()
        .filter(|op| !matches!(op, DiffOp::Equal { .. }))
        .collect();
    let is_all = want.lines.len().max(have.lines.len()) < LOOK_AHEAD;
    if let [
        DiffOp::Replace {
            old_len: 1,
            new_len: 1,
            ..
        },
    ] = changes[..]
    {
        let has_others = is_all && (want.line > 1 || want.lines.len() > 1);
        return if has_others && !verdict.near_miss {
            verdict.text("Every other line is right.")
        } else {
            verdict
        };
    } else if verdict.near_miss {
        return verdict;
    }
    let list = |sign: char, spot: &Spot, index: usize| {
        let start = &spot.lines[index].start;
        let shown = show(&start[..start.len().min(60)]);
        format!(
            "{sign} {:>3} | {}{}",
            spot.line + index as u64,
            shown
                .strip_suffix("\\n")
                .filter(|_| start.ends_with(b"\n"))
                .unwrap_or(&shown),
            if start.len() > 60 { CUT } else { "" }
        )
    };
    let each = |op: &DiffOp| {
        let (missing, extra) = (
            op.old_range().map(|index| list('-', want, index)),
            op.new_range().map(|index| list('+', have, index)),
        );
        missing
            .take(MAX_LISTED / 2)
            .chain(extra.take(MAX_LISTED / 2))
            .collect::<Vec<_>>()
    };
    let mut lines: Vec<String> = changes
        .iter()
        .flat_map(each)
        .take(MAX_LISTED)
        .map(|line| text::clip(line, 90))
        .collect();
    if lines.len()
        < changes
            .iter()
            .map(|op| op.old_range().len() + op.new_range().len())
            .sum()
    {
        lines.push("⟦more lines cut⟧".into());
    }
    verdict.lines("lines missing (-) and extra (+)", lines)
}
