//! Compares all the hand-ins of a class with each other, and with those of earlier terms.

use super::entrant::Entrant;
use super::fingerprint::{Channel, Feature, Given, Occurrence};
use super::scores::{Index, Pair};
use super::spread::{Spread, clusters};
use crate::language::Track;
use crate::support::parallel;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// Where the median hand-in has fewer runs of its own, honest ones are often as alike as copies.
const TOO_SHORT: usize = 120;

/// Unless all are asked for, so many pairs are listed, or up to the second number if they stand
/// out.
const LISTED: (usize, usize) = (50, 1000);

pub struct Comparison {
    pub(super) assignment: String,
    pub(super) tracks: Vec<Arc<Track>>,
    /// This term's come first.
    pub(super) entrants: Vec<Entrant>,
    /// The likeliest first.
    pub(super) pairs: Vec<Pair>,
    pub(super) spread: Spread,
    sizes: Vec<usize>,
    /// By the name of the language.
    given: HashMap<String, Given>,
    common: HashSet<Feature>,
}

impl Comparison {
    pub fn assignment(&self) -> &str {
        &self.assignment
    }

    pub fn of(
        assignment: &str,
        tracks: &[Arc<Track>],
        mut entrants: Vec<Entrant>,
        threads: usize,
    ) -> Comparison {
        entrants.sort_by_key(|own| own.is_earlier);
        let given = HashMap::from_iter(
            tracks
                .iter()
                .map(|it| (it.language.to_string(), Given::of(it))),
        );
        let index = Index::of(parallel::map(&entrants, threads, |own| {
            given[own.track.language.name()].fingerprint(&own.track, &own.files)
        }));

        let current = entrants.partition_point(|own| !own.is_earlier);
        let mut pairs = index.pairs(current, threads);
        pairs.sort_by(|a, b| b.score.total_cmp(&a.score));

        let possible =
            current * current.saturating_sub(1) / 2 + current * (entrants.len() - current);
        Comparison {
            assignment: assignment.to_owned(),
            tracks: tracks.to_vec(),
            entrants,
            spread: Spread::of(&pairs, possible),
            pairs,
            sizes: index.sizes(),
            given,
            common: index.common,
        }
    }

    pub(super) fn current(&self) -> usize {
        self.entrants.partition_point(|own| !own.is_earlier)
    }

    /// What to say if the assignment is too short to judge.
    pub fn caution(&self) -> Option<&'static str> {
        let mut sizes = self.sizes[..self.current()].to_vec();
        sizes.sort();
        let is_short = sizes
            .get(sizes.len() / 2)
            .is_some_and(|median| *median < TOO_SHORT);
        is_short.then_some(
            "this assignment is too short to judge: beside the course's own code, most hand-ins \
             have so little that honest ones can be as alike as copies",
        )
    }

    pub(super) fn standing_out(&self) -> &[Pair] {
        &self.pairs[..self
            .pairs
            .partition_point(|it| it.score >= self.spread.threshold)]
    }

    pub(super) fn listed(&self, lists_all: bool) -> &[Pair] {
        let usual = self.standing_out().len().clamp(LISTED.0, LISTED.1);
        let count = if lists_all { usize::MAX } else { usual };
        &self.pairs[..count.min(self.pairs.len())]
    }

    pub(super) fn clusters(&self) -> Vec<Vec<&Entrant>> {
        let found = clusters(self.standing_out(), self.entrants.len()).into_iter();
        found
            .map(|own| own.iter().map(|&at| &self.entrants[at]).collect())
            .collect()
    }

    pub(super) fn both(&self, pair: &Pair) -> [&Entrant; 2] {
        [pair.a, pair.b].map(|at| &self.entrants[at as usize])
    }

    /// Where a hand-in has runs of tokens that count as evidence.
    pub(super) fn runs_of(&self, entrant: &Entrant) -> Vec<Occurrence> {
        let mut runs =
            self.given[entrant.track.language.name()].occurrences(&entrant.track, &entrant.files);
        runs.retain(|it| {
            it.feature.channel == Channel::Structure && !self.common.contains(&it.feature)
        });
        runs
    }
}
