//! Holds the arguments of `printf` and `scanf` to their formats.

use super::variables::{Shape, Variable, call_of};
use crate::language::syntax::{Parsed, Slip, line};
use crate::results::Bug;
use crate::support::text::clip;
use regex::Regex;
use std::collections::HashMap;
use std::sync::LazyLock;
use tree_sitter::Node;

static CONVERSION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"%(?<flags>[-+ #*\d.]*)(?<size>[hlLzjt]*)(?<letter>\[[^\]]*\]|[a-zA-Z%])")
        .expect("a valid pattern")
});

/// `known` are the variables as they were last declared.
pub fn misfit(parsed: &Parsed, node: Node, known: &HashMap<&str, Variable>) -> Option<Slip> {
    let (function, arguments) = call_of(parsed, node)?;
    let (is_reading, place) = match function {
        "printf" => (false, 0),
        "fprintf" | "sprintf" => (false, 1),
        "scanf" => (true, 0),
        "fscanf" | "sscanf" => (true, 1),
        _ => return None,
    };
    let mut arguments = arguments.into_iter().skip(place);
    let format = arguments
        .next()
        .filter(|it| it.kind() == "string_literal")?;

    for conversion in CONVERSION.captures_iter(parsed.text_of(format)) {
        let stars = conversion["flags"].matches('*').count();
        if &conversion["letter"] == "%" || (is_reading && stars > 0) {
            continue;
        }
        let argument = parsed.compact(arguments.nth(stars)?);
        let Some((variable, is_address)) = number_in(&argument, known) else {
            continue;
        };

        let name = clip(argument.trim_start_matches('&'), 40);
        let (size, letter) = (&conversion["size"], &conversion["letter"]);
        let bug = if is_reading && !is_address {
            Bug::NoAddress { name }
        } else if is_reading == is_address && !fits(variable.base, size, letter, is_reading) {
            Bug::WrongConversion {
                conversion: clip(&conversion[0], 20),
                name,
                of_type: clip(variable.base, 30),
            }
        } else {
            continue;
        };
        let line = line(node);
        return Some(Slip { bug, line });
    }
    None
}

/// The variable of `n` or `list[i]`, if that is one number or character, and whether `&` is before
/// it.
fn number_in<'a>(
    argument: &str,
    known: &'a HashMap<&str, Variable>,
) -> Option<(&'a Variable<'a>, bool)> {
    let place = argument.trim_start_matches('&');
    let (name, index) = place.split_once('[').unwrap_or((place, ""));
    let variable = known.get(name).filter(|it| it.is_primitive)?;

    let is_item = index.ends_with(']') && index.matches(['[', ']']).count() == 1;
    let is_one = match variable.shape {
        Shape::Plain => index.is_empty(),
        Shape::Array => is_item && variable.depth == 1,
        Shape::Pointer | Shape::Other => false,
    };
    is_one.then_some((variable, place != argument))
}

fn fits(base: &str, size: &str, letter: &str, is_reading: bool) -> bool {
    let is_real = base.contains("float") || base.contains("double");
    match letter {
        "f" | "g" | "e" if is_reading => is_real && base.contains("double") != size.is_empty(),
        "f" | "g" | "e" => is_real,
        "d" | "i" | "u" | "x" | "c" => !is_real,
        "s" => is_reading && base == "char",
        _ => true,
    }
}
