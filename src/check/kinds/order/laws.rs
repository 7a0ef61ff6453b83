//! The laws of equality and of a strict total order, and how to find where one is broken.

use crate::results::OrderFault;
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
    /// A map keeps different values apart, and finds each by an equal one. The probe must handle
    /// `insert` and `find`.
    Keys,
}

/// Two values, by their index.
pub type Pair = (usize, usize);

/// What the program says of a and b.
#[derive(Clone, Copy)]
pub struct Compared {
    pub equal: bool,
    pub less: bool,
}

pub type Relation = HashMap<Pair, Compared>;

impl Law {
    /// Those that need nothing of a probe but comparisons.
    pub const DEFAULT: [Law; 5] = [
        Law::Equality,
        Law::Irreflexive,
        Law::Asymmetric,
        Law::Total,
        Law::Transitive,
    ];

    /// How the comparison of a with b breaks this law. It is in `relation`, and that of b with a
    /// may be. `difference` names the one thing in which the two values differ.
    pub fn broken_by(
        self,
        relation: &Relation,
        (a, b): Pair,
        difference: impl FnOnce() -> Option<String>,
    ) -> Option<OrderFault> {
        let this = relation[&(a, b)];
        if a == b {
            return match self {
                Law::Equality if !this.equal => Some(OrderFault::SameButUnequal),
                Law::Irreflexive if this.less => Some(OrderFault::LessThanItself),
                _ => None,
            };
        }

        match self {
            Law::Equality if this.equal => Some(OrderFault::DifferentButEqual {
                ignored: difference(),
            }),
            Law::Asymmetric if this.less && relation.get(&(b, a))?.less => {
                Some(OrderFault::LessBothWays)
            }
            Law::Total if !this.less && !relation.get(&(b, a))?.less => {
                Some(OrderFault::LessNeitherWay {
                    ignored: difference(),
                })
            }
            _ => None,
        }
    }
}

/// `<` between all different values, as a table that is quick to search.
struct LessTable {
    count: usize,
    cells: Vec<bool>,
}

impl LessTable {
    fn less(&self, a: usize, b: usize) -> bool {
        self.cells[a * self.count + b]
    }

    /// If each value is below a different number of others, they stand in one line.
    fn is_a_line(&self) -> bool {
        let mut numbers_above = Vec::new();
        for a in 0..self.count {
            let above = (0..self.count).filter(|&b| self.less(a, b) && !self.less(b, a));
            numbers_above.push(above.count());
        }
        numbers_above.sort_unstable();
        numbers_above.into_iter().eq(0..self.count)
    }

    fn is_intransitive(&self, [a, b, c]: [usize; 3]) -> bool {
        self.less(a, b) && self.less(b, c) && !self.less(a, c)
    }
}

/// Of all triples with a < b and b < c but not a < c, one among the simplest values. Every pair of
/// the `count` values must be in `relation`.
pub fn first_intransitive(relation: &Relation, count: usize) -> Option<[usize; 3]> {
    let mut cells = vec![false; count * count];
    for (&(a, b), compared) in relation {
        cells[a * count + b] = a != b && compared.less;
    }
    let table = LessTable { count, cells };
    if table.is_a_line() {
        return None;
    }

    for k in 0..count {
        for j in 0..k {
            for i in 0..j {
                let orders = [
                    [i, j, k],
                    [i, k, j],
                    [j, i, k],
                    [j, k, i],
                    [k, i, j],
                    [k, j, i],
                ];
                if let Some(found) = orders.into_iter().find(|&each| table.is_intransitive(each)) {
                    return Some(found);
                }
            }
        }
    }
    None
}
