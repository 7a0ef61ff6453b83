//! Explains a difference between two streams: what is wrong and where, and a window with a caret.

use super::compare::{Comparison, Mode, likeness};
use super::lines::{diff, with_lines};
use super::mismatch::mismatch;
use super::prompt::prompt_in;
use super::spot::{Spot, numbers_in, show};
use crate::results::{Likeness, Mismatch, OutputMistake, Stray, Target, Verdict};
use crate::store::Blob;
use crate::support::error::{Context, Result};
use crate::support::text;
use bstr::ByteSlice;
use similar::DiffOp;
use unicode_width::UnicodeWidthStr;

/// Only a stream of at most this length is read whole, to see what kind of mistake it has.
const SHORT: u64 = 1 << 16;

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
        let stray = stray_in(got, expected, comparison)?;
        let verdict = Verdict::of(OutputMistake::NoPatternMatch(target, stray))
            .lines("pattern", text::head(&expected.start(SHORT)?, 4, 80))
            .lines("got", opening(got)?);
        return Ok(Some(verdict));
    }
    if got.len == 0 {
        let verdict = Verdict::of(OutputMistake::Empty(target));
        return Ok(Some(verdict.lines("expected", opening(expected)?)));
    }

    let want = Spot::at(expected, difference.in_expected).or_grader("read output")?;
    let have = Spot::at(got, difference.in_got).or_grader("read output")?;
    let mismatch = mismatch(&want, &have, comparison.mode == Mode::Tokens);
    let mut likeness = likeness(expected, got)?;

    if likeness == Likeness::Unlike && expected.len.max(got.len) <= SHORT {
        if target == Target::Stdout
            && let Some(verdict) = of_prompt(expected, got, comparison)?
        {
            return Ok(Some(verdict));
        }
        if has_same_numbers(expected, got)? && !matches!(mismatch, Mismatch::Number { .. }) {
            likeness = Likeness::SameNumbers;
        }
    }

    let mistake = OutputMistake::Differs {
        target,
        line: have.line,
        column: have.column + 1,
        mismatch,
        likeness,
    };
    let mut verdict = Verdict::of(mistake).lines("", windows(&want, &have));
    if have.erased().is_some() {
        verdict = verdict
            .text("A backspace hides a character on a terminal, but both stay in the output.");
    }
    if !likeness.is_near_miss() {
        verdict = with_lines(verdict, &want, &have, comparison);
    }
    Ok(Some(verdict))
}

fn opening(blob: &Blob) -> Result<Vec<String>> {
    Ok(text::as_printed(&blob.start(SHORT)?, blob.len, 6))
}

/// The blank that is all that keeps an output from matching its pattern.
pub fn stray_in(got: &Blob, pattern: &Blob, comparison: &Comparison) -> Result<Option<Stray>> {
    if got.len > SHORT {
        return Ok(None);
    }
    let got = got.bytes()?;
    let lines = got.split_str("\n");
    let trimmed = bstr::join("\n", lines.map(|line| line.trim_end_with(|c| c == ' ')));

    for (mended, stray) in [
        ([&got[..], b"\n"].concat(), Stray::NoLastLineEnd),
        (got.trim_end_with(|c| c == '\n').into(), Stray::LastLineEnd),
        ([&trimmed[..], b"\n"].concat(), Stray::TrailingSpace),
        (trimmed, Stray::TrailingSpace),
    ] {
        let difference = comparison.first_difference(pattern, &Blob::new(mended))?;
        if difference.is_none() {
            return Ok(Some(stray));
        }
    }
    Ok(None)
}

fn of_prompt(expected: &Blob, got: &Blob, comparison: &Comparison) -> Result<Option<Verdict>> {
    let (right, printed) = (expected.text()?, got.text()?);
    let Some(prompt) = prompt_in(&printed, &right, comparison)? else {
        return Ok(None);
    };

    let text = text::clip(prompt, 60);
    let verdict = Verdict::of(OutputMistake::Prompt { text })
        .text("All that is printed counts as the answer, so print nothing else.")
        .lines("expected", opening(expected)?)
        .lines("got", opening(got)?);
    if comparison.is_exact() && right.ends_with('\n') && !printed.ends_with('\n') {
        return Ok(Some(verdict.text("Also, the last line needs a line end.")));
    }
    Ok(Some(verdict))
}

