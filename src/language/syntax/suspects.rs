//! What the text of a source suggests may be wrong with it. Most of it counts only once a rerun
//! agrees.

use super::parsed::{Parsed, children, line};
use crate::results::Bug;
use tree_sitter::Node;

#[derive(Default)]
pub struct Suspects {
    /// Mistakes wherever they stand.
    pub slips: Vec<Slip>,
    pub unset: Vec<UnsetUse>,
    /// Strings that are filled by hand, and never ended.
    pub unterminated: Vec<Slip>,
    /// The lines of the loops that read until a line end, and look for no other end.
    pub line_loops: Vec<u32>,
    pub main: Option<MainFunction>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Slip {
    pub bug: Bug,
    pub line: u32,
}

/// The first read of a variable that may have no value yet.
#[derive(Clone, Debug, PartialEq)]
pub struct UnsetUse {
    pub name: String,
    pub line: u32,
    pub declared: u32,
    /// Nothing can have set it, on any way there.
    pub is_certain: bool,
    /// With `==` or `!=`, as a character may be before the first is read.
    pub is_only_tested: bool,
    /// It is a product or a bound, for which zero is seldom the right start.
    pub needs_more_than_zero: bool,
}

pub struct MainFunction {
    pub line: u32,
    pub is_void: bool,
    /// The line of its closing brace, if it can get there.
    pub open_end: Option<u32>,
    /// What it returns, and on which line.
    pub returns: Vec<(String, u32)>,
    /// The program may also end by `exit`.
    pub may_exit: bool,
}

impl MainFunction {
    /// Why the program has ended with this code, where it should have ended with 0.
    pub fn cause_of_exit(&self, code: i32) -> Option<Slip> {
        if self.is_void {
            let (bug, line) = (Bug::VoidMain, self.line);
            return Some(Slip { bug, line });
        }

        let mut candidates = self.returns.clone();
        candidates.retain(|(value, _)| known_code(value).is_none_or(|known| known == code));
        match (&candidates[..], self.open_end) {
            _ if self.may_exit => None,
            ([], Some(line)) => Some(Slip {
                bug: Bug::MainWithoutReturn,
                line,
            }),
            ([(value, line)], _) => Some(Slip {
                bug: Bug::MainReturns {
                    value: value.clone(),
                },
                line: *line,
            }),
            _ => None,
        }
    }
}

fn known_code(value: &str) -> Option<i32> {
    match value {
        "EXIT_SUCCESS" => Some(0),
        "EXIT_FAILURE" => Some(1),
        _ => value.parse::<i32>().ok().map(|it| it.rem_euclid(256)),
    }
}

/// `if (…);` or a loop like it, with what was meant as its body after it. It is the same in each
/// language that has braces.
pub fn empty_body(parsed: &Parsed, statement: Node) -> Option<Slip> {
    let (keyword, field) = match statement.kind() {
        "if_statement" => ("if", "consequence"),
        "while_statement" => ("while", "body"),
        "for_statement" | "enhanced_for_statement" | "for_range_loop" => ("for", "body"),
        _ => return None,
    };
    let body = statement.child_by_field_name(field)?;
    let has_else = statement.child_by_field_name("alternative").is_some();
    let before = body.prev_sibling()?;
    if parsed.text_of(body) != ";" || has_else || line(body) != before.end_position().row as u32 + 1
    {
        return None;
    }

    let mut later = children(statement.parent()?).into_iter();
    let next = later.find(|it| it.start_byte() >= statement.end_byte() && !it.is_extra())?;
    let is_block = matches!(next.kind(), "compound_statement" | "block");
    let is_indented = next.is_named()
        && line(next) > line(body)
        && indent_of(parsed, next).len() > indent_of(parsed, statement).len()
        && indent_of(parsed, next).starts_with(indent_of(parsed, statement));

    // A loop that does its work in its head may well be meant to have no body.
    let head = &parsed.text[statement.start_byte()..body.start_byte()];
    let reads = ["getc", "scanf", ".get(", "read"]
        .iter()
        .any(|it| head.contains(it));
    let bug = Bug::EmptyBody {
        keyword: keyword.into(),
    };
    (is_block || (is_indented && !reads)).then_some(Slip {
        bug,
        line: line(body),
    })
}

fn indent_of<'a>(parsed: &'a Parsed, node: Node) -> &'a str {
    let start = node.start_byte() - node.start_position().column;
    let own_line = &parsed.text[start..node.start_byte()];
    &own_line[..own_line.len() - own_line.trim_start().len()]
}

/// Of `==` or `!=` with a string in quotes on one side: the other side.
pub fn compares_a_literal<'a>(parsed: &Parsed, node: Node<'a>) -> Option<Node<'a>> {
    let is_test = matches!(parsed.field(node, "operator"), Some("==" | "!="));
    if node.kind() != "binary_expression" || !is_test {
        return None;
    }
    let (left, right) = (
        node.child_by_field_name("left")?,
        node.child_by_field_name("right")?,
    );
    match (left.kind(), right.kind()) {
        (_, "string_literal") => Some(left),
        ("string_literal", _) => Some(right),
        _ => None,
    }
}
