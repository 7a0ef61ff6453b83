//! Finds the first place at which two streams differ, under a check's rules.

use super::symbols::{self, Symbol, Symbols};
use crate::store::Blob;
use crate::support::error::{Context, Error, Result};
use regex::bytes::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::cell::Cell;
use std::io::{self, BufRead};

/// Longer tokens are compared in pieces of this many characters, and never as numbers.
const MAX_TOKEN: usize = 400;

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
    pub tolerance: Option<f64>,
}

/// Offsets into the expected stream and the one that the program gave.
pub type Difference = Option<[u64; 2]>;

impl Comparison {
    pub fn first_difference(&self, expected: &Blob, got: &Blob) -> Result<Difference> {
        match self.mode {
            Mode::Pattern => Ok((!self.matches(expected, got)?).then_some([0, 0])),
            _ if expected == got => Ok(None),
            Mode::Exact if self.ignore.is_empty() => {
                first_unequal_byte(expected, got).or_grader("compare output")
            }
            Mode::Exact => differ(expected, got, |symbols| self.filter(symbols), |a, b| a == b),
            Mode::Tokens => differ(
                expected,
                got,
                |symbols| tokens(self.filter(symbols)),
                |a, b| a == b || self.is_close(a, b),
            ),
        }
    }

    fn filter<'a>(&self, mut symbols: Symbols<'a>) -> Symbols<'a> {
        let filters = [
            (
                Ignore::LineEnds,
                symbols::plain_line_ends as fn(Symbols) -> Symbols,
            ),
            (Ignore::TrailingSpace, symbols::without_trailing_space),
            (Ignore::Case, symbols::lower_case),
        ];
        for (_, filter) in filters
            .iter()
            .filter(|(what, _)| self.ignore.contains(what))
        {
            symbols = filter(symbols);
        }
        symbols
    }

    fn is_close(&self, expected: &Token, got: &Token) -> bool {
        let [want, have] = [expected, got].map(|token| {
            token
                .symbols
                .iter()
                .map(|symbol| symbol.unwrap_or('?'))
                .collect::<String>()
        });
        let number = |text: &str| text.parse::<f64>().ok().filter(|number| number.is_finite());
        let digits = |text: &str| {
            text.split(['e', 'E'])
                .next()
                .unwrap_or_default()
                .replace(['+', '-', '.'], "")
                .trim_matches('0')
                .to_owned()
        };
        match (
            self.tolerance.filter(|_| expected.is_whole && got.is_whole),
            number(&want),
            number(&have),
        ) {
            // A float has only 15 digits, so it cannot tell two longer numbers apart.
            (Some(0.0), Some(a), Some(b)) => a == b && digits(&want) == digits(&have),
            // The decimals themselves are rounded when they are read, which must not fail a number that is just in range.
            (Some(tolerance), Some(a), Some(b)) => {
                (a - b).abs() <= tolerance * a.abs().max(1.0) * (1.0 + 1e-9)
            }
            _ => false,
        }
    }

    pub fn pattern(&self, expected: &Blob) -> Result<Regex> {
        let text = expected.text()?;
        let text = if self.ignore.contains(&Ignore::TrailingSpace) {
            text.trim_end_matches('\n')
        } else {
            &text
        };
        let build = |text: &str| {
            RegexBuilder::new(text)
                .case_insensitive(self.ignore.contains(&Ignore::Case))
                .build()
        };
        build(text)
            .and_then(|_| build(&format!(r"\A(?:{text})\z")))
            .map_err(|why| Error::Usage(why.to_string()))
    }

    fn matches(&self, expected: &Blob, got: &Blob) -> Result<bool> {
        let (bytes, fault, mut kept) = (got.start(MAX_MATCHED)?, Cell::new(None), Vec::new());
        for (_, symbol) in self.filter(symbols::decode(&bytes[..], &fault)) {
            match symbol {
                Ok(c) => kept.extend(c.encode_utf8(&mut [0; 4]).bytes()),
                Err(byte) => kept.push(byte),
            }
        }
        Ok(got.len <= MAX_MATCHED && self.pattern(expected)?.is_match(&kept))
    }
}

/// Whether two streams look alike to a reader, with or without regard to letter case.
pub fn look_alike(expected: &Blob, got: &Blob, any_case: bool) -> Result<bool> {
    let seen: fn(Symbols) -> Symbols = if any_case {
        |symbols| symbols::lower_case(symbols::as_seen(symbols))
    } else {
        symbols::as_seen
    };
    Ok(differ(expected, got, seen, |a, b| a == b)?.is_none())
}

