//! A stream of bytes as characters with their offsets, and filters that drop what a comparison
//! ignores.
//!
//! All of it works in bounded memory, however long the stream or its lines are.

use crate::support::text::is_invisible;
use std::cell::Cell;
use std::collections::VecDeque;
use std::io::{self, BufRead};
use std::iter::{Peekable, from_fn};

/// A run of spaces longer than this is no longer held back as maybe trailing.
const MAX_HELD: usize = 1 << 16;
/// How far back a backspace can erase.
const MAX_ERASED: usize = 64;
const LONGEST_CHARACTER: usize = 4;

/// A character, or a byte that is no part of one.
pub type Symbol = Result<char, u8>;

/// Items of a stream, each with the offset at which it starts.
pub type Placed<'a, T> = Box<dyn Iterator<Item = (u64, T)> + 'a>;
pub type Symbols<'a> = Placed<'a, Symbol>;

/// A fault in reading ends the stream, and is left in `fault`.
pub fn decode<'a>(reader: impl BufRead + 'a, fault: &'a Cell<Option<io::Error>>) -> Symbols<'a> {
    let mut decoder = Decoder {
        reader,
        buffer: Vec::new(),
        used: 0,
        offset: 0,
    };
    Box::new(from_fn(move || {
        if let Err(error) = decoder.refill() {
            fault.set(Some(error));
            return None;
        }
        decoder.take()
    }))
}

struct Decoder<R> {
    reader: R,
    buffer: Vec<u8>,
    /// How much of the buffer has been taken.
    used: usize,
    offset: u64,
}

impl<R: BufRead> Decoder<R> {
    /// Makes sure that the buffer holds a whole character, unless the stream ends first.
    fn refill(&mut self) -> io::Result<()> {
        while self.buffer.len() - self.used < LONGEST_CHARACTER {
            let more = self.reader.fill_buf()?;
            let count = more.len().min(1 << 16);
            if count == 0 {
                break;
            }
            self.buffer.drain(..self.used);
            self.used = 0;
            self.buffer.extend_from_slice(&more[..count]);
            self.reader.consume(count);
        }
        Ok(())
    }

    fn take(&mut self) -> Option<(u64, Symbol)> {
        let rest = &self.buffer[self.used..];
        let first_byte = *rest.first()?;
        let symbol = bstr::decode_utf8(rest).0.ok_or(first_byte);

        let start = self.offset;
        let width = symbol.map_or(1, char::len_utf8);
        self.used += width;
        self.offset += width as u64;
        Some((start, symbol))
    }
}

/// CRLF and a lone CR become LF.
pub fn plain_line_ends(symbols: Symbols) -> Symbols {
    let mut symbols = symbols.peekable();
    Box::new(from_fn(move || {
        let (offset, symbol) = symbols.next()?;
        if symbol != Ok('\r') {
            return Some((offset, symbol));
        }
        let line_feed = symbols.next_if(|(_, next)| *next == Ok('\n'));
        line_feed.or(Some((offset, Ok('\n'))))
    }))
}

/// Drops spaces and tabs at the end of each line, and line ends at the end of the stream.
pub fn without_trailing_space(symbols: Symbols) -> Symbols {
    Box::new(WithoutTrailingSpace {
        symbols,
        line_ends: 0..0,
        held: VecDeque::new(),
    })
}

/// Holds back line ends and spaces until it sees that something follows them.
struct WithoutTrailingSpace<'a> {
    symbols: Symbols<'a>,
    /// The held line ends, as if they stood side by side from the first one's offset on.
    line_ends: std::ops::Range<u64>,
    /// What came after those: spaces and tabs, and at most one other symbol.
    held: VecDeque<(u64, Symbol)>,
}

impl WithoutTrailingSpace<'_> {
    fn may_be_trailing(&self) -> bool {
        let last = self.held.back();
        self.held.len() < MAX_HELD && last.is_none_or(|(_, last)| matches!(last, Ok(' ' | '\t')))
    }
}

impl Iterator for WithoutTrailingSpace<'_> {
    type Item = (u64, Symbol);

    fn next(&mut self) -> Option<(u64, Symbol)> {
        while self.may_be_trailing() {
            let (offset, symbol) = self.symbols.next()?;
            if symbol != Ok('\n') {
                self.held.push_back((offset, symbol));
                continue;
            }
            self.held.clear();
            if self.line_ends.is_empty() {
                self.line_ends = offset..offset;
            }
            self.line_ends.end += 1;
        }

        match self.line_ends.next() {
            Some(offset) => Some((offset, Ok('\n'))),
            None => self.held.pop_front(),
        }
    }
}

pub fn lower_case(symbols: Symbols) -> Symbols {
    Box::new(symbols.map(|(offset, symbol)| (offset, symbol.map(to_lower))))
}

fn to_lower(c: char) -> char {
    if c.is_ascii() {
        return c.to_ascii_lowercase();
    }
    c.to_lowercase().next().unwrap_or(c)
}

/// What a reader sees: no spacing, colour code or invisible byte, and nothing that a backspace
/// erased.
pub fn as_seen(symbols: Symbols) -> Symbols {
    without_spacing(as_on_a_terminal(symbols))
}

/// Obeys backspaces, and drops colour codes.
fn as_on_a_terminal(symbols: Symbols) -> Symbols {
    let mut symbols = symbols.peekable();
    let mut recent: VecDeque<(u64, Symbol)> = VecDeque::new();
    Box::new(from_fn(move || {
        while recent.len() < MAX_ERASED
            && let Some((offset, symbol)) = symbols.next()
        {
            match symbol {
                Ok('\u{8}') => {
                    if recent.back().is_some_and(|(_, last)| *last != Ok('\n')) {
                        recent.pop_back();
                    }
                }
                Ok('\u{1b}') if skip_control_sequence(&mut symbols) => {}
                _ => recent.push_back((offset, symbol)),
            }
        }
        recent.pop_front()
    }))
}

/// After an escape byte, skips `[`, any numbers and the final letter. False if no `[` is next.
fn skip_control_sequence(symbols: &mut Peekable<Symbols>) -> bool {
    if symbols.next_if(|(_, next)| *next == Ok('[')).is_none() {
        return false;
    }
    symbols.find(|(_, next)| !matches!(next, Ok('0'..='?')));
    true
}

/// A space between two digits stays, since `1 23` and `12 3` are different answers.
fn without_spacing(symbols: Symbols) -> Symbols {
    let mut symbols = symbols.peekable();
    let mut is_after_digit = false;
    Box::new(from_fn(move || {
        let mut first_space = None;
        while let Some((offset, symbol)) = symbols.next_if(|(_, next)| is_unseen(*next)) {
            if symbol.is_ok_and(char::is_whitespace) {
                first_space.get_or_insert(offset);
            }
        }

        let (_, next) = symbols.peek()?;
        let is_digit = next.is_ok_and(|c| c.is_ascii_digit());
        if let Some(offset) = first_space
            && is_after_digit
            && is_digit
        {
            return Some((offset, Ok(' ')));
        }
        is_after_digit = is_digit;
        symbols.next()
    }))
}

fn is_unseen(symbol: Symbol) -> bool {
    symbol.is_ok_and(|c| c == ' ' || is_invisible(c))
}
