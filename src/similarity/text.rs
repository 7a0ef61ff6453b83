//! A comparison for a terminal, and for programs.

use super::comparison::Comparison;
use crate::support::text::{count, first_few};
use serde::Serialize;
use std::io::{self, Write};

const FORMAT: u32 = 1;

/// Unless all are asked for, a terminal gets no more pairs than this.
const MOST_LINES: usize = 20;

pub const ONLY_LEADS: &str = "These are leads, and no verdict. Code can be alike for honest \
    reasons, \
                              so read both hand-ins before you speak to anyone.";

#[derive(Serialize)]
struct Listing<'a> {
    format: u32,
    too_short: bool,
    pairs: Vec<ListedPair<'a>>,
    clusters: Vec<Vec<&'a str>>,
}

#[derive(Serialize)]
struct ListedPair<'a> {
    a: &'a str,
    b: &'a str,
    score: f64,
    stands_out: bool,
}

pub fn write_json(out: &mut dyn Write, comparison: &Comparison, lists_all: bool) -> io::Result<()> {
    let pairs = comparison.listed(lists_all).iter().map(|pair| {
        let [a, b] = comparison.both(pair).map(|own| own.id.as_str());
        // Rounded up, so that a pair that shares anything never shows 0.
        let score = (f64::from(pair.score) * 1e4).ceil() / 1e4;
        ListedPair {
            a,
            b,
            score,
            stands_out: pair.score >= comparison.spread.threshold,
        }
    });
    let clusters = comparison.clusters().into_iter();
    let listing = Listing {
        format: FORMAT,
        too_short: comparison.caution().is_some(),
        pairs: pairs.collect(),
        clusters: clusters
            .map(|own| own.iter().map(|it| it.id.as_str()).collect())
            .collect(),
    };
    serde_json::to_writer(&mut *out, &listing)?;
    writeln!(out)
}

pub fn write_text(out: &mut dyn Write, comparison: &Comparison, lists_all: bool) -> io::Result<()> {
    writeln!(out, "{}\n", summary(comparison))?;

    let listed = comparison.listed(lists_all);
    let shown = if lists_all {
        listed
    } else {
        &listed[..listed.len().min(MOST_LINES)]
    };
    for pair in shown {
        let [a, b] = comparison.both(pair).map(|own| &own.id);
        let sign = if pair.score >= comparison.spread.threshold {
            '*'
        } else {
            ' '
        };
        writeln!(out, "  {sign} {:.2}  {a}  {b}", pair.score)?;
    }
    for cluster in comparison.clusters().iter().take(MOST_LINES) {
        let ids = first_few(cluster.iter().map(|own| own.id.clone()).collect());
        writeln!(out, "  a cluster of {}: {ids}", cluster.len())?;
    }
    writeln!(out, "\n{ONLY_LEADS}")
}

pub fn summary(comparison: &Comparison) -> String {
    let current = comparison.current();
    let earlier = match comparison.entrants.len() - current {
        0 => String::new(),
        earlier => format!(", and {earlier} of earlier terms"),
    };
    let standing_out = match comparison.standing_out().len() {
        0 => "No pair stands".into(),
        1 => "1 pair stands".into(),
        several => format!("{} stand", count(several, "pair")),
    };
    format!(
        "Compared {}{earlier}. The median pair scores {:.2}. {standing_out} out, with {:.2} or \
         more.",
        count(current, "hand-in"),
        comparison.spread.median,
        comparison.spread.threshold
    )
}
