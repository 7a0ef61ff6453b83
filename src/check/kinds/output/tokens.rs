//! A stream as words.

use super::numbers::{self, Leeway};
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

impl Token {
    /// Whether `got` differs from this one only in its numbers, and there only by the leeway.
    pub fn is_close_to(&self, got: &Token, leeway: Leeway) -> bool {
        match (self.whole_word(), got.whole_word()) {
            (Some(expected), Some(got)) => numbers::are_close(&expected, &got, leeway),
            _ => false,
        }
    }

    fn whole_word(&self) -> Option<String> {
        if !self.starts_word || self.symbols.len() == MAX_TOKEN {
            return None;
        }
        self.symbols.iter().map(|symbol| symbol.ok()).collect()
    }
}
