//! A TOML file that remembers where each value stood, so that any later error can point at its line.

use crate::support::decoding::{self, SavedAs};
use crate::support::error::{Error, Result};
use crate::support::text;
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::borrow::Cow;
use std::ops::{Deref, Range};
use std::path::{Path, PathBuf};
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

const MAX_BYTES: u64 = 8 << 20;

pub type Span = Range<usize>;

/// A value and its place in the file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(transparent)]
pub struct At<T>(Spanned<T>);

impl<T> At<T> {
    pub fn span(&self) -> Span {
        self.0.span()
    }
}

impl<T> Deref for At<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.get_ref()
    }
}

impl<T: JsonSchema> JsonSchema for At<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<T>()
    }
}

/// The values without their places.
pub fn plain<T: Clone>(values: &[At<T>]) -> Vec<T> {
    values.iter().map(|value| T::clone(value)).collect()
}

pub struct Source {
    pub path: PathBuf,
    /// Parsed tables borrow from it. A file is read once and used until the process ends, so it is never freed.
    text: &'static str,
}

impl Source {
    pub fn read(path: &Path) -> Result<Source> {
        let bytes = crate::support::files::read_bounded(path, MAX_BYTES)?;
        if SavedAs::of(&bytes) != SavedAs::Utf16
            && let Err(invalid) = std::str::from_utf8(&bytes)
        {
            let line = 1 + bytes[..invalid.valid_up_to()]
                .iter()
                .filter(|&&byte| byte == b'\n')
                .count();
            let problem =
                format!("line {line} is not valid UTF-8. Save the file with the UTF-8 encoding");
            return Err(Error::in_file(path, problem));
        }
        Ok(Source::new(path, &decoding::decode(&bytes)))
    }

    /// Line ends become `\n`, also inside multi-line strings, so that a file means the same when saved on Windows.
    pub fn new(path: &Path, text: &str) -> Source {
        Source {
            path: path.to_owned(),
            text: text.replace("\r\n", "\n").replace('\r', "\n").leak(),
        }
    }

    /// The folder that the file's relative paths start from.
    pub fn folder(&self) -> &Path {
        self.path
            .parent()
            .filter(|parent| !parent.as_os_str().is_empty())
            .unwrap_or(Path::new("."))
    }

    /// The top-level table, once its `format` is known to be 1.
    pub fn table(&self) -> Result<Table> {
        let table = DeTable::parse(self.text).map_err(|error| {
            let span = error.span().unwrap_or(0..0);
            let line = self
                .text
                .bytes()
                .take(span.start)
                .filter(|&byte| byte == b'\n')
                .count();
            let line = self.text.lines().nth(line).unwrap_or_default();
            let help = match () {
                () if line.contains(['“', '”', '‘']) => {
                    "use straight quotes (\"), not curly ones"
                }
                () if line.chars().any(|c| c != '\t' && text::is_invisible(c)) => {
                    "this line has an invisible character, such as a no-break space. Type it again"
                }
                () if error.message().contains("unquoted key") => {
                    "put a key in quotes if it has more than letters, digits, - and _"
                }
                () => "this is not valid TOML",
            };
            self.error(span, error.message(), help)
        })?;
        let table = Table(Spanned::new(0..0, table.into_inner()));
        let Some(format) = table.0.get_ref().get("format") else {
            return Err(self.error(
                0..0,
                "the key `format` is missing",
                "start the file with `format = 1`",
            ));
        };
        match format.get_ref().as_integer().map(|number| number.as_str()) {
            Some("1") => Ok(table),
            _ => Err(self.error(
                format.span(),
                "this fairmark reads only format 1",
                "write `format = 1`, with no quotes, or use a newer fairmark if the file was written for one",
            )),
        }
    }

    /// Reads a table strictly. `also` names keys that are valid there too but were taken out before.
    pub fn parse<T: DeserializeOwned>(&self, table: &Table, also: &[&str]) -> Result<T> {
        let value = Spanned::new(table.span(), DeValue::Table(table.0.get_ref().clone()));
        T::deserialize(ValueDeserializer::from(value)).map_err(|error| {
            let span = error.span().unwrap_or(table.span());
            let message = error.message();
            let mut quoted = message.split('`').skip(1).step_by(2);
            let word = quoted.next().unwrap_or_default();
            if message.starts_with("unknown field") {
                let is_own = table.0.get_ref().keys().any(|key| key.span() == span);
                let keys = quoted.chain(also.iter().copied().filter(|_| is_own));
                self.error(
                    span,
                    format!("unknown key `{word}`"),
                    text::suggest(word, keys),
                )
            } else if message.starts_with("unknown variant") {
                self.error(
                    span,
                    format!("unknown value `{word}`"),
                    text::suggest(word, quoted),
                )
            } else if message.starts_with("missing field") {
                self.error(
                    span,
                    format!("the key `{word}` is missing"),
                    format!("add `{word} = …` to this table"),
                )
            } else {
                let message = message
                    .replace("f64", "a number")
                    .replace("u64", "a whole number, not negative");
                self.error(
                    span,
                    "this value is not valid here",
                    message.replace("sequence", "list"),
                )
            }
        })
    }

