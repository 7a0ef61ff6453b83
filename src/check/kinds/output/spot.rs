//! What a stream looks like around one offset. It is read in bounded memory.

use crate::store::Blob;
use crate::support::text::{self, CUT, END};
use bstr::ByteSlice;
use regex::bytes::Regex;
use std::io::{self, BufRead, Read};
use std::sync::LazyLock;

/// Bytes shown on each side of a difference.
const WINDOW: usize = 32;
/// Lines that are matched up after the first difference.
pub const LOOK_AHEAD: usize = 200;
/// Bytes that are kept of each of those lines.
const LINE_START: usize = 100;
/// Lines that are kept of those before the difference.
pub const CONTEXT: usize = 2;

/// A number with its sign and its decimals, or else a word.
static WORD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:\B-)?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?\b|\w+").expect("a valid pattern")
});

#[derive(Default)]
pub struct Spot {
    /// From 1.
    pub line: u64,
    /// The characters on the line before the offset.
    pub column: u64,
    /// The part of the line that is just before the offset.
    before: Excerpt,
    /// The part from the offset on, with the line end.
    after: Excerpt,
    /// The last few lines before that one.
    pub earlier: Vec<Line>,
    /// That line and those that follow.
    pub lines: Vec<Line>,
}

#[derive(Default)]
struct Excerpt {
    bytes: Vec<u8>,
    /// The line has more on this side.
    is_cut: bool,
}

/// A line, known by its hash, with enough of its start to show it.
pub struct Line {
    pub hash: [u8; 32],
    pub start: Vec<u8>,
}

impl Line {
    /// Whether `start` is all of it.
    pub fn is_whole(&self) -> bool {
        self.start.len() < LINE_START
    }
}

/// A word or a number that touches the offset.
pub struct Word {
    pub is_cut: bool,
    pub text: String,
    pub starts_before: bool,
    pub ends_after: bool,
}

/// Reads a stream line by line, and each line in pieces.
struct LineReader<'a> {
    reader: Box<dyn BufRead + 'a>,
    /// How much has been read.
    offset: u64,
    /// Whether the last line that was read has a line end.
    is_after_line_end: bool,
}

impl LineReader<'_> {
    /// Calls `each` with every piece of the next line, and the offset of that piece.
    fn next(&mut self, mut each: impl FnMut(&[u8], u64)) -> io::Result<Option<Line>> {
        let mut hasher = blake3::Hasher::new();
        let mut start = Vec::new();
        let mut piece = Vec::new();

        self.is_after_line_end = false;
        while !self.is_after_line_end {
            piece.clear();
            if (&mut self.reader)
                .take(1 << 16)
                .read_until(b'\n', &mut piece)?
                == 0
            {
                break;
            }
            hasher.update(&piece);
            start.extend(piece.iter().take(LINE_START - start.len()));
            each(&piece, self.offset);
            self.offset += piece.len() as u64;
            self.is_after_line_end = piece.ends_with(b"\n");
        }

        let hash = hasher.finalize().into();
        Ok((!start.is_empty()).then_some(Line { hash, start }))
    }
}

impl Spot {
    pub fn at(blob: &Blob, offset: u64) -> io::Result<Spot> {
        let mut reader = LineReader {
            reader: blob.open()?,
            offset: 0,
            is_after_line_end: false,
        };

        let mut spot = Spot::on_line(1);
        while let Some(line) = reader.next(|piece, start| spot.take_in(piece, start, offset))? {
            if reader.offset > offset || !reader.is_after_line_end {
                spot.lines.push(line);
                break;
            }
            let mut earlier = spot.earlier;
            earlier.drain(..(earlier.len() + 1).saturating_sub(CONTEXT));
            earlier.push(line);
            spot = Spot {
                earlier,
                ..Spot::on_line(spot.line + 1)
            };
        }
        spot.keep_characters_whole();

        while spot.lines.len() < LOOK_AHEAD
            && let Some(line) = reader.next(|_, _| {})?
        {
            spot.lines.push(line);
        }
        Ok(spot)
    }

    fn on_line(line: u64) -> Spot {
        Spot {
            line,
            ..Spot::default()
        }
    }

    /// Adds a piece of the line, which begins at `start` of the stream.
    fn take_in(&mut self, piece: &[u8], start: u64, offset: u64) {
        let split = offset.saturating_sub(start).min(piece.len() as u64);
        let (before, after) = piece.split_at(split as usize);

        self.column += before
            .iter()
            .filter(|&&byte| !is_continuation(byte))
            .count() as u64;
        self.before.bytes.extend(before);
        let surplus = self.before.bytes.len().saturating_sub(WINDOW);
        self.before.bytes.drain(..surplus);
        self.before.is_cut |= surplus > 0;

        let room = WINDOW - self.after.bytes.len();
        self.after.bytes.extend(after.iter().take(room));
        self.after.is_cut |= after.len() > room;
    }

