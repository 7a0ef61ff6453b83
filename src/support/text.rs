//! Small helpers for text: decoding what people save, and making what programs print safe to show.

use crate::support::error::{Context, Error, Result};
use std::fmt::Write;
use std::io::Read;
use std::path::Path;
use unicode_normalization::UnicodeNormalization;

/// Reads a whole file, refusing one of more than `limit` bytes before it fills the memory.
pub fn read_bounded(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .reading(path)?;
    if bytes.len() as u64 > limit {
        return Err(Error::in_file(
            path,
            format!("the file is over the limit of {} MiB", limit >> 20),
        ));
    }
    Ok(bytes)
}

/// Decodes UTF-8, or UTF-16 with a byte-order mark. The error is the first line that is neither.
pub fn decode(bytes: &[u8]) -> Result<String, usize> {
    match encoding_rs::Encoding::for_bom(bytes) {
        Some((encoding, mark)) if encoding != encoding_rs::UTF_8 => Ok(encoding
            .decode_without_bom_handling(&bytes[mark..])
            .0
            .into_owned()),
        _ => match std::str::from_utf8(bytes) {
            Ok(text) => Ok(text.trim_start_matches('\u{feff}').to_owned()),
            Err(error) => Err(1 + bytes[..error.valid_up_to()]
                .iter()
                .filter(|&&byte| byte == b'\n')
                .count()),
        },
    }
}

/// The bytes with each CRLF made a plain line feed.
pub fn without_cr(bytes: &[u8]) -> Vec<u8> {
    let before_line_feed = |at: usize| bytes[at] == b'\r' && bytes.get(at + 1) == Some(&b'\n');
    (0..bytes.len())
        .filter(|&at| !before_line_feed(at))
        .map(|at| bytes[at])
        .collect()
}

/// Whether a character takes no room, moves the cursor or passes for a plain space.
pub fn is_invisible(c: char) -> bool {
    c.is_control()
        || (c.is_whitespace() && c != ' ')
        || matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
        || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// One line of text in which every invisible character and invalid byte is spelt out.
pub fn escape(bytes: impl AsRef<[u8]>) -> String {
    let mut shown = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for c in chunk.valid().chars() {
            let _ = match c {
                '\n' => write!(shown, "\\n"),
                '\r' => write!(shown, "\\r"),
                '\t' => write!(shown, "\\t"),
                '\u{8}' => write!(shown, "\\b"),
                _ if !is_invisible(c) => write!(shown, "{c}"),
                _ if c.is_ascii() => write!(shown, "\\x{:02x}", c as u32),
                _ => write!(shown, "\\u{{{:x}}}", c as u32),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(shown, "\\x{byte:02x}");
        }
    }
    shown
}

/// Stands where text was left out. [`escape`] passes it through, so it is worded unlike anything that a program prints.
pub const CUT: &str = "⟦cut⟧";

/// At most `width` characters of [`escape`]d text.
pub fn clip(bytes: impl AsRef<[u8]>, width: usize) -> String {
    let bytes = bytes.as_ref();
    let shown = escape(&bytes[..bytes.len().min(width * 4 + 4)]);
    match shown.char_indices().nth(width) {
        Some((end, _)) => format!("{}{CUT}", &shown[..end]),
        None => shown,
    }
}

/// The first `most` lines, each clipped to `width`, and a line that counts the rest.
pub fn head(bytes: &[u8], most: usize, width: usize) -> Vec<String> {
    let mut lines = lines_of(bytes);
    let mut shown: Vec<String> = lines
        .by_ref()
        .take(most)
        .map(|line| clip(line, width))
        .collect();
    match lines.count() {
        0 => {}
        rest => shown.push(format!("⟦{} cut⟧", count(rest, "more line"))),
    }
    shown
}

/// The last `most` lines, each clipped to `width`.
pub fn tail(bytes: &[u8], most: usize, width: usize) -> Vec<String> {
    let mut shown: Vec<String> = lines_of(bytes)
        .rev()
        .take(most + 1)
        .map(|line| clip(line, width))
        .collect();
    if let Some(earlier) = shown.get_mut(most) {
        *earlier = "⟦earlier lines cut⟧".into();
    }
    shown.reverse();
    shown
}

fn lines_of(bytes: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    bytes
        .split_inclusive(|&byte| byte == b'\n')
        .map(|line| line.strip_suffix(b"\n").unwrap_or(line))
}

/// Only the letters and digits, in lower case and without accents, for comparing names as people and systems spell them.
pub fn letters(text: &str) -> String {
    text.nfkd()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let mut shown = String::new();
    for (i, digit) in digits.chars().enumerate() {
        if i > 0 && (digits.len() - i).is_multiple_of(3) {
            shown.push(',');
        }
        shown.push(digit);
    }
    shown
}

/// `1 node`, `5,478 nodes`.
pub fn count(number: usize, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        grouped(number as u64),
        if number == 1 { "" } else { "s" }
    )
}

/// `a`, `a and b`, `a, b and c`.
pub fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let mut items: Vec<String> = items
        .into_iter()
        .map(|item| item.as_ref().to_owned())
        .collect();
    match items.pop() {
        Some(last) if items.is_empty() => last,
        Some(last) => format!("{} and {last}", items.join(", ")),
        None => "none".into(),
    }
}

/// A [`list`] of the first five, and how many more there are.
pub fn first_few(mut items: Vec<String>) -> String {
    let more = items.split_off(items.len().min(5));
    items.extend((!more.is_empty()).then(|| format!("{} more", more.len())));
    list(items)
}

/// What to say of a `word` that is none of the `choices`: the nearest one, and all of them.
pub fn suggest<T: AsRef<str>>(word: &str, choices: impl IntoIterator<Item = T>) -> String {
    let choices: Vec<String> = choices
        .into_iter()
        .map(|choice| choice.as_ref().to_owned())
        .collect();
    let word: String = word.to_lowercase().chars().take(100).collect();
    let likeness = |choice: &&String| {
        ((strsim::normalized_damerau_levenshtein(&word, choice)
            + strsim::jaro_winkler(&word, choice))
            * 1000.0) as u32
    };
    match choices.iter().rev().max_by_key(likeness) {
        None => "there are none to choose from".into(),
        Some(only) if choices.len() == 1 => format!("did you mean `{only}`?"),
        Some(nearest) => {
            format!(
                "did you mean `{nearest}`? The choices are {}",
                list(choices.iter().map(|c| format!("`{c}`")))
            )
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_what_a_terminal_would_obey_or_hide() {
        assert_eq!(escape(b"a\x1b[2J\0\xff\x08\r\n"), r"a\x1b[2J\x00\xff\b\r\n");
        assert_eq!(escape("é\u{a0}\u{202e}"), r"é\u{a0}\u{202e}");
    }

    #[test]
    fn decodes_files_as_editors_save_them() {
        assert_eq!(decode(b"\xef\xbb\xbfa").unwrap(), "a");
        assert_eq!(decode(b"\xff\xfea\0").unwrap(), "a");
        assert_eq!(decode(b"a\n\xe9"), Err(2));
    }
}
