//! How alike a class's hand-ins are as a rule, and so which pairs stand out.

use super::scores::Pair;

pub const BINS: usize = 20;

/// A pair stands out if it is this many of the usual deviations above the median, within these
/// bounds.
const DEVIATIONS: f32 = 6.0;
const BOUNDS: (f32, f32) = (0.6, 0.9);

pub struct Spread {
    pub median: f32,
    /// The least score that stands out, which is the start of a bin.
    pub threshold: f32,
    /// How many pairs have a score in each twentieth.
    pub counts: [usize; BINS],
}

impl Spread {
    /// `possible` counts the pairs that share nothing too.
    pub fn of(pairs: &[Pair], possible: usize) -> Spread {
        let mut scores = Vec::from_iter(pairs.iter().map(|pair| pair.score));
        scores.resize(possible, 0.0);

        let mut counts = [0; BINS];
        for score in &scores {
            counts[bin_of(*score)] += 1;
        }
        let median = median_of(&mut scores);
        for score in &mut scores {
            *score = (*score - median).abs();
        }
        let least = (median + DEVIATIONS * median_of(&mut scores)).clamp(BOUNDS.0, BOUNDS.1);
        let threshold = (least * BINS as f32).round() / BINS as f32;
        Spread {
            median,
            threshold,
            counts,
        }
    }
}

pub fn bin_of(score: f32) -> usize {
    ((score * BINS as f32) as usize).min(BINS - 1)
}

/// The lower one, of two.
fn median_of(numbers: &mut [f32]) -> f32 {
    let Some(last) = numbers.len().checked_sub(1) else {
        return 0.0;
    };
    *numbers.select_nth_unstable_by(last / 2, f32::total_cmp).1
}

/// The sets of three or more that these pairs join, the largest first.
pub fn clusters(pairs: &[Pair], entrants: usize) -> Vec<Vec<usize>> {
    let mut members = Vec::from_iter((0..entrants).map(|place| vec![place]));
    let mut homes = Vec::from_iter(0..entrants);
    for pair in pairs {
        let [a, b] = [pair.a, pair.b].map(|place| homes[place as usize]);
        if a != b {
            let (larger, smaller) = if members[a].len() < members[b].len() {
                (b, a)
            } else {
                (a, b)
            };
            let moved = std::mem::take(&mut members[smaller]);
            moved.iter().for_each(|&place| homes[place] = larger);
            members[larger].extend(moved);
        }
    }

    members.retain(|own| own.len() >= 3);
    members.iter_mut().for_each(|own| own.sort());
    members.sort_by_key(|own| (std::cmp::Reverse(own.len()), own[0]));
    members
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pair(a: u32, b: u32, score: f32) -> Pair {
        Pair { a, b, score }
    }

    #[test]
    fn more_is_needed_to_stand_out_in_a_class_whose_work_is_all_alike() {
        let threshold = |usual: f32| {
            let pairs = [usual - 0.04, usual, usual + 0.04].map(|score| pair(0, 1, score));
            Spread::of(&pairs, 3).threshold
        };
        assert!(threshold(0.1) < 0.7 && 0.7 < threshold(0.5));
    }

    #[test]
    fn a_chain_of_pairs_is_one_cluster_and_a_lone_pair_is_none() {
        let pairs = [
            pair(0, 1, 1.0),
            pair(2, 3, 1.0),
            pair(4, 5, 1.0),
            pair(1, 3, 1.0),
        ];
        assert_eq!(clusters(&pairs, 7), [[0, 1, 2, 3]]);
    }
}
