//! The laws of equality and of a strict total order, and what to say when one is broken.

use crate::results::Verdict;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Law {
    /// a == b exactly when they are the same value.
    Equality,
    /// Never a < b when they are the same value.
    Irreflexive,
    /// Never both a < b and b < a.
    Asymmetric,
    /// a < b or b < a when they differ.
    Total,
    /// a < b and b < c give a < c.
    Transitive,
}

impl Law {
    pub const ALL: [Law; 5] = [
        Law::Equality,
        Law::Irreflexive,
        Law::Asymmetric,
        Law::Total,
        Law::Transitive,
    ];
}

/// Two values, by their index.
pub type Pair = (usize, usize);

#[derive(Clone, Copy)]
pub struct Outcome {
    pub equal: bool,
    pub less: bool,
}

pub type Relation = HashMap<Pair, Outcome>;

/// The law that one comparison breaks, given the same comparison the other way round, if that is known yet.
pub fn broken(
    laws: &[Law],
    same: bool,
    this: Outcome,
    reverse: Option<Outcome>,
    difference: impl Fn() -> Option<String>,
) -> Option<Verdict> {
    let reverse_less = reverse.filter(|_| !same).map(|reverse| reverse.less);
    let ignores = |operator: &str, otherwise: &str| {
        difference().map_or(format!("{operator} {otherwise}"), |what| {
            format!("{operator} ignores {what}")
        })
    };
    let (cause, facts) = laws.iter().find_map(|law| match law {
        Law::Equality if same && !this.equal => Some((
            "operator== is false for equal values".into(),
            "a and b are the same, but not a == b",
        )),
        Law::Equality if !same && this.equal => Some((
            ignores("operator==", "is true for different values"),
            "a and b differ, but a == b",
        )),
        Law::Irreflexive if same && this.less => Some((
            "operator< is true for equal values".into(),
            "a and b are the same, but a < b",
        )),
        Law::Asymmetric if this.less && reverse_less == Some(true) => Some((
            "operator< is true both ways".into(),
            "a < b, and also b < a",
        )),
        Law::Total if !this.less && reverse_less == Some(false) => Some((
            ignores("operator<", "cannot tell two values apart"),
            "a and b differ, but neither a < b nor b < a",
        )),
        _ => None,
    })?;
    Some(Verdict::wrong(format!("{cause}: {facts}")).cause(cause))
}

pub fn not_transitive() -> Verdict {
    Verdict::wrong("operator< is not transitive: a < b and b < c, but not a < c")
        .cause("operator< is not transitive")
}

/// Of all triples with a < b and b < c but not a < c, one among the simplest values. Every pair must be in `relation`.
pub fn first_cycle(relation: &Relation, count: usize) -> Option<[usize; 3]> {
    let mut less = vec![false; count * count];
    relation
        .iter()
        .filter(|((a, b), _)| a != b)
        .for_each(|(&(a, b), outcome)| less[a * count + b] = outcome.less);
    let less = |a: usize, b: usize| less[a * count + b];
    let triples = (0..count).flat_map(|k| (0..k).flat_map(move |j| (0..j).map(move |i| (i, j, k))));
    let mut orders = triples.flat_map(|(i, j, k)| {
        [
            [i, j, k],
            [i, k, j],
            [j, i, k],
            [j, k, i],
            [k, i, j],
            [k, j, i],
        ]
    });
    // Where each value is below a different number of others, and no pair goes both ways, there is no need to search.
    let mut above: Vec<usize> = (0..count)
        .map(|a| (0..count).filter(|&b| less(a, b) && !less(b, a)).count())
        .collect();
    above.sort_unstable();
    if above.into_iter().eq(0..count) {
        return None;
    }
    orders.find(|&[a, b, c]| less(a, b) && less(b, c) && !less(a, c))
}
