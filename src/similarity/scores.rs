//! Scores each pair of fingerprints by what they share, and by how rare that is in the class.

use super::fingerprint::{CHANNELS, Channel, Feature, Fingerprint, hash_of};
use crate::support::parallel;
use std::collections::HashSet;

/// A feature is no evidence at all once this many hand-ins have it, and a quarter of the class.
const COMMON: usize = 64;

/// With fewer runs of its own than this, a hand-in can be like another only in part.
const LEAST_RUNS: f32 = 15.0;

/// Structure weighs as much as strings do in a program of this many runs. Short programs are built
/// alike whoever writes them, and long ones are not.
const RUNS_FOR_PARITY: f32 = 100.0;
const STRUCTURE_WEIGHTS: (f32, f32) = (0.5, 8.0);

/// The share of what the code leaves to 1 that the same comments make up. Other comments cost
/// nothing.
const COMMENTS_SHARE: f32 = 0.3;

/// The places of two hand-ins, the lower first.
#[derive(Clone, Copy)]
pub struct Pair {
    pub a: u32,
    pub b: u32,
    pub score: f32,
}

/// One hand-in that has a feature.
#[derive(Clone, Copy)]
struct Holder {
    entrant: u32,
    /// The square root of the feature's weight there, rarity included.
    root: f32,
}

#[derive(Clone, Default)]
struct Profile {
    /// The weight of all its features, in each channel.
    totals: [f32; CHANNELS],
    runs: f32,
    /// For each feature that a later hand-in has too: its channel, and its own place and the end
    /// among the holders.
    shared: Vec<(Channel, u32, u32)>,
}

pub struct Index {
    /// Those of one feature stand together, in order.
    holders: Vec<Holder>,
    profiles: Vec<Profile>,
    /// What too many have.
    pub common: HashSet<Feature>,
}

impl Index {
    pub fn of(fingerprints: Vec<Fingerprint>) -> Index {
        // Copies that are exactly alike count once, so that many of them cannot make their own
        // code seem common.
        let mut seen = HashSet::new();
        let hashes = fingerprints
            .iter()
            .map(|own| hash_of(Vec::from_iter(own.iter().map(|it| it.0))));
        let is_first = Vec::from_iter(hashes.map(|hash| seen.insert(hash)));

        let mut index = Index {
            holders: Vec::new(),
            profiles: vec![Profile::default(); fingerprints.len()],
            common: HashSet::new(),
        };
        let mut all = Vec::new();
        for (entrant, own) in (0u32..).zip(fingerprints) {
            all.extend(
                own.into_iter()
                    .map(|(feature, weight)| (feature, entrant, weight)),
            );
        }
        all.sort_by_key(|(feature, ..)| *feature);

        for group in all.chunk_by(|a, b| a.0 == b.0) {
            let distinct = group.iter().filter(|it| is_first[it.1 as usize]).count();
            if distinct > COMMON.max(seen.len() / 4) {
                index.common.insert(group[0].0);
            } else {
                index.add(group, ((seen.len() + 1) as f32 / distinct as f32).ln());
            }
        }
        index
    }

    fn add(&mut self, group: &[(Feature, u32, f32)], rarity: f32) {
        let end = (self.holders.len() + group.len()) as u32;
        for &(Feature { channel, .. }, entrant, weight) in group {
            let profile = &mut self.profiles[entrant as usize];
            profile.totals[channel as usize] += weight * rarity;
            if channel == Channel::Structure {
                profile.runs += 1.0;
            }

            let place = self.holders.len() as u32;
            if place + 1 < end {
                profile.shared.push((channel, place, end));
            }
            self.holders.push(Holder {
                entrant,
                root: (weight * rarity).sqrt(),
            });
        }
    }

    /// For each hand-in, how many runs of tokens it has that are neither given nor common.
    pub fn sizes(&self) -> Vec<usize> {
        self.profiles.iter().map(|it| it.runs as usize).collect()
    }

    /// Those that share anything, and in which one of the first `current` takes part.
    pub fn pairs(&self, current: usize, threads: usize) -> Vec<Pair> {
        let firsts = Vec::from_iter(0..current);
        parallel::map(&firsts, threads, |&a| self.pairs_of(a)).concat()
    }

    fn pairs_of(&self, a: usize) -> Vec<Pair> {
        let mut shared = vec![[0.0; CHANNELS]; self.profiles.len()];
        for &(channel, place, end) in &self.profiles[a].shared {
            let own = self.holders[place as usize].root;
            for other in &self.holders[place as usize + 1..end as usize] {
                shared[other.entrant as usize][channel as usize] += own * other.root;
            }
        }

        let mut pairs = Vec::new();
        for (b, shared) in shared.iter().enumerate().skip(a + 1) {
            let score = score(&self.profiles[a], &self.profiles[b], shared);
            if score > 0.0 {
                pairs.push(Pair {
                    a: a as u32,
                    b: b as u32,
                    score,
                });
            }
        }
        pairs
    }
}

/// From 0 to 1. `shared` is the weight of what both have, in each channel.
fn score(a: &Profile, b: &Profile, shared: &[f32; CHANNELS]) -> f32 {
    let likeness = |channel: Channel| {
        let at = channel as usize;
        let both = (a.totals[at] * b.totals[at]).sqrt();
        (both > 0.0).then(|| (shared[at] / both).min(1.0))
    };
    let runs = a.runs.min(b.runs);
    let of_structure = (runs / RUNS_FOR_PARITY).clamp(STRUCTURE_WEIGHTS.0, STRUCTURE_WEIGHTS.1);

    let (mut sum, mut weights) = (0.0, 0.0);
    for (channel, weight) in [
        (Channel::Structure, of_structure),
        (Channel::Vocabulary, 1.0),
        (Channel::Strings, 1.0),
    ] {
        if let Some(likeness) = likeness(channel) {
            // The strings that the handout dictates are the same for all, and so show nothing.
            let at_stake = a.totals[channel as usize].max(b.totals[channel as usize]);
            let weight = weight * at_stake.min(1.0);
            sum += weight * likeness;
            weights += weight;
        }
    }
    if weights == 0.0 {
        return 0.0;
    }

    let code = sum / weights;
    let comments = COMMENTS_SHARE * likeness(Channel::Comments).unwrap_or(0.0);
    (code + (1.0 - code) * comments) * (runs / LEAST_RUNS).min(1.0)
}
