//! The rule on keywords, operators and names that a file may not use.

use super::breach::Breach;
use crate::language::syntax::{Parsed, line};
use crate::results::{SourceMistake, Verdict};
use crate::support::text;
use tree_sitter::Node;

/// A word or a sign of the code, and the token that it is in.
struct Piece<'a> {
    text: &'a str,
    token: Node<'a>,
}

pub fn check(parsed: &Parsed, forbidden: &[String]) -> Option<Breach> {
    let tokens: Vec<Node> = parsed
        .walk(parsed.root(), is_deleted_or_default)
        .filter(|node| is_code_token(*node))
        .collect();
    let pieces: Vec<Piece> = tokens
        .iter()
        .flat_map(|token| pieces_of(parsed, *token))
        .collect();

    let mut uses = Vec::new();
    for word in forbidden {
        let first_use = if word.contains(is_in_word) {
            first_run(&pieces, &split(word))
        } else {
            // An operator is one token, and no run of others that spell it.
            tokens
                .iter()
                .copied()
                .find(|token| parsed.text_of(*token) == word)
        };
        uses.extend(first_use.map(|token| (line(token), word)));
    }

    let (line, word) = uses.into_iter().min()?;
    let verdict = Verdict::of(SourceMistake::Word {
        word: text::escape(word),
    });
    Some(Breach { line, verdict })
}

/// `= delete` is no use of `delete`.
fn is_deleted_or_default(node: Node) -> bool {
    matches!(
        node.kind(),
        "delete_method_clause" | "default_method_clause"
    )
}

fn is_code_token(node: Node) -> bool {
    let is_in_literal = node.is_named()
        && ["string", "char", "escape"]
            .iter()
            .any(|word| node.kind().contains(word));
    node.child_count() == 0 && !is_in_literal
}

/// The body of a C macro is one token, so it is split here, less its strings and its comment.
fn pieces_of<'a>(parsed: &'a Parsed, token: Node<'a>) -> impl Iterator<Item = Piece<'a>> {
    let before_comment = parsed.text_of(token).split("//").next().unwrap_or_default();
    let outside_strings = before_comment.split('"').step_by(2);
    outside_strings
        .flat_map(split)
        .map(move |text| Piece { text, token })
}

/// The token at which the code first has these pieces in a row.
fn first_run<'a>(pieces: &[Piece<'a>], wanted: &[&str]) -> Option<Node<'a>> {
    let mut runs = pieces.windows(wanted.len());
    let run = runs.find(|run| run.iter().map(|piece| &piece.text).eq(wanted))?;
    Some(run[0].token)
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Each word, and each other character but space.
fn split(text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let word_end = rest.find(|c| !is_in_word(c)).unwrap_or(rest.len());
        let (piece, after) = rest.split_at(word_end.max(first.len_utf8()));
        pieces.push(piece);
        rest = after.trim_start();
    }
    pieces
}
