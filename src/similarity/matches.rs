//! Finds the passages that two hand-ins share, to show them side by side.

use super::fingerprint::{Feature, Occurrence};
use std::collections::HashMap;

/// A passage has at least this many runs in a row, which is about two lines.
const LEAST_RUNS: usize = 6;

/// A run that a hand-in repeats is tried at only so many of its places.
const MOST_PLACES: usize = 16;

/// Where a passage is in one hand-in.
#[derive(Clone, Copy)]
pub struct Stretch {
    pub source: usize,
    pub lines: (u32, u32),
}

/// The longest are taken first, and no run is in two. They are given in the order of `a`.
pub fn passages(a: &[Occurrence], b: &[Occurrence]) -> Vec<[Stretch; 2]> {
    let mut candidates = longest_from_each_start(a, b);
    candidates.sort_by_key(|&(.., length)| std::cmp::Reverse(length));

    let (mut taken_a, mut taken_b) = (vec![false; a.len()], vec![false; b.len()]);
    let mut found = Vec::new();
    for (in_a, in_b, length) in candidates {
        let free = (0..length).filter(|step| !taken_a[in_a + step] && !taken_b[in_b + step]);
        let free = Vec::from_iter(free);
        for steps in free
            .chunk_by(|x, y| x + 1 == *y)
            .filter(|it| it.len() >= LEAST_RUNS)
        {
            let [own_a, own_b] = [in_a, in_b].map(|at| at + steps[0]..at + steps[0] + steps.len());
            found.push([stretch(&a[own_a.clone()]), stretch(&b[own_b.clone()])]);
            taken_a[own_a].fill(true);
            taken_b[own_b].fill(true);
        }
    }
    found.sort_by_key(|[own, _]| (own.source, own.lines));
    found
}

/// The places in `a` and in `b` at which a shared passage starts, and its length.
fn longest_from_each_start(a: &[Occurrence], b: &[Occurrence]) -> Vec<(usize, usize, usize)> {
    let mut places: HashMap<Feature, Vec<usize>> = HashMap::new();
    for (place, run) in b.iter().enumerate() {
        places.entry(run.feature).or_default().push(place);
    }
    let goes_on = |in_a: usize, in_b: usize| {
        follows(a, in_a)
            && follows(b, in_b)
            && a[in_a].feature == b[in_b].feature
            && a[in_a - 1].feature == b[in_b - 1].feature
    };

    let mut candidates = Vec::new();
    for (in_a, run) in a.iter().enumerate() {
        for &in_b in places
            .get(&run.feature)
            .into_iter()
            .flatten()
            .take(MOST_PLACES)
        {
            if !goes_on(in_a, in_b) {
                let more = (1..).take_while(|step| goes_on(in_a + step, in_b + step));
                candidates.push((in_a, in_b, 1 + more.count()));
            }
        }
    }
    candidates
}

/// Whether the run at this place overlaps the one before, as it does within a function.
fn follows(runs: &[Occurrence], place: usize) -> bool {
    let before = place.checked_sub(1).and_then(|it| runs.get(it));
    before.zip(runs.get(place)).is_some_and(|(before, own)| {
        before.source == own.source && (before.lines.0..=before.lines.1).contains(&own.lines.0)
    })
}

fn stretch(runs: &[Occurrence]) -> Stretch {
    let (first, last) = (&runs[0], &runs[runs.len() - 1]);
    Stretch {
        source: first.source,
        lines: (first.lines.0, last.lines.1),
    }
}
