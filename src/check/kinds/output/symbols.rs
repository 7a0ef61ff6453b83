//! A stream of bytes as characters with their offsets, and filters that drop what a comparison ignores.
//!
//! All of it works in bounded memory, however long the stream or its lines are.

use crate::support::text::is_invisible;
use std::cell::Cell;
use std::collections::VecDeque;
use std::io::{self, BufRead};
use std::iter::from_fn;

/// A character's offset, and the character or the byte that is not one.
pub type Symbol = (u64, Result<char, u8>);
pub type Symbols<'a> = Box<dyn Iterator<Item = Symbol> + 'a>;

/// A run of spaces longer than this is no longer held back as maybe trailing.
const MAX_HELD: usize = 1 << 16;

/// A fault in reading ends the stream, and is left in `fault`.
pub fn decode<'a>(
    mut reader: impl BufRead + 'a,
    fault: &'a Cell<Option<io::Error>>,
) -> Symbols<'a> {
    let (mut offset, mut bytes, mut at) = (0, Vec::new(), 0);
    Box::new(from_fn(move || {
        while bytes.len() - at < 4 {
            let more = reader
                .fill_buf()
                .map_err(|error| fault.set(Some(error)))
                .ok()?;
            let count = more.len().min(1 << 16);
            if count == 0 {
                break;
            }
            bytes.drain(..std::mem::take(&mut at));
            bytes.extend_from_slice(&more[..count]);
            reader.consume(count);
        }
        let symbol = match *bytes.get(at)? {
            byte if byte.is_ascii() => Ok(char::from(byte)),
            byte => bytes[at..bytes.len().min(at + 4)]
                .utf8_chunks()
                .next()?
                .valid()
                .chars()
                .next()
                .ok_or(byte),
        };
        let width = symbol.map_or(1, char::len_utf8);
        (at, offset) = (at + width, offset + width as u64);
        Some((offset - width as u64, symbol))
    }))
}

/// CRLF and a lone CR become LF.
pub fn plain_line_ends(symbols: Symbols) -> Symbols {
    let mut symbols = symbols.peekable();
    Box::new(from_fn(move || match symbols.next()? {
        (offset, Ok('\r')) => Some(
            symbols
                .next_if(|(_, next)| *next == Ok('\n'))
                .unwrap_or((offset, Ok('\n'))),
        ),
        other => Some(other),
    }))
}

/// Drops spaces and tabs at the end of each line, and line ends at the end of the stream.
pub fn without_trailing_space(mut symbols: Symbols) -> Symbols {
    let (mut line_ends, mut held): ((u64, u64), VecDeque<Symbol>) = ((0, 0), VecDeque::new());
    Box::new(from_fn(move || {
        while held.len() < MAX_HELD
            && held
                .back()
                .is_none_or(|(_, last)| matches!(last, Ok(' ' | '\t')))
        {
            match symbols.next()? {
                (offset, Ok('\n')) => {
                    held.clear();
                    line_ends = (
                        if line_ends.1 == 0 {
                            offset
                        } else {
                            line_ends.0
                        },
                        line_ends.1 + 1,
                    );
                }
                other => held.push_back(other),
            }
        }
        if line_ends.1 == 0 {
            return held.pop_front();
        }
        line_ends = (line_ends.0 + 1, line_ends.1 - 1);
        Some((line_ends.0 - 1, Ok('\n')))
    }))
}

pub fn lower_case(symbols: Symbols) -> Symbols {
    let lower = |c: char| {
        if c.is_ascii() {
            c.to_ascii_lowercase()
        } else {
            c.to_lowercase().next().unwrap_or(c)
        }
    };
    Box::new(symbols.map(move |(offset, symbol)| (offset, symbol.map(lower))))
}

/// What a reader sees: no spacing, colour code or invisible byte, and nothing that a backspace erased.
///
/// A space between two digits stays, since `1 23` and `12 3` are different answers.
pub fn as_seen(symbols: Symbols) -> Symbols {
    let mut symbols = symbols.peekable();
    let mut recent = VecDeque::new();
    let erased = from_fn(move || {
        while recent.len() < 64 {
            match symbols.next() {
                Some((_, Ok('\u{8}'))) => recent.truncate(
                    recent.len()
                        - usize::from(recent.back().is_some_and(|(_, last)| *last != Ok('\n'))),
                ),
                Some((_, Ok('\u{1b}')))
                    if symbols.next_if(|(_, next)| *next == Ok('[')).is_some() =>
                {
                    symbols.find(|(_, next)| !matches!(next, Ok('0'..='?')));
                }
                Some(other) => recent.push_back(other),
                None => break,
            }
        }
        recent.pop_front()
    });
    let mut erased = erased.peekable();
    let mut after_digit = false;
    Box::new(from_fn(move || {
        let mut gap = None;
        while let Some((offset, symbol)) =
            erased.next_if(|(_, next)| next.is_ok_and(|c| c == ' ' || is_invisible(c)))
        {
            gap = gap.or(symbol.is_ok_and(char::is_whitespace).then_some(offset));
        }
        let is_digit = erased.peek()?.1.is_ok_and(|c| c.is_ascii_digit());
        match gap.filter(|_| std::mem::replace(&mut after_digit, false) && is_digit) {
            Some(offset) => Some((offset, Ok(' '))),
            None => {
                after_digit = is_digit;
                erased.next()
            }
        }
    }))
}