fn has_same_numbers(expected: &Blob, got: &Blob) -> Result<bool> {
    let (expected, got) = (expected.bytes()?, got.bytes()?);
    let numbers = numbers_in(&expected);
    let is_text = got.to_str().is_ok_and(|it| !it.contains('\0'));
    Ok(is_text && !numbers.is_empty() && numbers == numbers_in(&got))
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

#[cfg(test)]
mod tests {
    use super::*;

    fn explained(comparison: &Comparison, expected: &str, got: &str) -> String {
        let (expected, got) = (Blob::new(expected), Blob::new(got));
        let verdict = explain(&Target::Stdout, comparison, &expected, &got);
        verdict.unwrap().unwrap().explain().feedback()
    }

    #[test]
    fn a_difference_is_named_as_a_tutor_would_name_it() {
        for (expected, got, words) in [
            ("36\n", "28\n", "`28` where `36` should be"),
            ("x=-136;\n", "x=-138;\n", "`-138` where `-136` should be"),
            ("283\n", "28\n", "`28` where `283` should be"),
            ("a cart\n", "a cat\n", "`cat` where `cart` should be"),
            ("1\n2\n", "1\n2", "the last line needs a line end"),
            ("1\n2\n", "1", "it ends where a line end and another line"),
            (
                "n: 7\n",
                "n:7\n",
                "a space is missing before `7`, at line 1",
            ),
            ("n: 7\n", "n:  7\n", "a space is extra before `7`"),
            ("1 2\n", "1 2 \n", "a space is extra at the end of the line"),
            ("1 2\n", "1 2 ", "a space is extra at the end of the line"),
            ("a\n", "a\n\n", "a line end is extra, at line 2"),
            ("a\nb\n", "ab\n", "a line end is missing before `b`"),
            (
                "a\n",
                "a\r\n",
                "a carriage return (\\r) is extra at the end",
            ),
            ("a b\n", "a\tb\n", "a tab (\\t) where a space should be"),
            (
                "Sum: 7\n",
                "Total 7\n",
                "the numbers are right, but the text",
            ),
            ("7\n", "n? 7\n", "the prompt must go: `n? `"),
        ] {
            let feedback = explained(&Comparison::default(), expected, got);
            let first_line = feedback.lines().next().unwrap();
            assert!(first_line.contains(words), "{got:?}: {feedback}");
        }
    }

    #[test]
    fn changed_lines_stand_among_right_ones() {
        let feedback = explained(&Comparison::default(), "a\nb\nc\nd\n", "a\nx\ny\nb\nc\nd\n");
        let listing = "      1 | a\n  +   2 | x\n  +   3 | y\n      4 | b\n      5 | c\n";
        assert!(feedback.contains(listing), "{feedback}");
    }

    #[test]
    fn a_line_that_is_right_by_the_checks_rules_is_not_listed_as_wrong() {
        let lenient = Comparison {
            mode: Mode::Tokens,
            tolerance: Some(0.1),
            ..Comparison::default()
        };
        let feedback = explained(&lenient, "1\n2 3\n4.0\n", "7\n2   3 \n4.01");
        assert!(feedback.ends_with("Only line 1 is wrong."), "{feedback}");
    }

    #[test]
    fn the_space_that_spoils_a_pattern_is_named_and_shown() {
        let pattern = Comparison {
            mode: Mode::Pattern,
            ..Comparison::default()
        };
        let feedback = explained(&pattern, "\\d+ ms\n", "12 ms \n");
        assert!(feedback.contains("a space is extra at the end of a line"));
        assert!(feedback.ends_with("12 ms \\n"), "{feedback}");
    }
}
