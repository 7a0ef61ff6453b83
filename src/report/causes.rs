//! Groups a class's failures by what causes them.

use super::card::{Card, Failure};
use super::same_answers::{Answer, sorts};
use crate::results::{Explanation, Status};
use crate::support::text::first_few;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// Failures that have one cause.
pub struct Cause<'a> {
    pub title: String,
    /// The first student's smallest.
    pub example: &'a Failure,
    pub tests: Vec<&'a str>,
    pub students: Vec<&'a str>,
}

/// Those failures of one hand-in that go together.
struct Share<'a> {
    student: &'a str,
    /// Each with its test's name.
    failures: Vec<(&'a str, &'a Failure)>,
}

/// Wrong answers are compared for each function or operation apart, and across a whole suite.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Heading<'a> {
    Cause(&'a str),
    AnswersOf(&'a str),
    AnswersInSuite,
}

impl Heading<'_> {
    fn of(explanation: &Explanation) -> Heading<'_> {
        match (&explanation.answer, &explanation.suite_test) {
            (None, _) => Heading::Cause(explanation.group()),
            (Some(_), None) => Heading::AnswersOf(explanation.group()),
            (Some(_), Some(_)) => Heading::AnswersInSuite,
        }
    }
}

/// The most common first.
pub fn causes(cards: &[Card]) -> Vec<Cause<'_>> {
    let mut causes = Vec::new();
    for (heading, shares) in shares_by_heading(cards) {
        if let Heading::Cause(title) = heading {
            causes.push(Cause::of(title.into(), &Vec::from_iter(&shares)));
            continue;
        }
        causes.extend(by_answers(&shares));
    }
    causes.sort_by_key(|cause| Reverse(cause.students.len()));
    causes
}

/// Those whose answers are nobody else's still go together if they fail in one function, or in one
/// test of a suite. A wrong output of a whole program says nothing of the kind.
fn by_answers<'a>(shares: &[Share<'a>]) -> Vec<Cause<'a>> {
    let mut causes = Vec::new();
    let mut unlike: BTreeMap<&str, Vec<&Share>> = BTreeMap::new();
    for sort in sorts(&Vec::from_iter(shares.iter().map(Share::answers))) {
        let alike = Vec::from_iter(sort.into_iter().map(|place| &shares[place]));
        let first = &alike[0].smallest().explanation;
        if alike.len() == 1 && (first.called.is_some() || first.suite_test.is_some()) {
            unlike.entry(first.group()).or_default().extend(alike);
        } else {
            causes.push(Cause::of(title_of_answers(&alike), &alike));
        }
    }

    for (cause, all) in unlike {
        let title = match all.len() {
            1 => title_of_answers(&all),
            _ => format!("{cause}, for each in another way"),
        };
        causes.push(Cause::of(title, &all));
    }
    causes
}

fn shares_by_heading(cards: &[Card]) -> BTreeMap<Heading<'_>, Vec<Share<'_>>> {
    let mut all: BTreeMap<Heading, Vec<Share>> = BTreeMap::new();
    for card in cards {
        let mut own: BTreeMap<Heading, Vec<(&str, &Failure)>> = BTreeMap::new();
        for test in &card.tests {
            for failure in test.failures.iter().filter(|it| was_judged(it)) {
                let failures = own.entry(Heading::of(&failure.explanation)).or_default();
                failures.push((&test.terms.name, failure));
            }
        }
        for (heading, failures) in own {
            let student = &card.id;
            all.entry(heading)
                .or_default()
                .push(Share { student, failures });
        }
    }
    all
}

fn was_judged(failure: &Failure) -> bool {
    failure.explanation.status != Status::Skipped
}

impl<'a> Share<'a> {
    fn answers(&self) -> BTreeSet<Answer<'a>> {
        let failures = self.failures.iter().map(|(_, failure)| failure);
        let each = failures.filter_map(|it| Some((&*it.check, it.explanation.answer.as_deref()?)));
        each.collect()
    }

    fn smallest(&self) -> &'a Failure {
        self.failures[0].1
    }

    /// The other tests of a suite that fail, which may be for other bugs, as the end of a title.
    fn other_tests(&self) -> String {
        let mut seen = BTreeSet::from([self.smallest().explanation.group()]);
        let explanations = self.failures.iter().map(|(_, it)| &it.explanation);
        let others = explanations.filter(|it| seen.insert(it.group()));

        let names = Vec::from_iter(others.filter_map(|it| it.suite_test.clone()));
        if names.is_empty() {
            return String::new();
        }
        format!("; also wrong: {}", first_few(names))
    }
}

fn title_of_answers(alike: &[&Share]) -> String {
    let Failure { check, explanation } = alike[0].smallest();
    let example = match &explanation.suite_test {
        Some(test) => format!("{test}: {}", explanation.summary),
        None if explanation.called.is_some() => explanation.summary.clone(),
        None => format!("in {check}, {}", explanation.summary),
    };
    match (alike.len(), alike[0].failures.len()) {
        (1, _) => example + &alike[0].other_tests(),
        (_, 1) => format!("the same wrong answer: {example}"),
        (_, checks) => format!("the same wrong answers in {checks} checks, such as: {example}"),
    }
}

impl<'a> Cause<'a> {
    fn of(title: String, shares: &[&Share<'a>]) -> Cause<'a> {
        let mut known = BTreeSet::new();
        let tests = shares
            .iter()
            .flat_map(|it| &it.failures)
            .map(|(test, _)| *test);
        Cause {
            title,
            example: shares[0].smallest(),
            tests: tests.filter(|test| known.insert(*test)).collect(),
            students: shares.iter().map(|share| share.student).collect(),
        }
    }
}