fn first_unequal_byte(expected: &Blob, got: &Blob) -> io::Result<Difference> {
    let (mut left, mut right, mut offset) = (expected.open()?, got.open()?, 0);
    loop {
        let (a, b) = (left.fill_buf()?, right.fill_buf()?);
        let count = a.len().min(b.len());
        if count == 0 || a[..count] != b[..count] {
            let at = offset + a.iter().zip(b).take_while(|(x, y)| x == y).count() as u64;
            return Ok((a != b).then_some([at, at]));
        }
        left.consume(count);
        right.consume(count);
        offset += count as u64;
    }
}

type Items<'a, T> = Box<dyn Iterator<Item = (u64, T)> + 'a>;

fn differ<T>(
    expected: &Blob,
    got: &Blob,
    items: impl Fn(Symbols) -> Items<T>,
    same: impl Fn(&T, &T) -> bool,
) -> Result<Difference> {
    let fault = Cell::new(None);
    let [left, right] = [expected, got].map(|blob| {
        blob.open()
            .map(|reader| items(symbols::decode(reader, &fault)))
            .or_grader("compare output")
    });
    let (mut left, mut right) = (left?, right?);
    let difference = loop {
        match (left.next(), right.next()) {
            (None, None) => break None,
            (Some((_, a)), Some((_, b))) if same(&a, &b) => {}
            (a, b) => {
                break Some([
                    a.map_or(expected.len, |(at, _)| at),
                    b.map_or(got.len, |(at, _)| at),
                ]);
            }
        }
    };
    fault
        .take()
        .map_or(Ok(difference), Err)
        .or_grader("compare output")
}

#[derive(PartialEq)]
struct Token {
    symbols: Vec<Result<char, u8>>,
    /// Whether a space, or the start, came before it.
    is_first_piece: bool,
    is_whole: bool,
}

fn tokens(symbols: Symbols) -> Items<Token> {
    let is_space = |(_, symbol): &Symbol| symbol.is_ok_and(|c| c.is_ascii_whitespace());
    let (mut symbols, mut is_first_piece) = (symbols.peekable(), true);
    Box::new(std::iter::from_fn(move || {
        while symbols.next_if(is_space).is_some() {
            is_first_piece = true;
        }
        let offset = symbols.peek()?.0;
        let piece: Vec<_> = std::iter::from_fn(|| symbols.next_if(|next| !is_space(next)))
            .take(MAX_TOKEN)
            .map(|(_, symbol)| symbol)
            .collect();
        let is_whole = is_first_piece && piece.len() < MAX_TOKEN;
        Some((
            offset,
            Token {
                symbols: piece,
                is_first_piece: std::mem::take(&mut is_first_piece),
                is_whole,
            },
        ))
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn same(mode: Mode, ignore: &[Ignore], expected: &str, got: &str) -> bool {
        let comparison = Comparison {
            mode,
            ignore: ignore.to_vec(),
            tolerance: Some(0.01),
        };
        comparison
            .first_difference(&Blob::new(expected), &Blob::new(got))
            .unwrap()
            .is_none()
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
        };
        let same = |a: &str, b: &str| {
            exact
                .first_difference(&Blob::new(a), &Blob::new(b))
                .unwrap()
                .is_none()
        };
        assert!(same("150 0 0.5", "1.50e2 -0.0 +.5") && !same("150", "15"));
        assert!(!same("9007199254740993", "9007199254740992"));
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
        let alike = |a: &str, b: &str| look_alike(&Blob::new(a), &Blob::new(b), false).unwrap();
        assert!(alike(
            "{1,2}\n",
            "\u{feff}\x1b[1;31m{1, 2,\x08}\x1b[0m\0 \r\n\n"
        ));
        assert!(
            alike("1 2", "1\n\n2")
                && !alike("1 23", "12 3")
                && !alike("1 2", "12")
                && !alike("a", "A")
        );
    }

    proptest! {
        #![proptest_config(crate::support::testing::seeded())]
        #[test]
        fn streaming_agrees_with_whole_strings(a in "[aAé \t\r\n]{0,4}", b in "[aAé \t\r\n]{0,4}") {
            let trimmed = |text: &str| text.split('\n').map(|line| line.trim_end_matches([' ', '\t'])).collect::<Vec<_>>().join("\n").trim_end_matches('\n').to_owned();
            let unix = |text: &str| text.replace("\r\n", "\n").replace('\r', "\n");
            prop_assert_eq!(same(Mode::Exact, &[], &a, &b), a == b);
            prop_assert_eq!(same(Mode::Exact, &[Ignore::Case], &a, &b), a.to_lowercase() == b.to_lowercase());
            prop_assert_eq!(same(Mode::Exact, &[Ignore::TrailingSpace], &a, &b), trimmed(&a) == trimmed(&b));
            prop_assert!(same(Mode::Exact, &[Ignore::TrailingSpace, Ignore::LineEnds], &a, &trimmed(&unix(&a))));
            prop_assert_eq!(same(Mode::Tokens, &[], &a, &b), a.split_whitespace().eq(b.split_whitespace()));
        }
    }
}
