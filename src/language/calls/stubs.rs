//! Puts a stub in the place of a function that does not compile, so that the others can be tried.

use crate::language::syntax::{Grammar, Parsed, line};
use std::ops::{Range, RangeInclusive};
use tree_sitter::Node;

const FUNCTIONS: [&str; 4] = [
    "function_definition",
    "function_item",
    "method_declaration",
    "constructor_declaration",
];

/// What a failed build says of the function that is at fault.
#[derive(Clone, Copy)]
pub enum Suspect<'a> {
    /// The column tells apart functions that share a line.
    At { line: u32, column: Option<usize> },
    /// It has this name, and no syntax error.
    Named(&'a str),
    /// It uses this name, which nothing defines.
    Using(&'a str),
}

pub struct Stub {
    /// The whole source.
    pub text: String,
    pub function: String,
    pub replaced: String,
    /// Those that the function had.
    pub lines: RangeInclusive<u32>,
}

/// For a language whose bodies are in braces. `body` gives the stub's, on one line, from an exit
/// code. A function that has a stub already is at fault in its header, and is taken out.
pub fn in_braces(
    grammar: &dyn Grammar,
    text: &str,
    suspect: Suspect,
    body: fn(i32) -> String,
    exit_code: i32,
) -> Option<Stub> {
    let parsed = grammar.parse(text.to_owned())?;
    let functions = parsed.nodes().filter(|it| FUNCTIONS.contains(&it.kind()));
    let mut suspects = functions.filter(|function| is_suspect(&parsed, *function, suspect));
    let mut function = suspects.next()?;
    if let Suspect::At {
        line: at,
        column: Some(column),
    } = suspect
    {
        for later in suspects {
            let is_apart = later.start_byte() >= function.end_byte() && line(later) == at;
            if is_apart && later.start_position().column < column {
                function = later;
            }
        }
    }
    let old = function.child_by_field_name("body")?;

    let is_stub = (0..exit_code).any(|earlier| parsed.text_of(old).starts_with(&body(earlier)));
    let text = if is_stub {
        replace_on_same_lines(text, with_template(function).byte_range(), "")
    } else {
        replace_on_same_lines(text, old.byte_range(), &body(exit_code))
    };
    Some(Stub {
        text,
        function: name_of(&parsed, function)?.to_owned(),
        replaced: parsed.text_of(old).to_owned(),
        lines: line(function)..=last_line(function),
    })
}

fn is_suspect(parsed: &Parsed, function: Node, suspect: Suspect) -> bool {
    match suspect {
        Suspect::At { line: at, .. } => {
            // Without its semicolon, a struct is read as what the next function returns.
            let returned = function
                .child_by_field_name("type")
                .and_then(|it| it.child_by_field_name("body"));
            returned.is_none() && (line(function)..=last_line(function)).contains(&at)
        }
        Suspect::Named(name) => !function.has_error() && name_of(parsed, function) == Some(name),
        Suspect::Using(name) => function
            .child_by_field_name("body")
            .is_some_and(|body| parsed.tokens(body, |_| false).contains(&name)),
    }
}

fn last_line(node: Node) -> u32 {
    node.end_position().row as u32 + 1
}

fn with_template(function: Node) -> Node {
    let parent = function.parent();
    parent
        .filter(|it| it.kind() == "template_declaration")
        .unwrap_or(function)
}

/// In C it is the last word before the parameters.
fn name_of<'a>(parsed: &'a Parsed, function: Node<'a>) -> Option<&'a str> {
    if let Some(name) = parsed.field(function, "name") {
        return Some(name);
    }
    let words = parsed.tokens(function.child_by_field_name("declarator")?, |_| false);
    words.into_iter().take_while(|word| *word != "(").last()
}

fn replace_on_same_lines(text: &str, range: Range<usize>, with: &str) -> String {
    let line_ends = "\n".repeat(text[range.clone()].matches('\n').count());
    [&text[..range.start], with, &line_ends, &text[range.end..]].concat()
}
