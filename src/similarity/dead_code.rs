//! Finds the statements that only set a variable which is never read. They are the usual way to
//! break up a copied passage.

use super::tokens::{Class, Token, Tokens};
use std::collections::HashMap;
use std::ops::Range;

/// A longer statement is kept, since it may do something else as well.
const MAX_LENGTH: usize = 16;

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
    for _ in 0..ROUNDS {
        let unread = settings.extract_if(|own, ranges| {
            let in_settings = ranges
                .iter()
                .flat_map(|range| uses_in(tokens, range.clone()));
            uses.get(own) <= Some(&in_settings.filter(|used| used == own).count())
        });
        let ranges = Vec::from_iter(unread.flat_map(|(_, ranges)| ranges));
        if ranges.is_empty() {
            break;
        }

        for range in ranges {
            for used in uses_in(tokens, range.clone()) {
                uses.entry(used)
                    .and_modify(|count| *count = count.saturating_sub(1));
            }
            dead[range].fill(true);
        }
    }
    dead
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
