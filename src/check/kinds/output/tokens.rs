//! A stream as words, and words as numbers.

use super::symbols::{Placed, Symbol, Symbols};
use std::iter::from_fn;

/// Longer words are compared in pieces of this many characters, and never as numbers.
const MAX_TOKEN: usize = 400;

/// A word, or a piece of a long one.
#[derive(PartialEq)]
pub struct Token {
    symbols: Vec<Symbol>,
    /// Whether a space, or the stream's start, came before it.
    starts_word: bool,
}

pub fn tokens(symbols: Symbols) -> Placed<Token> {
    let mut symbols = symbols.peekable();
    let mut is_at_start = true;
    Box::new(from_fn(move || {
        let mut token = Token {
            symbols: Vec::new(),
            starts_word: std::mem::take(&mut is_at_start),
        };
        while symbols.next_if(is_space).is_some() {
            token.starts_word = true;
        }

        let &(offset, _) = symbols.peek()?;
        while token.symbols.len() < MAX_TOKEN
            && let Some((_, symbol)) = symbols.next_if(|next| !is_space(next))
        {
            token.symbols.push(symbol);
        }
        Some((offset, token))
    }))
}

fn is_space((_, symbol): &(u64, Symbol)) -> bool {
    symbol.is_ok_and(|c| c.is_ascii_whitespace())
}

struct Number {
    value: f64,
    text: String,
}

impl Number {
    /// Its digits from the first to the last that is not 0.
    fn significant_digits(&self) -> String {
        let before_exponent = self.text.split(['e', 'E']).next().unwrap_or_default();
        let digits = before_exponent.replace(['+', '-', '.'], "");
        digits.trim_matches('0').to_owned()
    }
}

impl Token {
    /// Whether both are numbers, and `got` is within the tolerance of this one.
    pub fn is_close_to(&self, got: &Token, tolerance: f64) -> bool {
        let (Some(expected), Some(got)) = (self.number(), got.number()) else {
            return false;
        };
        if tolerance == 0.0 {
            // A float has only 15 digits, so it cannot tell two longer numbers apart.
            return expected.value == got.value
                && expected.significant_digits() == got.significant_digits();
        }

        // Decimals are rounded when they are read, which must not fail a number at the very edge.
        let allowed = tolerance * expected.value.abs().max(1.0) * (1.0 + 1e-9);
        (expected.value - got.value).abs() <= allowed
    }

    fn number(&self) -> Option<Number> {
        if !self.starts_word || self.symbols.len() == MAX_TOKEN {
            return None;
        }
        let text = self.symbols.iter().map(|symbol| symbol.ok());
        let text: String = text.collect::<Option<_>>()?;
        let value: f64 = text.parse().ok()?;
        value.is_finite().then_some(Number { value, text })
    }
}
