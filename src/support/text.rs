//! Making what programs print safe to show, and the small phrases of which messages are made.

use std::fmt::Write;
use unicode_normalization::UnicodeNormalization;

/// Stands where text was left out. [`escape`] passes it through, so it is unlike anything that a
/// program prints.
pub const CUT: &str = "⟦cut⟧";

/// Stands where a stream ends without a line end.
pub const END: &str = "⟦end⟧";

/// Whether a character takes no room, moves the cursor or passes for a plain space.
pub fn is_invisible(c: char) -> bool {
    let has_no_width = matches!(
        c,
        '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
    );
    has_no_width || c.is_control() || (c.is_whitespace() && c != ' ')
}

/// One line of text in which every invisible character and invalid byte is spelt out.
pub fn escape(bytes: impl AsRef<[u8]>) -> String {
    let mut shown = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for c in chunk.valid().chars() {
            // Writing to a string cannot fail.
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

/// Prose that may run over several lines, as one line of [`escape`]d text.
pub fn on_one_line(prose: &str) -> String {
    let words: Vec<&str> = prose.split_whitespace().collect();
    escape(words.join(" "))
}

/// At most `width` characters of [`escape`]d text.
pub fn clip(bytes: impl AsRef<[u8]>, width: usize) -> String {
    // A character has at most four bytes, so there is no need to look at more than these.
    let bytes = bytes.as_ref();
    let shown = escape(&bytes[..bytes.len().min(4 * (width + 1))]);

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

    let rest = lines.count();
    if rest > 0 {
        shown.push(format!("⟦{} cut⟧", count(rest, "more line")));
    }
    shown
}

/// The first `most` lines of a stream of `whole_len` bytes that begins with `start`. A space at the
/// end of a line can be seen, and so can a last line that has no line end.
pub fn as_printed(start: &[u8], whole_len: u64, most: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for line in start.split_inclusive(|&byte| byte == b'\n').take(most) {
        lines.push(match line.strip_suffix(b"\n") {
            Some(text) if !text.ends_with(b" ") => clip(text, 80),
            Some(_) => clip(line, 80),
            None => clip([line, END.as_bytes()].concat(), 80 + END.chars().count()),
        });
    }

    let rest = lines_of(start).count() - lines.len();
    if whole_len > start.len() as u64 {
        lines.pop_if(|last| last.ends_with(END));
        lines.push(CUT.into());
    } else if rest > 0 {
        lines.push(format!("⟦{} cut⟧", count(rest, "more line")));
    }
    lines
}

/// The names in a piece of code.
pub fn words_in(code: &str) -> Vec<&str> {
    let words = code.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter(|word| !word.is_empty()).collect()
}

/// A command, as a shell would take it.
pub fn shell_words(words: &[String]) -> String {
    Vec::from_iter(words.iter().map(|word| shell_word(word))).join(" ")
}

/// A line end is always left inside single quotes.
pub fn shell_word(word: &str) -> String {
    // A shell gives `=` a meaning only in a word that could be a variable's name.
    let is_plain_option = word.starts_with('-')
        && word
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_=+,./".contains(c));
    if is_plain_option {
        return word.to_owned();
    }
    if word.contains('\n') {
        return format!("'{}'", word.replace('\'', r"'\''"));
    }
    shlex::try_quote(word).map_or(word.to_owned(), String::from)
}

/// The last `most` lines, each clipped to `width`.
pub fn tail(bytes: &[u8], most: usize, width: usize) -> Vec<String> {
    let mut lines = lines_of(bytes).rev();
    let mut shown: Vec<String> = lines
        .by_ref()
        .take(most)
        .map(|line| clip(line, width))
        .collect();

    if lines.next().is_some() {
        shown.push("⟦earlier lines cut⟧".into());
    }
    shown.reverse();
    shown
}

fn lines_of(bytes: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    let lines = bytes.split_inclusive(|&byte| byte == b'\n');
    lines.map(|line| line.strip_suffix(b"\n").unwrap_or(line))
}

/// Only the letters and digits, in lower case and without accents, for comparing names as people
/// and systems spell them.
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
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            shown.push(',');
        }
        shown.push(digit);
    }
    shown
}

/// `1 node`, `5,478 nodes`.
pub fn count(number: usize, noun: &str) -> String {
    let plural = if number == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", grouped(number as u64))
}

/// `a`, `a and b`, `a, b and c`.
pub fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let mut items = owned(items);
    match items.pop() {
        Some(last) if items.is_empty() => last,
        Some(last) => format!("{} and {last}", items.join(", ")),
        None => "none".into(),
    }
}

/// A [`list`] of the first five, and how many more there are.
pub fn first_few(mut items: Vec<String>) -> String {
    const FEW: usize = 5;
    if items.len() > FEW {
        let more = items.split_off(FEW);
        items.push(format!("{} more", more.len()));
    }
    list(items)
}

/// A CR with no LF after it ends a line for most compilers, but not for tree-sitter. Each becomes
/// an LF, so every byte keeps its place.
pub fn without_lone_crs(source: &str) -> String {
    let parts = source.split("\r\n").map(|it| it.replace('\r', "\n"));
    Vec::from_iter(parts).join("\r\n")
}

/// What to say of a `word` that is none of the `choices`: the nearest one, and all of them.
pub fn suggest<T: AsRef<str>>(word: &str, choices: impl IntoIterator<Item = T>) -> String {
    let choices = owned(choices);
    let word: String = word.to_lowercase().chars().take(100).collect();

    // Searched from the end, so that the first of two equally near choices wins.
    let Some(nearest) = choices
        .iter()
        .rev()
        .max_by_key(|choice| likeness(&word, choice))
    else {
        return "there are none to choose from".into();
    };
    if choices.len() == 1 {
        return format!("did you mean `{nearest}`?");
    }

    let all = list(choices.iter().map(|choice| format!("`{choice}`")));
    format!("did you mean `{nearest}`? The choices are {all}")
}

/// The choice that `word` may well be a slip for, if there is one.
pub fn nearest<'a>(
    word: &str,
    choices: impl IntoIterator<Item = &'a String>,
) -> Option<&'a String> {
    const NEAR: u32 = 1350;
    let word = letters(word);
    let score = |choice: &String| {
        let choice: String = letters(choice).chars().take(100).collect();
        let is_part =
            choice.len().min(word.len()) > 2 && (choice.contains(&word) || word.contains(&choice));
        likeness(&word, &choice).max(if is_part { NEAR } else { 0 })
    };
    choices
        .into_iter()
        .filter(|it| score(it) >= NEAR)
        .max_by_key(|it| score(it))
}

fn likeness(a: &str, b: &str) -> u32 {
    let both = strsim::normalized_damerau_levenshtein(a, b) + strsim::jaro_winkler(a, b);
    (both * 1000.0) as u32
}

/// The words as strings of their own.
pub fn owned<T: AsRef<str>>(words: impl IntoIterator<Item = T>) -> Vec<String> {
    words
        .into_iter()
        .map(|word| word.as_ref().to_owned())
        .collect()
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
    fn lines_that_are_left_out_are_marked() {
        assert_eq!(head(b"a\nb\nc\n", 1, 9), ["a", "⟦2 more lines cut⟧"]);
        assert_eq!(tail(b"a\nb\nc", 2, 9), ["⟦earlier lines cut⟧", "b", "c"]);
        assert_eq!(tail(b"abc\n", 1, 2), ["ab⟦cut⟧"]);
    }
}
