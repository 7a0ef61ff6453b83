//! A TOML file that keeps its text, so that any later error can point at a line of it.

use super::at::{At, Span};
use super::table::Table;
use crate::store::Digest;
use crate::support::decoding::{self, SavedAs};
use crate::support::error::{Error, Result};
use crate::support::files::read_bounded;
use crate::support::text::{clip, is_invisible, suggest};
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use serde::de::DeserializeOwned;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use toml::de::DeTable;

const MAX_BYTES: u64 = 8 << 20;
const MAX_NAME: usize = 100;

pub struct Source {
    pub path: PathBuf,
    text: String,
}

impl Source {
    pub fn read(path: &Path) -> Result<Source> {
        let bytes = read_bounded(path, MAX_BYTES)?;

        // A guess at another encoding could change an expected answer, and so fail a whole class.
        if SavedAs::of(&bytes) != SavedAs::Utf16
            && let Err(invalid) = std::str::from_utf8(&bytes)
        {
            let line = 1 + line_ends_before(&bytes, invalid.valid_up_to());
            let problem =
                format!("line {line} is not valid UTF-8. Save the file with the UTF-8 encoding");
            return Err(Error::in_file(path, problem));
        }
        Ok(Source::new(path, &decoding::decode(&bytes)))
    }

    /// Line ends become `\n`, also inside multi-line strings, so that a file means the same when it
    /// is saved on Windows.
    pub fn new(path: &Path, text: &str) -> Source {
        Source {
            path: path.to_owned(),
            text: text.replace("\r\n", "\n").replace('\r', "\n"),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn digest(&self) -> Digest {
        Digest::of_bytes(self.text.as_bytes())
    }

    /// Whether the text has this word anywhere, even in a comment.
    pub fn has_word(&self, word: &str) -> bool {
        let is_between_words = |c: char| c.is_whitespace() || "\"'`,;=".contains(c);
        self.text.split(is_between_words).any(|it| it == word)
    }

    /// The folder that the file's relative paths start from.
    pub fn folder(&self) -> &Path {
        match self.path.parent() {
            Some(parent) if parent != Path::new("") => parent,
            _ => Path::new("."),
        }
    }

    /// The top-level table, once its `format` is known to be 1.
    pub fn table(&self) -> Result<Table<'_>> {
        let parsed = DeTable::parse(&self.text).map_err(|error| self.syntax_error(&error))?;
        let table = Table::new(0..0, parsed.into_inner());

        let Some(format) = table.get("format") else {
            let help = "start the file with `format = 1`";
            return Err(self.error(0..0, "the key `format` is missing", help));
        };
        if format.get_ref().as_integer().map(|it| it.as_str()) != Some("1") {
            let help = "write `format = 1`, with no quotes, \
                        or use a newer fairmark if the file was written for one";
            return Err(self.error(format.span(), "this fairmark reads only format 1", help));
        }
        Ok(table)
    }

    fn syntax_error(&self, error: &toml::de::Error) -> Error {
        let span = error.span().unwrap_or(0..0);
        let index = line_ends_before(self.text.as_bytes(), span.start);
        let line = self.text.lines().nth(index).unwrap_or_default();

        let help = if line.contains(['“', '”', '‘']) {
            "use straight quotes (\"), not curly ones"
        } else if line.chars().any(|c| c != '\t' && is_invisible(c)) {
            "this line has an invisible character, such as a no-break space. Type it again"
        } else if error.message().contains("unquoted key") {
            "put a key in quotes if it has more than letters, digits, - and _"
        } else {
            "this is not valid TOML"
        };
        self.error(span, error.message(), help)
    }

    /// Reads a table strictly. `also` names keys that are valid there too, but were taken out.
    pub fn parse<T: DeserializeOwned>(&self, table: &Table, also: &[&str]) -> Result<T> {
        T::deserialize(table.deserializer()).map_err(|error| {
            let span = error.span().unwrap_or(table.span());
            let also = if table.has_key_at(&span) { also } else { &[] };
            let (problem, help) = reword(error.message(), also);
            self.error(span, problem, help)
        })
    }

    /// An error with the file, the line and a caret under `span`.
    pub fn error(&self, span: Span, problem: impl AsRef<str>, help: impl AsRef<str>) -> Error {
        let path = self.path.display().to_string();
        let caret = AnnotationKind::Primary.span(self.on_one_line(span));
        let snippet = Snippet::source(&self.text).path(&path).annotation(caret);

        let problem = clip(problem.as_ref(), 400);
        let report = [Level::ERROR
            .primary_title(&problem)
            .element(snippet)
            .element(Level::HELP.message(help.as_ref()))];
        let drawn = Renderer::plain().render(&report);

        // Whoever prints the error puts that word before it.
        Error::Usage(drawn.strip_prefix("error: ").unwrap_or(&drawn).to_owned())
    }

    /// The whole characters of `span` that are on its first line.
    fn on_one_line(&self, span: Span) -> Span {
        let mut start = span.start.min(self.text.len());
        while !self.text.is_char_boundary(start) {
            start -= 1;
        }
        let mut end = start;
        for c in self.text[start..].chars() {
            if end >= span.end || c == '\n' {
                break;
            }
            end += c.len_utf8();
        }
        start..end
    }

    /// Refuses a name that is none of the `choices`.
    pub fn one_of<T: AsRef<str>>(
        &self,
        what: &str,
        name: &At<String>,
        choices: impl Iterator<Item = T>,
    ) -> Result<()> {
        let choices: Vec<T> = choices.collect();
        if choices.iter().any(|choice| choice.as_ref() == **name) {
            return Ok(());
        }
        Err(self.unknown(what, name, choices))
    }

    /// The error for a name that is none of the `choices`.
    pub fn unknown<T: AsRef<str>>(&self, what: &str, name: &At<String>, choices: Vec<T>) -> Error {
        let problem = format!("there is no {what} `{}`", **name);
        self.error(name.span(), problem, suggest(name, choices))
    }

    /// Refuses a name that could not stand on a line of a report.
    pub(super) fn check_name(&self, name: &At<String>) -> Result<()> {
        if name.trim().is_empty() || name.chars().count() > MAX_NAME || name.contains(is_invisible)
        {
            let help = "use 1 to 100 visible characters";
            return Err(self.error(name.span(), "this is not a usable name", help));
        }
        Ok(())
    }

    /// The path that a value names, which must exist.
    pub fn existing(&self, name: &At<String>) -> Result<PathBuf> {
        let path = self.folder().join(&**name);
        match path.metadata() {
            Ok(_) => Ok(path),
            Err(cause) => Err(self.unreadable(name.span(), &path, cause)),
        }
    }

    /// Where a part of a string's value is written in the file.
    pub fn span_within(&self, string: &At<String>, part: Span) -> Span {
        let whole = string.span();
        let written = self.text.get(whole.clone()).unwrap_or_default();
        let quotes = if written.starts_with("\"\"\"") || written.starts_with("'''") {
            3
        } else {
            1
        };

        // For each byte of the value, and for its end, the place at which it is written.
        let mut places = Vec::new();
        let mut at = quotes + usize::from(written.get(quotes..quotes + 1) == Some("\n"));
        for letter in string.chars() {
            places.extend(std::iter::repeat_n(at, letter.len_utf8()));
            at += match written.get(at..at + 2) {
                _ if !written.starts_with('"') => letter.len_utf8(),
                Some("\\u") => 6,
                Some("\\U") => 10,
                Some(escape) if escape.starts_with('\\') => 2,
                _ => letter.len_utf8(),
            };
        }
        places.push(at);

        match (places.get(part.start), places.get(part.end)) {
            (Some(&start), Some(&end))
                if at + quotes == written.len() && written.get(start..end).is_some() =>
            {
                whole.start + start..whole.start + end
            }
            _ => whole,
        }
    }

    pub fn unreadable(&self, span: Span, path: &Path, cause: impl Display) -> Error {
        let problem = format!("cannot read {}: {cause}", path.display());
        self.error(span, problem, "paths start from this file's folder")
    }
}

fn line_ends_before(bytes: &[u8], offset: usize) -> usize {
    let before = bytes.iter().take(offset);
    before.filter(|&&byte| byte == b'\n').count()
}

/// Turns one of serde's messages into a problem and a help in an instructor's terms.
fn reword(message: &str, more_keys: &[&str]) -> (String, String) {
    // serde quotes the word at fault first, and then those that it expected.
    let mut quoted = message.split('`').skip(1).step_by(2);
    let word = quoted.next().unwrap_or_default();

    if message.starts_with("unknown field") {
        let keys = quoted.chain(more_keys.iter().copied());
        (format!("unknown key `{word}`"), suggest(word, keys))
    } else if message.starts_with("unknown variant") {
        (format!("unknown value `{word}`"), suggest(word, quoted))
    } else if message.starts_with("missing field") {
        let help = format!("add `{word} = …` to this table");
        (format!("the key `{word}` is missing"), help)
    } else {
        let help = message
            .replace("f64", "a number")
            .replace("u64", "a whole number, not negative")
            .replace("sequence", "list");
        ("this value is not valid here".into(), help)
    }
}