    /// Neither the caret nor a cut may fall inside a character.
    fn keep_characters_whole(&mut self) {
        if let Some(start) = unfinished_character(&self.before.bytes) {
            let first_part = self.before.bytes.split_off(start);
            self.after.bytes.splice(0..0, first_part);
            self.column -= 1;
        }
        if self.after.is_cut
            && let Some(start) = unfinished_character(&self.after.bytes)
        {
            self.after.bytes.truncate(start);
        }
        if self.before.is_cut {
            let first_three = self.before.bytes.iter().take(3);
            let orphans = first_three
                .take_while(|&&byte| is_continuation(byte))
                .count();
            self.before.bytes.drain(..orphans);
        }
    }

    /// The first bytes from the offset on. They are empty at the stream's end.
    pub fn rest(&self) -> &[u8] {
        &self.after.bytes
    }

    /// The part of the window that is before the offset.
    pub fn lead(&self) -> String {
        let cut = if self.before.is_cut { CUT } else { "" };
        format!("{cut}{}", show(&self.before.bytes))
    }

    pub fn window(&self) -> String {
        let end = if self.after.is_cut {
            CUT
        } else if self.rest().ends_with(b"\n") {
            ""
        } else {
            END
        };
        format!("{}{}{end}", self.lead(), show(self.rest()))
    }

    /// The few bytes at the offset that a backspace follows, if one does.
    pub fn erased(&self) -> Option<&[u8]> {
        match self.rest().find_byte(b'\x08')? {
            count @ 1..=2 => Some(&self.rest()[..count]),
            _ => None,
        }
    }

    /// The one that the offset is in, or else the one that ends there.
    pub fn word(&self) -> Option<Word> {
        let window = [&self.before.bytes[..], self.rest()].concat();
        let offset = self.before.bytes.len();
        let touching = WORD
            .find_iter(&window)
            .filter(|it| it.start() <= offset && offset <= it.end());
        let found = touching.last()?;

        let mut text = show(found.as_bytes());
        if self.before.is_cut && found.start() == 0 {
            text.insert_str(0, CUT);
        }
        if self.after.is_cut && found.end() == window.len() {
            text += CUT;
        }
        Some(Word {
            is_cut: text.contains(CUT),
            text,
            starts_before: found.start() < offset,
            ends_after: found.end() > offset,
        })
    }
}

/// What these bytes start with, as a reader would name it: a word, or else one character.
pub fn name_of_first(bytes: &[u8], up_to_a_space: bool) -> String {
    let Some(chunk) = bytes.utf8_chunks().next() else {
        return "nothing more".into();
    };
    let Some(c) = chunk.valid().chars().next() else {
        return format!("the byte {}, which is not UTF-8,", show(&bytes[..1]));
    };

    if let Some(name) = name_of_invisible(c) {
        format!("{name} ({})", text::escape(c.to_string()))
    } else if c == ' ' {
        "a space".into()
    } else if c == '\\' {
        "a backslash".into()
    } else if up_to_a_space {
        let word = chunk.valid().split_whitespace().next().unwrap_or_default();
        format!("`{}`", show(word.as_bytes()))
    } else if let Some(word) = WORD.find(bytes).filter(|it| it.start() == 0) {
        format!("`{}`", show(word.as_bytes()))
    } else if c.is_ascii() {
        format!("`{c}`")
    } else {
        format!("`{c}` (U+{:04X})", u32::from(c))
    }
}

/// Each number of a text, as it is written.
pub fn numbers_in(text: &[u8]) -> Vec<&[u8]> {
    let words = WORD.find_iter(text).map(|it| it.as_bytes());
    words
        .filter(|word| word.iter().any(u8::is_ascii_digit))
        .collect()
}

fn name_of_invisible(c: char) -> Option<&'static str> {
    Some(match c {
        '\n' => "a line end",
        '\r' => "a carriage return",
        '\t' => "a tab",
        '\u{8}' => "a backspace",
        '\0' => "a NUL byte",
        '\u{1b}' => "an escape byte",
        '\u{a0}' => "a no-break space",
        '\u{feff}' => "a byte-order mark",
        '\u{200b}' => "a zero-width space",
        _ if text::is_invisible(c) => "an invisible character",
        _ => return None,
    })
}

fn is_continuation(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

/// Where the last character starts, if the bytes end in the middle of it.
fn unfinished_character(bytes: &[u8]) -> Option<usize> {
    let start = bytes.iter().rposition(|&byte| !is_continuation(byte))?;
    let error = std::str::from_utf8(&bytes[start..]).err()?;
    error.error_len().is_none().then_some(start)
}

/// Escaped so that nothing a program prints can pass for an escape, or for one of our marks.
pub fn show(bytes: &[u8]) -> String {
    text::escape(bytes.replace("\\", "\\\\")).replace('⟦', "\\u{27e6}")
}