    /// An error with the file, the line and a caret under `span`.
    pub fn error(&self, span: Span, problem: impl AsRef<str>, help: impl AsRef<str>) -> Error {
        let start = (0..=span.start.min(self.text.len()))
            .rfind(|&i| self.text.is_char_boundary(i))
            .unwrap_or(0);
        let marked = self.text[start..]
            .char_indices()
            .take_while(|&(i, c)| start + i < span.end && c != '\n');
        let end = marked
            .last()
            .map_or(start, |(i, c)| start + i + c.len_utf8());
        let path = self.path.display().to_string();
        let snippet = Snippet::source(self.text)
            .path(&path)
            .annotation(AnnotationKind::Primary.span(start..end));
        let (problem, help) = (text::clip(problem.as_ref(), 400), help.as_ref());
        let report = [Level::ERROR
            .primary_title(&problem)
            .element(snippet)
            .element(Level::HELP.message(help))];
        let drawn = Renderer::plain().render(&report);
        Error::Usage(drawn.strip_prefix("error: ").unwrap_or(&drawn).to_owned())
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
        Err(self.error(
            name.span(),
            format!("there is no {what} `{}`", **name),
            text::suggest(name, choices),
        ))
    }

    /// The path that a value names, which must exist.
    pub fn existing(&self, name: &At<String>) -> Result<PathBuf> {
        let path = self.folder().join(&**name);
        match path.metadata() {
            Ok(_) => Ok(path),
            Err(cause) => Err(self.unreadable(name.span(), &path, cause)),
        }
    }

    pub fn unreadable(&self, span: Span, path: &Path, cause: impl std::fmt::Display) -> Error {
        self.error(
            span,
            format!("cannot read {}: {cause}", path.display()),
            "paths start from this file's folder",
        )
    }
}

/// A table that is not yet read into a type.
#[derive(Clone)]
pub struct Table(Spanned<DeTable<'static>>);

impl Table {
    pub fn span(&self) -> Span {
        self.0.span()
    }

    /// Each string at any depth whose key, or whose table's key, `is_wanted`.
    pub fn strings(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let mut pending: Vec<(bool, &DeValue)> = self
            .0
            .get_ref()
            .iter()
            .map(|(key, value)| (is_wanted(key.get_ref()), value.get_ref()))
            .collect();
        let mut found = Vec::new();
        while let Some((wanted, value)) = pending.pop() {
            found.extend(value.as_str().filter(|_| wanted).map(String::from));
            pending.extend(
                value
                    .as_table()
                    .into_iter()
                    .flatten()
                    .map(|(key, inner)| (wanted || is_wanted(key.get_ref()), inner.get_ref())),
            );
        }
        found
    }

    /// Where the key is that may be a misspelling of `wanted`, or else where the table is.
    pub fn key_like(&self, wanted: &str) -> Span {
        let near = self
            .0
            .get_ref()
            .keys()
            .find(|key| strsim::damerau_levenshtein(&key.get_ref().to_lowercase(), wanted) < 2);
        near.map_or(self.span(), Spanned::span)
    }

    /// The tables of the array at `key`.
    pub fn array(&self, key: &str) -> Vec<Table> {
        let items = self
            .0
            .get_ref()
            .get(key)
            .and_then(|value| value.get_ref().as_array());
        let table = |item: &Spanned<DeValue<'static>>| {
            item.get_ref()
                .as_table()
                .map(|table| Table(Spanned::new(item.span(), table.clone())))
        };
        items
            .into_iter()
            .flat_map(|items| items.iter())
            .filter_map(table)
            .collect()
    }

    /// The entries with one of these keys, and the rest.
    pub fn split(&self, keys: &[&str]) -> (Table, Table) {
        let (these, rest) = self
            .0
            .get_ref()
            .clone()
            .into_iter()
            .partition(|(key, _)| keys.contains(&&**key.get_ref()));
        (
            Table(Spanned::new(self.span(), these)),
            Table(Spanned::new(self.span(), rest)),
        )
    }
}
