//! Finds the first place at which two streams differ, under a check's rules.

use super::numbers::Leeway;
use super::symbols::{self, Placed, Symbols};
use super::tokens::{Token, tokens};
use crate::results::Likeness;
use crate::store::Blob;
use crate::support::error::{Context, Error, Result};
use bstr::ByteVec;
use regex::bytes::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::cell::Cell;
use std::io::{self, BufRead};

/// A pattern needs the whole output in memory.
const MAX_MATCHED: u64 = 16 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Compare")]
pub enum Mode {
    /// Byte for byte.
    #[default]
    Exact,
    /// Word for word, whatever the spacing.
    Tokens,
    /// The expected text is a regular expression that the whole output must match.
    Pattern,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Ignore {
    /// Spaces and tabs at the end of a line, and line ends at the end of the output.
    TrailingSpace,
    /// CRLF or CR for LF.
    LineEnds,
    /// Letter case.
    Case,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Comparison {
    pub mode: Mode,
    pub ignore: Vec<Ignore>,
    /// Stands for both of the other two.
    pub tolerance: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub absolute_tolerance: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub relative_tolerance: Option<f64>,
}

/// The offsets at which two streams first differ.
#[derive(Clone, Copy)]
pub struct Difference {
    pub in_expected: u64,
    pub in_got: u64,
}

impl Difference {
    fn at(offset: u64) -> Difference {
        Difference {
            in_expected: offset,
            in_got: offset,
        }
    }
}

impl Comparison {
    /// Whether every byte counts.
    pub fn is_exact(&self) -> bool {
        self.mode == Mode::Exact && self.ignore.is_empty()
    }

    pub fn first_difference(&self, expected: &Blob, got: &Blob) -> Result<Option<Difference>> {
        let found = match self.mode {
            Mode::Pattern if self.matches(expected, got)? => Ok(None),
            Mode::Pattern => Ok(Some(Difference::at(0))),
            _ if expected == got => Ok(None),
            _ if self.is_exact() => first_unequal_byte(expected, got),
            Mode::Exact => first_unlike(expected, got, |all| self.heeded(all), PartialEq::eq),
            Mode::Tokens => first_unlike(
                expected,
                got,
                |all| tokens(self.heeded(all)),
                |expected, got| self.accepts(expected, got),
            ),
        };
        found.or_grader("compare output")
    }

    /// The symbols without the differences that do not count.
    fn heeded<'a>(&self, mut symbols: Symbols<'a>) -> Symbols<'a> {
        if self.ignore.contains(&Ignore::LineEnds) {
            symbols = symbols::plain_line_ends(symbols);
        }
        if self.ignore.contains(&Ignore::TrailingSpace) {
            symbols = symbols::without_trailing_space(symbols);
        }
        if self.ignore.contains(&Ignore::Case) {
            symbols = symbols::lower_case(symbols);
        }
        symbols
    }

    fn accepts(&self, expected: &Token, got: &Token) -> bool {
        expected == got
            || self
                .leeway()
                .is_some_and(|it| expected.is_close_to(got, it))
    }

    /// `None` if numbers are compared as text.
    fn leeway(&self) -> Option<Leeway> {
        let absolute = self.absolute_tolerance.or(self.tolerance);
        let relative = self.relative_tolerance.or(self.tolerance);
        absolute.or(relative)?;

        Some(Leeway {
            absolute: absolute.unwrap_or_default(),
            relative: relative.unwrap_or_default(),
        })
    }

    /// The expected text as a pattern for the whole output.
    pub fn pattern(&self, expected: &Blob) -> Result<Regex> {
        let whole = expected.text()?;
        let text = if self.ignore.contains(&Ignore::TrailingSpace) {
            whole.trim_end_matches('\n')
        } else {
            &whole
        };

        // It must be valid by itself, or `a)|(b` would escape from the anchors.
        self.compile(text)?;
        self.compile(&format!(r"\A(?:{text})\z"))
    }

    fn compile(&self, pattern: &str) -> Result<Regex> {
        RegexBuilder::new(pattern)
            .case_insensitive(self.ignore.contains(&Ignore::Case))
            .build()
            .map_err(|why| Error::Usage(why.to_string()))
    }

    fn matches(&self, expected: &Blob, got: &Blob) -> Result<bool> {
        if got.len > MAX_MATCHED {
            return Ok(false);
        }

        let (bytes, fault) = (got.bytes()?, Cell::new(None));
        let mut heeded = Vec::new();
        for (_, symbol) in self.heeded(symbols::decode(&bytes[..], &fault)) {
            match symbol {
                Ok(c) => heeded.push_char(c),
                Err(byte) => heeded.push(byte),
            }
        }
        Ok(self.pattern(expected)?.is_match(&heeded))
    }
}

/// How alike two streams look to a reader.
pub fn likeness(expected: &Blob, got: &Blob) -> Result<Likeness> {
    if !are_alike(expected, got, |all| {
        symbols::lower_case(symbols::as_seen(all))
    })? {
        Ok(Likeness::Unlike)
    } else if are_alike(expected, got, symbols::as_seen)? {
        Ok(Likeness::LooksTheSame)
    } else {
        Ok(Likeness::SameButForCase)
    }
}

fn are_alike(expected: &Blob, got: &Blob, filter: fn(Symbols) -> Symbols) -> Result<bool> {
    let difference = first_unlike(expected, got, filter, PartialEq::eq);
    Ok(difference.or_grader("compare output")?.is_none())
}

