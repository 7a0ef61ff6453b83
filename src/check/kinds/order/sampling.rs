//! Chooses the pairs to compare, where there are too many values to compare them all.

use super::laws::{Pair, Relation};
use std::collections::HashMap;

/// How many others a value is paired with, of those that differ from it at one place.
const NEAR_PAIRS: usize = 3;

/// The values as the probe sorts them by its own order.
pub struct Sorting {
    /// The index of the value at each rank.
    sorted: Vec<usize>,
    /// The rank of each value.
    ranks: Vec<usize>,
}

impl Sorting {
    /// `None` unless each of the `count` values stands once.
    pub fn new(sorted: Vec<usize>, count: usize) -> Option<Sorting> {
        let mut ranks: Vec<usize> = (0..sorted.len()).collect();
        ranks.sort_by_key(|&rank| sorted[rank]);
        let is_whole = ranks.iter().map(|&rank| sorted[rank]).eq(0..count);
        is_whole.then_some(Sorting { sorted, ranks })
    }

    /// The pairs at each doubling distance in this order, and those that differ in one byte. The
    /// simplest come first.
    pub fn pairs_to_compare(&self, values: &[&str]) -> Vec<Pair> {
        let mut pairs = near_pairs(values);
        let mut distance = 1;
        while distance < self.sorted.len() {
            for (&a, &b) in self.sorted.iter().zip(&self.sorted[distance..]) {
                pairs.push((a.min(b), a.max(b)));
            }
            distance *= 2;
        }

        pairs.sort_by_key(|&(a, b)| (b, a));
        pairs.dedup();
        pairs
    }

    /// If a pair disagrees with the sorting, it closes a cycle of compared pairs. This gives the
    /// values on a short one.
    pub fn cycle(&self, pairs: &[Pair], relation: &Relation) -> Option<Vec<usize>> {
        let mut disagreeing = Vec::new();
        for &(a, b) in pairs {
            let low = self.ranks[a].min(self.ranks[b]);
            let high = self.ranks[a].max(self.ranks[b]);
            if relation[&(self.sorted[high], self.sorted[low])].less {
                disagreeing.push((low, high));
            }
        }
        let (mut rank, high) = disagreeing
            .into_iter()
            .min_by_key(|(low, high)| high - low)?;

        // Each stride is the longest power of two that does not reach the end by itself.
        let mut cycle = vec![self.sorted[rank]];
        while rank < high {
            rank += 1 << (high - rank - 1).max(1).ilog2();
            cycle.push(self.sorted[rank]);
        }
        Some(cycle)
    }
}

/// Pairs of values that differ in just one byte: the ones that a careless comparison confuses.
fn near_pairs(values: &[&str]) -> Vec<Pair> {
    let longest = values.iter().map(|value| value.len()).max().unwrap_or(0);
    let mut pairs = Vec::new();
    for at in 0..longest {
        // The values so far, by what they have before and after this byte.
        let mut alike: HashMap<(&[u8], &[u8]), Vec<usize>> = HashMap::new();
        for (index, value) in values.iter().enumerate() {
            let Some((before, [_, after @ ..])) = value.as_bytes().split_at_checked(at) else {
                continue;
            };
            let earlier = alike.entry((before, after)).or_default();
            for &other in earlier.iter().rev().take(NEAR_PAIRS) {
                pairs.push((other, index));
            }
            earlier.push(index);
        }
    }
    pairs
}
