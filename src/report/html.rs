//! Results as pages that need no network: one for the class, and one for each hand-in.

use super::{Failure, failures, headline, outlook, release_lines, remarks, test_score, total};
use crate::results::{Block, Points, Results, Status, Submission, Test, Verdict};
use crate::store::Digest;
use crate::support::error::{Context, Result};
use askama::Template;
use std::collections::BTreeMap;

const BINS: usize = 10;

/// A file name that is safe in a path and in a link, and is no other id's, even where letter case does not count.
pub fn page_name(id: &str) -> String {
    let safe: String = id
        .chars()
        .take(60)
        .map(|c| {
            if c.is_alphanumeric() || "-_.@".contains(c) {
                c
            } else {
                '_'
            }
        })
        .collect();
    let safe = safe.trim_start_matches(['.', '-']);
    if safe == id && id == id.to_lowercase() {
        format!("{id}.html")
    } else {
        format!("{safe}-{}.html", &Digest::of(&id).to_string()[..6])
    }
}

fn class_of(test: &Test) -> &'static str {
    match test.status {
        Status::Passed if test.undecided.is_none() => "good",
        Status::Passed | Status::Skipped | Status::GraderError => "open",
        _ => "bad",
    }
}

#[derive(Template)]
#[template(path = "report/student.html")]
struct StudentPage<'a> {
    assignment: &'a str,
    submission: &'a Submission,
    for_staff: bool,
    tests: Vec<(&'a Test, Vec<Failure<'a>>, usize)>,
}

pub fn student_page(assignment: &str, submission: &Submission, for_staff: bool) -> Result<String> {
    StudentPage {
        assignment,
        submission,
        for_staff,
        tests: failures(submission),
    }
    .render()
    .or_grader("draw a page")
}

/// Failures that have one cause.
struct Cause<'a> {
    what: &'a str,
    example: &'a Verdict,
    tests: Vec<&'a str>,
    students: Vec<&'a str>,
}

/// A bar of a chart: its label, its count, and its length in percent.
type Bar = (String, usize, usize);

#[derive(Template)]
#[template(path = "report/class.html")]
struct ClassPage<'a> {
    results: &'a Results,
    graded: usize,
    median: String,
    histogram: Vec<Bar>,
    pass_rates: Vec<Bar>,
    causes: Vec<Cause<'a>>,
    near_misses: Vec<Cause<'a>>,
}

pub fn class_page(results: &Results) -> Result<String> {
    let graded: Vec<&Submission> = results
        .submissions
        .iter()
        .filter(|own| own.score.is_some() && !own.absent)
        .collect();
    let mut scores: Vec<Points> = graded.iter().filter_map(|own| own.score).collect();
    scores.sort();
    let median = scores.get(scores.len() / 2).map(|upper| {
        Points::floor(
            &((upper.exact() + scores[(scores.len() - 1) / 2].exact())
                / (Points::ONE + Points::ONE).exact()),
        )
    });
    let mut bins = [0; BINS + 1];
    for own in &graded {
        let tenfold: Points = std::iter::repeat_n(own.score.unwrap_or_default(), BINS).sum();
        bins[(1..=BINS)
            .filter(|&bin| tenfold >= std::iter::repeat_n(own.max_score, bin).sum())
            .count()] += 1;
    }
    let tallest = bins.into_iter().max().unwrap_or(0).max(1);
    let rate = |name: &String| {
        let ran: Vec<&Test> = graded.iter().filter_map(|own| own.test(name)).collect();
        let passed = ran
            .iter()
            .filter(|test| test.status == Status::Passed)
            .count();
        (name.clone(), passed, passed * 100 / ran.len().max(1))
    };
    let (near_misses, causes) = causes(results)
        .into_iter()
        .partition(|cause| cause.example.near_miss);
    let page = ClassPage {
        results,
        graded: graded.len(),
        median: median.map_or("none".into(), |median| median.to_string()),
        histogram: bins
            .iter()
            .zip(0..)
            .map(|(&count, bin)| {
                (
                    format!("{}{}", bin * 10, if bin == BINS { "+" } else { "" }),
                    count,
                    count * 100 / tallest,
                )
            })
            .collect(),
        pass_rates: results.tests.iter().map(rate).collect(),
        causes,
        near_misses,
    };
    page.render().or_grader("draw the class page")
}

/// The most common first.
fn causes(results: &Results) -> Vec<Cause<'_>> {
    let mut causes: BTreeMap<&str, Cause> = BTreeMap::new();
    for submission in &results.submissions {
        for test in &submission.tests {
            for verdict in test
                .failures()
                .map(|check| &check.verdict)
                .filter(|verdict| verdict.status != Status::Skipped)
            {
                let new = || Cause {
                    what: verdict.group(),
                    example: verdict,
                    tests: Vec::new(),
                    students: Vec::new(),
                };
                let cause = causes.entry(verdict.group()).or_insert_with(new);
                cause.tests.extend(
                    Some(test.terms.name.as_str()).filter(|name| !cause.tests.contains(name)),
                );
                cause.students.extend(
                    Some(submission.id.as_str()).filter(|id| cause.students.last() != Some(id)),
                );
            }
        }
    }
    let mut causes: Vec<Cause> = causes.into_values().collect();
    causes.sort_by_key(|cause| std::cmp::Reverse(cause.students.len()));
    causes
}
