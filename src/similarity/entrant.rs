//! A hand-in that is compared.

use crate::language::syntax::{Grammar, MAX_BYTES};
use crate::language::{BuiltIn, Track};
use crate::store::Files;
use crate::support::decoding::decode;
use std::sync::Arc;

pub struct Entrant {
    /// One of an earlier term has that term's name and a slash before its own.
    pub id: String,
    pub names: String,
    pub is_earlier: bool,
    pub track: Arc<Track>,
    pub files: Files,
}

impl Entrant {
    pub fn has_code(&self) -> bool {
        sources(&self.track, &self.files)
            .iter()
            .any(|it| it.text.len() <= MAX_BYTES)
    }
}

pub struct Source<'a> {
    pub name: &'a str,
    pub grammar: &'static dyn Grammar,
    pub text: String,
}

/// Those of `files` that are code in a language that can be parsed.
pub fn sources<'a>(track: &Track, files: &'a Files) -> Vec<Source<'a>> {
    const HEADERS: [&str; 6] = ["h", "hh", "hpp", "hxx", "inc", "tpp"];
    let mut all = Vec::new();
    for (name, blob) in files {
        let is_header = name
            .rsplit_once('.')
            .is_some_and(|it| HEADERS.contains(&it.1));
        let grammar = match BuiltIn::of_file(name) {
            Some(language) => Some(language.grammar),
            None if is_header => track.language.grammar(),
            None => None,
        };
        if let (Some(grammar), Ok(bytes)) = (grammar, blob.bytes()) {
            all.push(Source {
                name,
                grammar,
                text: decode(&bytes),
            });
        }
    }
    all
}
