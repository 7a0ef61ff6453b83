//! The pages of a comparison: the class's, and one for each of the likeliest pairs.

use super::comparison::Comparison;
use super::entrant::{Entrant, sources};
use super::matches::{Stretch, passages};
use super::scores::Pair;
use super::spread::{BINS, bin_of};
use super::text::{ONLY_LEADS, summary};
use crate::language::syntax::painted_lines;
use crate::results::PaintedLine;
use crate::support::error::{Context, Result};
use crate::support::text::{escape, grouped};
use askama::Template;

/// So many pairs have a page.
pub const MOST_PAGES: usize = 100;

/// No more of a file is shown.
const MOST_LINES: usize = 5000;

#[derive(Template)]
#[template(path = "similar/class.html", blocks = ["part"])]
struct ClassPage<'a> {
    comparison: &'a Comparison,
    bars: Vec<Bar>,
    links: Links<'a>,
}

/// Gives the address of a pair's page, from its place in the list. The first is 1.
type Links<'a> = &'a dyn Fn(usize) -> String;

impl ClassPage<'_> {
    fn link(&self, number: usize) -> String {
        (self.links)(number)
    }
}

struct Bar {
    from: usize,
    count: String,
    /// Its height, on a scale of logarithms, since few pairs are alike.
    percent: u32,
    stands_out: bool,
}

#[derive(Template)]
#[template(path = "similar/pair.html", blocks = ["part"])]
struct PairPage<'a> {
    comparison: &'a Comparison,
    score: f32,
    passages: usize,
    sides: [Side<'a>; 2],
}

struct Side<'a> {
    entrant: &'a Entrant,
    files: Vec<(String, Vec<Line>)>,
}

struct Line {
    code: PaintedLine,
    /// The number of the passage that it is in, from 1, and of those that start on it.
    passage: Option<usize>,
    starts: Vec<usize>,
}

pub fn class_page(comparison: &Comparison) -> Result<String> {
    let page = page_of_class(comparison, &|number| format!("pairs/{number}.html"));
    page.render().or_grader("draw the page of similar hand-ins")
}

/// The same without its heading, to stand inside another page.
pub fn class_part(comparison: &Comparison, links: Links) -> Result<String> {
    let page = page_of_class(comparison, links);
    page.as_part()
        .render()
        .or_grader("draw the page of similar hand-ins")
}

fn page_of_class<'a>(comparison: &'a Comparison, links: Links<'a>) -> ClassPage<'a> {
    let spread = &comparison.spread;
    let height = |count: usize| (count as f32).ln_1p();
    let tallest = height(spread.counts.into_iter().max().unwrap_or(0).max(1));

    let bars = (0..BINS).zip(spread.counts).map(|(bin, count)| Bar {
        from: bin * 100 / BINS,
        count: grouped(count as u64),
        percent: (100.0 * height(count) / tallest) as u32,
        stands_out: bin >= bin_of(spread.threshold),
    });
    ClassPage {
        comparison,
        bars: bars.collect(),
        links,
    }
}

pub fn pair_page(comparison: &Comparison, pair: &Pair) -> Result<String> {
    page_of_pair(comparison, pair)
        .render()
        .or_grader("draw the page of a pair")
}

/// The pair with this place in the list, if there is one, to stand inside another page.
pub fn pair_part(comparison: &Comparison, number: usize) -> Result<Option<String>> {
    let Some(pair) = comparison.listed(false).get(number.wrapping_sub(1)) else {
        return Ok(None);
    };
    let page = page_of_pair(comparison, pair);
    page.as_part()
        .render()
        .map(Some)
        .or_grader("draw the page of a pair")
}

fn page_of_pair<'a>(comparison: &'a Comparison, pair: &Pair) -> PairPage<'a> {
    let both = comparison.both(pair);
    let found = passages(&comparison.runs_of(both[0]), &comparison.runs_of(both[1]));
    PairPage {
        comparison,
        score: pair.score,
        passages: found.len(),
        sides: [0, 1].map(|at| side(both[at], found.iter().map(|passage| passage[at]))),
    }
}

fn side(entrant: &Entrant, stretches: impl Iterator<Item = Stretch>) -> Side<'_> {
    let mut files = Vec::new();
    for source in sources(&entrant.track, &entrant.files) {
        let painted = painted_lines(Some(source.grammar), &source.text).into_iter();
        let lines = painted.map(|code| Line {
            code,
            passage: None,
            starts: Vec::new(),
        });
        files.push((escape(source.name), Vec::from_iter(lines.take(MOST_LINES))));
    }

    for (
        Stretch {
            source,
            lines: (first, last),
        },
        number,
    ) in stretches.zip(1..)
    {
        let lines = files[source]
            .1
            .iter_mut()
            .take(last as usize)
            .skip(first as usize - 1);
        for (index, line) in lines.enumerate() {
            line.passage = Some(number);
            if index == 0 {
                line.starts.push(number);
            }
        }
    }
    Side { entrant, files }
}
