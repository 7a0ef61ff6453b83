//! Finds the short statements that do nothing: they set a variable which is never read, call an
//! empty function, or test only constants. They are the usual way to break up a copied passage.

use super::tokens::{Class, Token, Tokens};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// A longer statement is kept, since it may do something else as well.
const MAX_LENGTH: usize = 20;

/// So long a chain of variables that only feed each other is seen through.
const ROUNDS: usize = 4;

/// A name, with the place of the function that it is local to, or 0.
type Variable<'a> = (usize, &'a str);

/// For each token, whether it is in such a statement.
pub fn dead_tokens(tokens: &Tokens) -> Vec<bool> {
    let mut uses: HashMap<Variable, usize> = HashMap::new();
    for used in uses_in(tokens, 0..tokens.all.len()) {
        *uses.entry(used).or_default() += 1;
    }

    let mut settings: HashMap<Variable, Vec<Range<usize>>> = HashMap::new();
    for (name, range) in &tokens.settings {
        if let (Some(first), true) = (tokens.all.get(range.start), range.len() <= MAX_LENGTH) {
            settings
                .entry(variable(tokens, first, name))
                .or_default()
                .push(range.clone());
        }
    }

    let mut dead = vec![false; tokens.all.len()];
    for range in idle_statements(tokens) {
        set_aside(tokens, range, &mut dead, &mut uses);
    }

    for _ in 0..ROUNDS {
        let unread = settings.extract_if(|own, ranges| {
            let live = ranges.iter().filter(|range| !dead[range.start]);
            let in_settings = live.flat_map(|range| uses_in(tokens, range.clone()));
            uses.get(own) <= Some(&in_settings.filter(|used| used == own).count())
        });
        let ranges = Vec::from_iter(unread.flat_map(|(_, ranges)| ranges));
        if ranges.is_empty() {
            break;
        }

        for range in ranges {
            set_aside(tokens, range, &mut dead, &mut uses);
        }
    }
    dead
}

fn set_aside<'a>(
    tokens: &Tokens<'a>,
    range: Range<usize>,
    dead: &mut [bool],
    uses: &mut HashMap<Variable<'a>, usize>,
) {
    for at in range {
        if !std::mem::replace(&mut dead[at], true) {
            for used in uses_in(tokens, at..at + 1) {
                uses.entry(used)
                    .and_modify(|count| *count = count.saturating_sub(1));
            }
        }
    }
}

fn idle_statements(tokens: &Tokens) -> Vec<Range<usize>> {
    let calls = tokens
        .calls
        .iter()
        .filter(|(name, _)| tokens.empty_functions.contains(name));
    let mut idle = Vec::from_iter(calls.map(|(_, range)| range.clone()));

    let constants = constants(tokens);
    for guard in &tokens.guards {
        let tested = uses_in(tokens, guard.condition.clone());
        if !tested.is_empty() && tested.iter().all(|it| constants.contains(it)) {
            idle.push(guard.whole.clone());
        }
    }
    idle.retain(|range| range.len() <= MAX_LENGTH);
    idle
}

/// The variables and macros that are given a number or a truth value once, and are otherwise only
/// tested.
fn constants<'a>(tokens: &Tokens<'a>) -> HashSet<Variable<'a>> {
    let mut is_in_condition = vec![false; tokens.all.len()];
    for guard in &tokens.guards {
        is_in_condition[guard.condition.clone()].fill(true);
    }

    let mut found: HashMap<Variable, bool> = HashMap::new();
    for (at, token) in tokens.all.iter().enumerate() {
        if token.class == Class::Name && !is_in_condition[at] {
            let entry = found.entry(variable(tokens, token, token.text));
            entry
                .and_modify(|is_constant| *is_constant = false)
                .or_insert_with(|| is_given_a_literal(&tokens.all[at + 1..]));
        }
    }
    found.retain(|_, is_constant| *is_constant);
    found.into_keys().collect()
}

/// As in `DEBUG = 0`, `DEBUG: bool = false` and `#define DEBUG 0`. `rest` follows the name.
fn is_given_a_literal(rest: &[Token]) -> bool {
    let sign = rest.iter().take(2).position(|token| token.text == "=");
    rest.get(sign.map_or(0, |at| at + 1)).is_some_and(|value| {
        value.text.starts_with(|c: char| c.is_ascii_digit())
            || value.text.eq_ignore_ascii_case("false")
    })
}

fn variable<'a>(tokens: &Tokens<'a>, within: &Token, name: &'a str) -> Variable<'a> {
    let is_local =
        within.class != Class::Member && tokens.locals.contains(&(within.function, name));
    (if is_local { within.function } else { 0 }, name)
}

fn uses_in<'a>(tokens: &Tokens<'a>, range: Range<usize>) -> Vec<Variable<'a>> {
    let mut used = Vec::new();
    for token in &tokens.all[range] {
        match token.class {
            Class::Name | Class::Member => used.push(variable(tokens, token, token.text)),
            Class::Text => {
                used.extend(names_in_braces(token.text).map(|it| variable(tokens, token, it)))
            }
            Class::Plain => {}
        }
    }
    used
}

/// As in Python's f-strings and Rust's formats.
fn names_in_braces(text: &str) -> impl Iterator<Item = &str> {
    let inside = text
        .split('{')
        .skip(1)
        .filter_map(|rest| rest.split('}').next());
    inside.flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_'))
}
