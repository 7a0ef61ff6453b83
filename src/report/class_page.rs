//! The staff's page for a whole class: charts, failures by cause, and the table of marks.

use super::card::{Card, TestCard};
use super::pages::{colour_of, page_name};
use crate::results::{Block, Explanation, Points, Results, ShownMark, Status};
use crate::support::error::{Context, Result};
use askama::Template;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

/// The histogram has this many bars below full marks, and one more for full marks and above.
const BINS: usize = 10;

#[derive(Template)]
#[template(path = "report/class.html")]
struct ClassPage<'a> {
    results: &'a Results,
    cards: &'a [Card],
    graded: usize,
    median: String,
    histogram: Vec<Bar>,
    pass_rates: Vec<Bar>,
    causes: Vec<Cause<'a>>,
    near_misses: Vec<Cause<'a>>,
}

struct Bar {
    label: String,
    count: usize,
    /// Its length.
    percent: usize,
}

/// Failures that have one cause.
struct Cause<'a> {
    example: &'a Explanation,
    tests: Vec<&'a str>,
    /// The same, to look one up.
    known_tests: HashSet<&'a str>,
    students: Vec<&'a str>,
}

/// A hand-in that has a mark.
struct Graded<'a> {
    card: &'a Card,
    tests: HashMap<&'a str, &'a TestCard>,
    score: Points,
}

pub fn class_page(results: &Results) -> Result<String> {
    let cards: Vec<Card> = results.submissions.iter().map(Card::for_staff).collect();
    let mut graded = Vec::new();
    for card in &cards {
        if let ShownMark::Score(score) = card.mark {
            let tests = card.tests_by_name();
            graded.push(Graded { card, tests, score });
        }
    }

    let tests = results.tests.iter();
    let all_causes = causes(&cards).into_iter();
    let (near_misses, causes) = all_causes.partition(|cause| cause.example.near_miss);
    let page = ClassPage {
        results,
        cards: &cards,
        graded: graded.len(),
        median: median(&graded).map_or("none".into(), |median| median.to_string()),
        histogram: histogram(&graded),
        pass_rates: tests.map(|name| pass_rate(&graded, name)).collect(),
        causes,
        near_misses,
    };
    page.render().or_grader("draw the class page")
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

fn pass_rate(graded: &[Graded], name: &str) -> Bar {
    let (mut ran, mut passed) = (0, 0);
    for test in graded.iter().filter_map(|own| own.tests.get(name)) {
        ran += 1;
        passed += usize::from(test.status == Status::Passed);
    }
    Bar {
        label: name.to_owned(),
        count: passed,
        percent: passed * 100 / usize::max(ran, 1),
    }
}

/// The most common first.
fn causes(cards: &[Card]) -> Vec<Cause<'_>> {
    let mut causes: BTreeMap<&str, Cause> = BTreeMap::new();
    for card in cards {
        for test in &card.tests {
            let failures = test.failures.iter();
            for failure in failures.filter(|failure| failure.status != Status::Skipped) {
                let cause = causes.entry(failure.group()).or_insert(Cause {
                    example: failure,
                    tests: Vec::new(),
                    known_tests: HashSet::new(),
                    students: Vec::new(),
                });
                cause.add(&card.id, &test.terms.name);
            }
        }
    }

    let mut causes: Vec<Cause> = causes.into_values().collect();
    causes.sort_by_key(|cause| Reverse(cause.students.len()));
    causes
}

impl<'a> Cause<'a> {
    /// A student's failures are added one after another.
    fn add(&mut self, student: &'a str, test: &'a str) {
        if self.known_tests.insert(test) {
            self.tests.push(test);
        }
        if self.students.last() != Some(&student) {
            self.students.push(student);
        }
    }
}
