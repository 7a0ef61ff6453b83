//! Finds a word in a student's code by which it would escape a sanitizer or the count of work.

use super::sources::Sources;
use crate::language::syntax::{Grammar, line};
use crate::results::Location;
use crate::support::error::Result;
use crate::support::text;
use regex::Regex;

pub struct Tampering {
    pub word: String,
    pub place: Location,
}

/// The first `word` in a file of the student's that `is_code`. Comments, `#if 0` blocks and strings
/// do not count.
pub fn find_word(
    sources: &Sources,
    grammar: &dyn Grammar,
    is_code: fn(&str) -> bool,
    word: &Regex,
) -> Result<Option<Tampering>> {
    for name in sources.students.iter().filter(|name| is_code(name)) {
        let text = sources.files[name].text()?;
        if !word.is_match(&text) {
            continue;
        }
        let Some(parsed) = grammar.parse(text) else {
            continue;
        };

        let code = parsed.walk(parsed.root(), |node| {
            node.kind().ends_with("string_literal") || node.kind() == "string"
        });
        for token in code.filter(|node| node.child_count() == 0) {
            let before_comment = parsed.text_of(token).split("//").next().unwrap_or_default();
            if let Some(found) = word.find(before_comment) {
                let (file, line) = (text::escape(name), line(token));
                return Ok(Some(Tampering {
                    word: text::clip(found.as_str(), 60),
                    place: Location { file, line },
                }));
            }
        }
    }
    Ok(None)
}
