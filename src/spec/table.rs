//! A TOML table that is parsed, but not yet read into a type.

use super::at::Span;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

/// It borrows from the text of its file.
#[derive(Clone)]
pub struct Table<'a> {
    span: Span,
    entries: DeTable<'a>,
}

impl<'a> Table<'a> {
    pub(super) fn new(span: Span, entries: DeTable<'a>) -> Table<'a> {
        Table { span, entries }
    }

    pub fn span(&self) -> Span {
        self.span.clone()
    }

    pub(super) fn get(&self, key: &str) -> Option<&Spanned<DeValue<'a>>> {
        self.entries.get(key)
    }

    pub(super) fn deserializer(&self) -> ValueDeserializer<'a> {
        Spanned::new(self.span(), DeValue::Table(self.entries.clone())).into()
    }

    /// Whether the key at `span` is one of this table's own, and not of a table inside it.
    pub(super) fn has_key_at(&self, span: &Span) -> bool {
        self.entries.keys().any(|key| key.span() == *span)
    }

    /// Where the key is that may be a misspelling of `wanted`, or else where the table is.
    pub fn key_like(&self, wanted: &str) -> Span {
        for key in self.entries.keys() {
            if strsim::damerau_levenshtein(&key.get_ref().to_lowercase(), wanted) < 2 {
                return key.span();
            }
        }
        self.span()
    }

    /// Takes out the tables of the array at `key`.
    pub(super) fn into_array(mut self, key: &str) -> Vec<Table<'a>> {
        let Some(DeValue::Array(items)) = self.entries.remove(key).map(Spanned::into_inner) else {
            return Vec::new();
        };
        let mut tables = Vec::new();
        for item in items {
            let span = item.span();
            if let DeValue::Table(entries) = item.into_inner() {
                tables.push(Table { span, entries });
            }
        }
        tables
    }

    /// The entries with one of these keys, and the rest.
    pub(super) fn split(self, keys: &[&str]) -> (Table<'a>, Table<'a>) {
        let entries = self.entries.into_iter();
        let (these, rest) = entries.partition(|(key, _)| keys.contains(&key.get_ref().as_ref()));
        (
            Table::new(self.span.clone(), these),
            Table::new(self.span, rest),
        )
    }
}
