//! Highlights a source, by the names that all the grammars give to their nodes.

use super::grammar::Grammar;
use super::parsed::{Parsed, children};
use crate::results::{Paint, PaintedLine};
use crate::support::text::{escape, without_lone_crs};
use std::ops::Range;
use tree_sitter::Node;

/// Without a grammar, or with a text that it cannot parse, all is plain.
pub fn painted_lines(grammar: Option<&dyn Grammar>, text: &str) -> Vec<PaintedLine> {
    let text = without_lone_crs(text);
    let parsed = grammar.and_then(|it| it.parse(text.clone()));

    let mut lines = vec![PaintedLine::new()];
    let mut done = 0;
    for (range, paint) in parsed.as_ref().map(spans).unwrap_or_default() {
        if let (Some(before), Some(own)) = (text.get(done..range.start), text.get(range.clone())) {
            append(&mut lines, Paint::Plain, before);
            append(&mut lines, paint, own);
            done = range.end;
        }
    }
    append(&mut lines, Paint::Plain, &text[done..]);
    lines.pop_if(|last| last.is_empty());
    lines
}

fn spans(parsed: &Parsed) -> Vec<(Range<usize>, Paint)> {
    let (mut spans, mut pending) = (Vec::new(), vec![parsed.root()]);
    while let Some(node) = pending.pop() {
        match paint_of(node) {
            Some(paint) => spans.push((node.byte_range(), paint)),
            None => pending.extend(children(node).into_iter().rev()),
        }
    }
    spans
}

fn paint_of(node: Node) -> Option<Paint> {
    const VALUES: &str = "string system_lib_string integer float true false none null nullptr";
    let (kind, is_leaf) = (node.kind(), node.child_count() == 0);

    if kind.ends_with("comment") {
        Some(Paint::Comment)
    } else if !node.is_named() {
        let is_word = kind
            .trim_start_matches('#')
            .starts_with(char::is_alphabetic);
        is_word.then_some(Paint::Keyword)
    } else if VALUES.split(' ').any(|it| it == kind)
        || (kind.ends_with("_literal") && !kind.starts_with("compound"))
    {
        Some(Paint::Literal)
    } else {
        let is_type = kind == "type_identifier" || (kind.ends_with("_type") && is_leaf);
        is_type.then_some(Paint::Type)
    }
}

fn append(lines: &mut Vec<PaintedLine>, paint: Paint, text: &str) {
    for (index, part) in text.split('\n').enumerate() {
        if index > 0 {
            lines.push(PaintedLine::new());
        }
        let pieces = Vec::from_iter(part.trim_end_matches('\r').split('\t').map(shown));
        if let (Some(line), false) = (lines.last_mut(), pieces == [""]) {
            line.push((paint, pieces.join("\t")));
        }
    }
}

/// Characters that cannot be seen are spelt out.
fn shown(code: &str) -> String {
    let each = code.chars().map(|c| match c {
        ' '..='~' => c.to_string(),
        _ => escape(c.to_string()),
    });
    each.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::BUILT_IN;

    #[test]
    fn each_language_is_painted_and_keeps_every_character_on_its_line() {
        for language in BUILT_IN {
            let text = language.example.solution.text;
            let lines = painted_lines(Some(language.grammar), &text.replace('\n', "\r\n"));

            let plain = lines
                .iter()
                .map(|line| String::from_iter(line.iter().map(|it| &*it.1)));
            assert!(plain.eq(text.lines()), "{}", language.name);
            assert!(lines.iter().flatten().any(|it| it.0 == Paint::Keyword));
        }
    }
}
