//! The rule on keywords, operators and names that a file may not use.

use super::breach::Breach;
use super::own_names::OwnNames;
use crate::language::syntax::{Alias, Grammar, Parsed, line};
use crate::results::{SourceMistake, Verdict};
use crate::support::text;
use regex::Regex;
use std::sync::LazyLock;
use tree_sitter::Node;

/// Words for a kind of code, such as "for loop".
static DESCRIPTION: LazyLock<Regex> = LazyLock::new(|| {
    let nouns = "loop|statement|comprehension|expression|function|method|keyword|variable";
    let pattern = format!(r"(?i)^(?:[\w -]+[ -](?:{nouns})s?|f-strings?|recursion)$");
    Regex::new(&pattern).expect("a valid pattern")
});

/// A file may use a name of its own that is also a forbidden one so many times. This bounds the
/// work on a hostile file.
const MAX_EXCUSED: usize = 1000;

/// A word or a sign of the code, and the token that it is in.
struct Piece<'a> {
    text: &'a str,
    token: Node<'a>,
}

/// One file, as the rule searches it.
struct Code<'a> {
    parsed: &'a Parsed,
    tokens: Vec<Node<'a>>,
    pieces: Vec<Piece<'a>>,
    own: &'a OwnNames<'a>,
}

/// `aliases` are those that hold in this file.
pub fn check(
    parsed: &Parsed,
    forbidden: &[String],
    own: &OwnNames,
    aliases: &[Alias],
) -> Option<Breach> {
    let code = Code::of(parsed, own);

    let mut uses = Vec::new();
    for word in forbidden {
        for path in code.synonyms(word) {
            uses.extend(code.first_use(&path, false).map(|it| (line(it), word)));
            for spelling in aliases.iter().filter_map(|alias| respelt(&path, alias)) {
                uses.extend(code.first_use(&spelling, true).map(|it| (line(it), word)));
            }
        }
    }

    let (line, word) = uses.into_iter().min()?;
    let verdict = Verdict::of(SourceMistake::Word {
        word: text::escape(word),
    });
    Some(Breach { line, verdict })
}

/// Why an entry of `forbid` would not catch what its author meant, if it would not.
pub fn doubt_about(word: &str, grammar: &dyn Grammar) -> Option<String> {
    let name = word.trim_end_matches("()");
    if name != word && name.ends_with(is_in_word) && name != "operator" {
        return Some(format!(
            "matches only a call with no arguments. Write \"{}\" for every use",
            text::escape(name)
        ));
    }
    if word.contains(['"', '\'']) || (word.contains("#include") && word.trim() != "#include") {
        return Some("can match nothing, since strings and headers' names do not count".into());
    }
    if DESCRIPTION.is_match(word) {
        return Some(
            "is taken as code, and not as a description. Write a keyword or a name".into(),
        );
    }
    let is_path = word.contains("::") && word.chars().all(|c| is_in_word(c) || c == ':');
    if is_path && grammar.tree_sitter().id_for_node_kind("::", false) == 0 {
        return Some("can match nothing, since this language has no `::`".into());
    }
    if word.contains(is_in_word) {
        let is_glob = word.ends_with(".*") || word.contains("_*") || word.contains(['|', '\\']);
        return is_glob.then(|| "is taken as it stands, and not as a pattern".into());
    }

    let is_operator = grammar.tree_sitter().id_for_node_kind(word, false) != 0;
    (word.is_empty() || !is_operator).then(|| "can match nothing: it is no single operator".into())
}

/// How the path `word` is written where an alias holds, such as `s::sort` for `std::sort`.
fn respelt(word: &str, alias: &Alias) -> Option<String> {
    let separator = if word.contains("::") { "::" } else { "." };
    let path: Vec<&str> = word.split(separator).collect();
    if path.len() < 2 {
        return None;
    }

    let mut lengths = (1..=path.len().min(alias.path.len())).rev();
    let covered = lengths.find(|&len| alias.path[alias.path.len() - len..] == path[..len])?;

    let mut parts = Vec::from_iter(alias.name.as_deref());
    parts.extend(&path[covered..]);
    (!parts.is_empty()).then(|| parts.join(separator))
}

impl<'a> Code<'a> {
    fn of(parsed: &'a Parsed, own: &'a OwnNames) -> Code<'a> {
        let nodes = parsed.walk(parsed.root(), is_deleted_or_default);
        let tokens: Vec<Node> = nodes.filter(|node| is_code_token(*node)).collect();
        let pieces = tokens.iter().flat_map(|token| pieces_of(parsed, *token));
        Code {
            parsed,
            pieces: pieces.collect(),
            tokens,
            own,
        }
    }

    /// The word, and the other paths by which the library offers the same.
    fn synonyms(&self, word: &str) -> Vec<String> {
        let mut paths = vec![word.to_owned()];
        if let Some(name) = word.strip_prefix("std::")
            && name.chars().all(is_in_word)
        {
            paths.push(format!("std::ranges::{name}"));
        }
        if let Some((class, method)) = word.rsplit_once('.')
            && !method.is_empty()
            && self.tokens.iter().any(|it| is_of_method_reference(*it))
        {
            paths.push(format!("{class}::{method}"));
        }
        paths
    }

    /// With `starts_a_path`, the spelling does not count after a qualifier.
    fn first_use(&self, spelling: &str, starts_a_path: bool) -> Option<Node<'a>> {
        // An operator is one token, and no run of others that spell it.
        if !spelling.contains(is_in_word) {
            let mut tokens = self.tokens.iter().copied();
            return tokens.find(|token| self.parsed.text_of(*token) == spelling);
        }

        let wanted = split(spelling);
        let mut excused = 0;
        for (start, run) in self.pieces.windows(wanted.len()).enumerate() {
            if !run.iter().map(|piece| &piece.text).eq(&wanted) {
                continue;
            }
            if starts_a_path && self.is_qualified(start) {
                continue;
            }

            excused += 1;
            if excused > MAX_EXCUSED || !self.is_students(run) {
                return Some(run[0].token);
            }
        }
        None
    }

    fn is_qualified(&self, piece: usize) -> bool {
        let before = self.pieces[..piece].last();
        before.is_some_and(|it| matches!(it.token.kind(), "." | "->" | "::"))
    }

    /// Whether a run with one name in it is a use of something that the student has defined.
    fn is_students(&self, run: &[Piece]) -> bool {
        let mut names = run.iter().filter(|piece| piece.text.contains(is_in_word));
        match (names.next(), names.next()) {
            (Some(name), None) => self.own.is_own(self.parsed, name.token, name.text),
            _ => false,
        }
    }
}

/// The `::` of Java's `Math::max`.
fn is_of_method_reference(token: Node) -> bool {
    token.kind() == "::" && token.parent().map(|it| it.kind()) == Some("method_reference")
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
