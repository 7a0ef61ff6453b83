//! The staff's page for a whole class: charts, failures by cause, and the table of marks.

use super::card::{Card, TestCard};
use super::causes::{Cause, causes};
use super::doubts::doubts_about_the_spec;
use super::listing::Listing;
use super::pages::{colour_of, page_name};
use crate::results::{Block, Points, Results, ShownMark, Status};
use crate::support::error::{Context, Result};
use crate::support::text::count;
use askama::Template;
use std::collections::{HashMap, HashSet};

/// The histogram has this many bars below full marks, and one more for full marks and above.
const BINS: usize = 10;

/// Any further causes are folded away.
const MOST_LEADING: usize = 12;

#[derive(Template)]
#[template(path = "report/class.html", blocks = ["part"])]
struct ClassPage<'a> {
    results: &'a Results,
    cards: &'a [Card],
    graded: usize,
    median: String,
    histogram: Vec<Bar>,
    pass_rates: Vec<Bar>,
    groups: Groups<'a>,
    doubts: Vec<String>,
    /// This page shows no code, and so has no links to it.
    listing: Listing<'a>,
    links: Links<'a>,
}

/// Gives the address of a hand-in's page, from its id.
type Links<'a> = &'a dyn Fn(&str) -> String;

impl ClassPage<'_> {
    fn link(&self, id: &str) -> String {
        (self.links)(id)
    }
}

struct Bar {
    label: String,
    count: usize,
    /// Its length.
    percent: usize,
}

/// The class's causes, the most common first.
struct Groups<'a> {
    leading: Vec<Cause<'a>>,
    further: Vec<Cause<'a>>,
    of_one: Vec<Cause<'a>>,
    /// How many students fail a check, and how many of them for a leading cause or a near miss.
    failing: usize,
    covered: usize,
    near_misses: usize,
}

/// A hand-in that has a mark.
struct Graded<'a> {
    card: &'a Card,
    tests: HashMap<&'a str, &'a TestCard>,
    score: Points,
}

pub fn class_page(results: &Results) -> Result<String> {
    let cards: Vec<Card> = results.submissions.iter().map(Card::for_staff).collect();
    let links = |id: &str| format!("hand-ins/{}", page_name(id));
    page_of(results, &cards, &links)
        .render()
        .or_grader("draw the class page")
}

/// The same without its heading, to stand inside another page.
pub fn class_part(results: &Results, links: Links) -> Result<String> {
    let cards: Vec<Card> = results.submissions.iter().map(Card::for_staff).collect();
    let page = page_of(results, &cards, links);
    page.as_part().render().or_grader("draw the class page")
}

fn page_of<'a>(results: &'a Results, cards: &'a [Card], links: Links<'a>) -> ClassPage<'a> {
    let mut graded = Vec::new();
    for card in cards {
        if let ShownMark::Score(score) = card.mark {
            let tests = card.tests_by_name();
            graded.push(Graded { card, tests, score });
        }
    }

    let tests = results.tests.iter();
    ClassPage {
        results,
        cards,
        graded: graded.len(),
        median: median(&graded).map_or("none".into(), |median| median.to_string()),
        histogram: histogram(&graded),
        pass_rates: tests.filter_map(|name| pass_rate(&graded, name)).collect(),
        groups: Groups::of(causes(cards)),
        doubts: doubts_about_the_spec(results),
        listing: Listing::default(),
        links,
    }
}

fn median(graded: &[Graded]) -> Option<Points> {
    let mut scores: Vec<Points> = graded.iter().map(|own| own.score).collect();
    scores.sort();
    let upper = *scores.get(scores.len() / 2)?;
    let lower = scores[(scores.len() - 1) / 2];
    let two = Points::ONE + Points::ONE;
    Some(Points::floor(&((upper + lower).exact() / two.exact())))
}

fn histogram(graded: &[Graded]) -> Vec<Bar> {
    let mut counts = [0; BINS + 1];
    for own in graded {
        counts[bin_of(own.score, own.card.max_score)] += 1;
    }

    let tallest = counts.into_iter().max().unwrap_or(0).max(1);
    let mut bars = Vec::new();
    for (bin, count) in counts.into_iter().enumerate() {
        let and_above = if bin == BINS { "+" } else { "" };
        bars.push(Bar {
            label: format!("{}{and_above}", bin * 100 / BINS),
            count,
            percent: count * 100 / tallest,
        });
    }
    bars
}

fn bin_of(score: Points, max_score: Points) -> usize {
    let scaled = score.millionths().saturating_mul(BINS as i64);
    match scaled.checked_div(max_score.millionths()) {
        Some(bin) => bin.clamp(0, BINS as i64) as usize,
        None => BINS,
    }
}

/// A test that is marked by hand has none until it is marked.
fn pass_rate(graded: &[Graded], name: &str) -> Option<Bar> {
    let (mut ran, mut passed) = (0, 0);
    for test in graded.iter().filter_map(|own| own.tests.get(name)) {
        ran += usize::from(!test.terms.manual || test.status == Status::Marked);
        passed += usize::from(match test.status {
            Status::Marked => test.score == test.terms.max_score,
            status => status == Status::Passed,
        });
    }

    let is_manual = graded
        .iter()
        .any(|own| own.tests.get(name).is_some_and(|it| it.terms.manual));
    Some(Bar {
        label: if is_manual {
            format!("{name} (full marks)")
        } else {
            name.to_owned()
        },
        count: passed,
        percent: (passed * 100).checked_div(ran)?,
    })
}

impl<'a> Groups<'a> {
    fn of(all: Vec<Cause<'a>>) -> Groups<'a> {
        let near_misses = all.iter().filter(|it| it.example.explanation.near_miss);
        let (near_misses, failing) = (students_in(near_misses), students_in(&all));

        let (mut leading, of_one): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|cause| cause.students.len() > 1);
        let further = leading.split_off(leading.len().min(MOST_LEADING));
        Groups {
            covered: students_in(&leading),
            failing,
            near_misses,
            leading,
            further,
            of_one,
        }
    }
}

fn students_in<'a>(causes: impl IntoIterator<Item = &'a Cause<'a>>) -> usize {
    let students = causes.into_iter().flat_map(|cause| &cause.students);
    HashSet::<&&str>::from_iter(students).len()
}
