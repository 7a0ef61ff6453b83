//! The parts of a test file that can be taken out of it whole.

use super::protocol::Place;
use std::collections::HashSet;
use std::ops::Range;
use tree_sitter::Node;

/// Finds a file's definitions, outer ones first. `None` if it is no source of the language, or
/// cannot be parsed.
pub type Outline = fn(name: &str, text: &str) -> Option<Vec<Definition>>;

/// A test, a helper, a constant, or a class or module of such.
pub struct Definition {
    /// Its own, after those of the classes or modules around it.
    pub names: Vec<String>,
    /// With its decorators or attributes.
    pub bytes: Range<usize>,
    /// Where the comments before it begin.
    pub comments_from: usize,
    /// Something may use it without naming it, as a framework does a set-up method.
    pub is_used_unnamed: bool,
    /// It makes what a test of its class starts from, as a set-up method or a field's value does.
    pub is_set_up: bool,
    /// What must stand in its place.
    pub stub: &'static str,
}

impl Definition {
    pub fn name(&self) -> &str {
        self.names.last().map_or("", String::as_str)
    }
}

/// The indices of those of a text's `definitions` that `place` names, or that hold its line.
pub fn definitions_at(definitions: &[Definition], text: &str, place: &Place) -> Vec<usize> {
    let indices = 0..definitions.len();
    let Some(line) = place.line else {
        return indices
            .filter(|it| definitions[*it].names == place.names)
            .collect();
    };

    let earlier = text
        .split_inclusive('\n')
        .take(line.saturating_sub(1) as usize);
    let start: usize = earlier.map(str::len).sum();
    let end = start + text[start..].find('\n').unwrap_or(text.len() - start);
    let on_line = indices.filter(|it| {
        let bytes = &definitions[*it].bytes;
        bytes.start <= end && start < bytes.end
    });
    on_line.collect()
}

/// Where the comments begin that stand between a node and the code before it.
pub fn comments_before(node: Node) -> usize {
    let mut first = node;
    // In Python, the comments before the first member of a block lie outside that block.
    while let Some(earlier) = first
        .prev_sibling()
        .or_else(|| first.parent()?.prev_sibling())
        .filter(|it| it.kind().contains("comment"))
    {
        first = earlier;
    }
    first.start_byte()
}

/// Where a node ends, with any comment on the rest of its line.
pub fn end_with_comment(node: Node) -> usize {
    match node.next_sibling() {
        Some(next)
            if next.kind().contains("comment")
                && next.start_position().row == node.end_position().row =>
        {
            next.end_byte()
        }
        _ => node.end_byte(),
    }
}

/// Every run of letters, digits and underscores, in strings and comments too.
pub fn words_in(text: &str) -> HashSet<&str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter(|word| !word.is_empty()).collect()
}
