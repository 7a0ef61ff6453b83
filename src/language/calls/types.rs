//! Tells whether an argument of the type in one signature can be passed to another.
//!
//! It goes by a type's outline, such as "a list of whole numbers". Widths and ownership are not in
//! that. A type with a word that it does not know, such as an alias, takes anything.

use regex::Regex;
use std::sync::LazyLock;

static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\w+|\.\.\.|[\[*?]").expect("a valid pattern"));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Whole,
    Float,
    Text,
    Array,
    List,
    Set,
    Map,
}

/// What a language does by itself to a number that is passed.
#[derive(Clone, Copy)]
pub enum Conversion {
    Any,
    WholeToFloat,
    None,
}

/// The types of one language.
pub struct Types {
    /// The parts that each of some words adds to an outline. There are spaces between the words.
    pub words: &'static [(&'static [Part], &'static str)],
    pub conversion: Conversion,
}

impl Types {
    fn outline(&self, of_type: &str) -> Option<Vec<Part>> {
        let mut outline = Vec::new();
        for token in TOKEN.find_iter(of_type) {
            let mut rows = self.words.iter();
            let (parts, _) = rows.find(|row| row.1.split(' ').any(|it| it == token.as_str()))?;
            outline.extend_from_slice(parts);
        }
        outline.dedup();
        Some(outline)
    }

    pub fn can_pass(&self, argument: &str, parameter: &str) -> bool {
        let (Some(from), Some(to)) = (self.outline(argument), self.outline(parameter)) else {
            return true;
        };
        let is_number = |part: &Part| matches!(part, Part::Whole | Part::Float);
        let is_converted = match self.conversion {
            Conversion::Any => from.iter().chain(&to).all(is_number),
            Conversion::WholeToFloat => from == [Part::Whole] && to == [Part::Float],
            Conversion::None => false,
        };
        is_converted || from == to || is_raw_form_of(&from, &to) || is_raw_form_of(&to, &from)
    }

    /// Whether they are one type, whoever owns a value of it.
    pub fn are_same(&self, a: &str, b: &str) -> bool {
        self.telling_words(a) == self.telling_words(b)
    }

    fn telling_words<'a>(&self, of_type: &'a str) -> Vec<&'a str> {
        let mut words = Vec::from_iter(TOKEN.find_iter(of_type).map(|it| it.as_str()));
        words.retain(|it| self.outline(it).is_none_or(|parts| !parts.is_empty()));
        words
    }

    /// Whether every number in a value of this type is a float.
    pub fn has_only_floats(&self, of_type: &str) -> bool {
        let outline = self.outline(of_type).unwrap_or_default();
        outline.contains(&Part::Float) && !outline.contains(&Part::Whole)
    }

    pub fn has_whole_numbers(&self, of_type: &str) -> bool {
        self.outline(of_type)
            .is_some_and(|it| it.contains(&Part::Whole))
    }
}

/// As `List` is of `List<Integer>`.
fn is_raw_form_of(raw: &[Part], full: &[Part]) -> bool {
    matches!(raw.last(), Some(Part::List | Part::Set | Part::Map)) && full.starts_with(raw)
}
