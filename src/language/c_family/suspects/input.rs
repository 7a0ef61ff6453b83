//! Loops that miss the end of input, and strings that such loops leave open.

use super::variables::{Shape, Variable, call_of, variables};
use crate::language::syntax::{Parsed, Slip, line};
use crate::results::Bug;
use crate::support::text::clip;
use tree_sitter::Node;

const READERS: [&str; 7] = [
    "getchar", "getc", "fgetc", "scanf", "fscanf", "fgets", "get",
];

fn is_loop(node: Node) -> bool {
    matches!(
        node.kind(),
        "while_statement" | "for_statement" | "do_statement"
    )
}

/// A loop that reads and looks for `'\n'`, and never for the end of input.
pub fn line_loop(parsed: &Parsed, node: Node) -> Option<u32> {
    if !is_loop(node) {
        return None;
    }
    let tokens = parsed.tokens(node, |inner| inner != node && is_loop(inner));
    let has_any = |words: &[&str]| tokens.iter().any(|token| words.contains(token));

    let mut tests = parsed.walk(node, |inner| inner != node && is_loop(inner));
    let test = tests.find(|it| {
        let sides = ["left", "right"].map(|side| parsed.field(*it, side).unwrap_or_default());
        it.kind() == "binary_expression" && (sides.contains(&r"'\n'") || sides.contains(&"10"))
    })?;

    let condition = parsed.field(node, "condition").unwrap_or_default();
    let looks_for_the_end = has_any(&["EOF", "feof", "eof"]) || condition.contains("scanf");
    (has_any(&READERS) && !looks_for_the_end).then_some(line(test))
}

/// As in `while (!feof(stdin))`: a loop looks for the end only before a read, and goes on to use
/// what that read may not have got.
pub fn asks_too_soon(parsed: &Parsed, node: Node) -> Option<Slip> {
    const ENDS: [&str; 3] = ["feof", "eof", "EOF"];
    if !matches!(node.kind(), "while_statement" | "for_statement") {
        return None;
    }
    let body = node.child_by_field_name("body")?;
    let mut statements = Vec::from_iter(body.named_children(&mut body.walk()));
    statements.retain(|it| !it.is_extra());

    let has_any = |node: Node, words: &[&str]| {
        let tokens = parsed.tokens(node, |_| false);
        tokens.iter().any(|token| words.contains(token))
    };
    let is_read = |it: &Node| has_any(*it, &READERS) || has_any(*it, &["getline", ">>"]);
    let first_read = statements.iter().position(is_read)?;
    let (before, after) = statements.split_at(first_read);

    let mut tests = node
        .child_by_field_name("condition")
        .into_iter()
        .chain(before.iter().copied());
    let asks = tests.find(|it| has_any(*it, &ENDS[..2]))?;
    let looks_again = after
        .iter()
        .any(|it| has_any(*it, &ENDS) || has_any(*it, &["break"]));
    let uses_it = after.iter().any(|it| !is_read(it));
    (after[0].kind() == "expression_statement" && uses_it && !looks_again).then_some(Slip {
        bug: Bug::AsksForEndTooSoon,
        line: line(asks),
    })
}

/// The local arrays of characters that are handed to a function, in a file that puts characters
/// into arrays one by one and never a zero.
pub fn unterminated(parsed: &Parsed) -> Vec<Slip> {
    let (mut fills, mut arrays, mut slips) = (Vec::new(), Vec::new(), Vec::new());
    for node in parsed.nodes() {
        let is_local = node.kind() == "declaration"
            && node
                .parent()
                .is_some_and(|it| it.kind() == "compound_statement");
        if is_local {
            arrays.extend(variables(parsed, node).into_iter().filter(is_bare_string));
        }
        if node.kind() == "assignment_expression"
            && let Some(left) = node.child_by_field_name("left")
            && left.kind() == "subscript_expression"
        {
            let value = parsed.field(node, "right").unwrap_or_default();
            let array = parsed.field(left, "argument").unwrap_or_default();
            fills.push((array, ["0", r"'\0'"].contains(&value)));
        }
    }

    for node in parsed.nodes() {
        let Some(("printf" | "puts" | "fputs" | "strlen" | "strcmp" | "strcpy", arguments)) =
            call_of(parsed, node)
        else {
            continue;
        };
        for argument in arguments {
            let name = parsed.text_of(argument);
            if arrays.iter().any(|it| it.name == name) && is_left_open(name, &fills, &arrays) {
                let name = clip(name, 40);
                let (bug, line) = (Bug::Unterminated { name }, line(node));
                slips.push(Slip { bug, line });
            }
        }
    }
    slips
}

fn is_bare_string(variable: &Variable) -> bool {
    variable.base == "char" && variable.shape == Shape::Array && variable.value.is_none()
}

/// `fills` are the arrays whose items are assigned, each with whether it is given a zero. Any that
/// is not among `arrays` may be a parameter that stands for this one.
fn is_left_open(name: &str, fills: &[(&str, bool)], arrays: &[Variable]) -> bool {
    let mut own = fills.to_vec();
    own.retain(|(array, _)| *array == name || arrays.iter().all(|it| it.name != *array));
    !own.is_empty() && own.iter().all(|(_, is_zero)| !is_zero)
}
