//! Finds a word in a student's code by which it would escape a sanitizer or the count of work.

use super::sources::Sources;
use crate::language::syntax::{Grammar, Sort, around, bindings, line};
use crate::results::Location;
use crate::support::error::Result;
use crate::support::text;
use regex::Regex;
use std::collections::HashSet;
use tree_sitter::Node;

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
    let files = sources.students.iter().filter(|name| is_code(name));
    find_word_in(files, sources, grammar, word, &[])
}

/// The same in these files. Outside an attribute, a variable may have one of the `free_names`.
pub fn find_word_in<'a>(
    files: impl IntoIterator<Item = &'a String>,
    sources: &Sources,
    grammar: &dyn Grammar,
    word: &Regex,
    free_names: &[&str],
) -> Result<Option<Tampering>> {
    for name in files {
        let text = sources.files[name].text()?;
        if !word.is_match(&text) {
            continue;
        }
        let Some(parsed) = grammar.parse(text) else {
            continue;
        };

        let mut variables = bindings(grammar, &parsed);
        variables.retain(|it| matches!(it.sort, Sort::Variable | Sort::Parameter));
        let variables: HashSet<&str> = variables.iter().map(|it| it.name).collect();

        let code = parsed.walk(parsed.root(), |node| {
            node.kind().ends_with("string_literal") || node.kind() == "string"
        });
        for token in code.filter(|node| node.child_count() == 0) {
            let before_comment = parsed.text_of(token).split("//").next().unwrap_or_default();
            let is_variable = free_names.contains(&before_comment)
                && (token.kind() == "field_identifier" || variables.contains(before_comment))
                && !around(token).any(is_attribute_or_macro);
            if !is_variable && let Some(found) = word.find(before_comment) {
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

fn is_attribute_or_macro(node: Node) -> bool {
    matches!(
        node.kind(),
        "attribute" | "attribute_specifier" | "preproc_def" | "preproc_function_def"
    )
}