fn first_unequal_byte(expected: &Blob, got: &Blob) -> io::Result<Option<Difference>> {
    let (mut expected, mut got) = (expected.open()?, got.open()?);
    let mut offset = 0;
    loop {
        let (a, b) = (expected.fill_buf()?, got.fill_buf()?);
        if a.is_empty() && b.is_empty() {
            return Ok(None);
        }
        let count = a.len().min(b.len());
        if count == 0 || a[..count] != b[..count] {
            let equal = a.iter().zip(b).take_while(|(x, y)| x == y).count();
            return Ok(Some(Difference::at(offset + equal as u64)));
        }

        expected.consume(count);
        got.consume(count);
        offset += count as u64;
    }
}

/// Compares two streams item by item, where `items` makes the items of a stream's symbols.
fn first_unlike<T>(
    expected: &Blob,
    got: &Blob,
    items: impl Fn(Symbols) -> Placed<T>,
    are_same: impl Fn(&T, &T) -> bool,
) -> io::Result<Option<Difference>> {
    let fault = Cell::new(None);
    let mut expected_items = items(symbols::decode(expected.open()?, &fault));
    let mut got_items = items(symbols::decode(got.open()?, &fault));

    let difference = loop {
        match (expected_items.next(), got_items.next()) {
            (None, None) => break None,
            (Some((_, a)), Some((_, b))) if are_same(&a, &b) => {}
            (a, b) => {
                break Some(Difference {
                    in_expected: a.map_or(expected.len, |(offset, _)| offset),
                    in_got: b.map_or(got.len, |(offset, _)| offset),
                });
            }
        }
    };
    fault.take().map_or(Ok(difference), Err)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn passes(comparison: &Comparison, expected: &str, got: &str) -> bool {
        let difference = comparison.first_difference(&Blob::new(expected), &Blob::new(got));
        difference.unwrap().is_none()
    }

    fn same(mode: Mode, ignore: &[Ignore], expected: &str, got: &str) -> bool {
        let comparison = Comparison {
            mode,
            ignore: ignore.to_vec(),
            tolerance: Some(0.01),
            ..Comparison::default()
        };
        passes(&comparison, expected, got)
    }

    #[test]
    fn tokens_allow_the_tolerance_and_no_more() {
        assert!(same(Mode::Tokens, &[], "x 0.5 200\n", "x\n0.51   202"));
        for wrong in [
            "x 0.52 200",
            "x nan 200",
            "x inf 200",
            "X 0.5 200",
            "x 0.5",
            "x 0.5 200 0",
        ] {
            assert!(!same(Mode::Tokens, &[], "x 0.5 200\n", wrong), "{wrong}");
        }
    }

    #[test]
    fn no_tolerance_frees_only_the_spelling_of_a_number() {
        let exact = Comparison {
            mode: Mode::Tokens,
            ignore: Vec::new(),
            tolerance: Some(0.0),
            ..Comparison::default()
        };
        assert!(passes(&exact, "150 0 0.5", "1.50e2 -0.0 +.5"));
        assert!(!passes(&exact, "150", "15"));
        assert!(!passes(&exact, "9007199254740993", "9007199254740992"));
    }

    #[test]
    fn a_pattern_must_match_the_whole_output() {
        assert!(same(
            Mode::Pattern,
            &[Ignore::Case],
            "took \\d+ ms\n",
            "Took 12 ms\n"
        ));
        assert!(!same(Mode::Pattern, &[], "a|b", "ab"));
    }

    #[test]
    fn only_what_a_reader_cannot_see_looks_alike() {
        let decorated = "\u{feff}\x1b[1;31m{1, 2,\x08}\x1b[0m\0 \r\n\n";
        for (expected, got, how_alike) in [
            ("{1,2}\n", decorated, Likeness::LooksTheSame),
            ("1 2", "1\n\n2", Likeness::LooksTheSame),
            ("1 23", "12 3", Likeness::Unlike),
            ("1 2", "12", Likeness::Unlike),
            ("a", "A", Likeness::SameButForCase),
        ] {
            assert_eq!(
                likeness(&Blob::new(expected), &Blob::new(got)).unwrap(),
                how_alike
            );
        }
    }

    fn trimmed(text: &str) -> String {
        let lines = text
            .split('\n')
            .map(|line| line.trim_end_matches([' ', '\t']));
        let joined = lines.collect::<Vec<_>>().join("\n");
        joined.trim_end_matches('\n').to_owned()
    }

    proptest! {
        #![proptest_config(crate::support::testing::seeded())]
        #[test]
        fn streaming_agrees_with_whole_strings(
            a in "[aAé \t\r\n]{0,4}",
            b in "[aAé \t\r\n]{0,4}",
        ) {
            use Ignore::{Case, LineEnds, TrailingSpace};
            prop_assert_eq!(same(Mode::Exact, &[], &a, &b), a == b);

            let same_letters = a.to_lowercase() == b.to_lowercase();
            prop_assert_eq!(same(Mode::Exact, &[Case], &a, &b), same_letters);

            let same_trimmed = trimmed(&a) == trimmed(&b);
            prop_assert_eq!(same(Mode::Exact, &[TrailingSpace], &a, &b), same_trimmed);

            let plain = trimmed(&a.replace("\r\n", "\n").replace('\r', "\n"));
            prop_assert!(same(Mode::Exact, &[TrailingSpace, LineEnds], &a, &plain));

            let same_words = a.split_whitespace().eq(b.split_whitespace());
            prop_assert_eq!(same(Mode::Tokens, &[], &a, &b), same_words);
        }
    }
}
