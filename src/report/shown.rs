//! Chooses which failures a report shows under each test, so that a cause is explained only once.

use super::card::{Card, Failure, TestCard};
use crate::results::{Explanation, Location, Status};
use std::collections::HashMap;

/// No test shows more failures than this.
const MOST: usize = 3;

/// Of the further tests of a suite that fail, so many get a line each.
const MOST_IN_BRIEF: usize = 30;

pub struct ShownTest<'a> {
    pub test: &'a TestCard,
    pub failures: Vec<ShownFailure<'a>>,
    /// The headlines of further tests of a suite.
    pub in_brief: Vec<String>,
    /// How many more of its checks failed.
    pub more: usize,
}

pub struct ShownFailure<'a> {
    pub check: &'a str,
    pub explanation: &'a Explanation,
    /// An earlier test under which the same details stand already.
    pub same_as: Option<&'a str>,
}

pub fn shown_tests(card: &Card) -> Vec<ShownTest<'_>> {
    let mut tests: Vec<ShownTest> = Vec::new();
    let mut explained: HashMap<Mistake, &str> = HashMap::new();
    for test in &card.tests {
        let mut shown = ShownTest {
            test,
            failures: Vec::new(),
            in_brief: Vec::new(),
            more: 0,
        };
        for Failure { check, explanation } in &test.failures {
            let is_asked_for = test.shows_all && is_worth_counting(explanation);
            if is_asked_for || shown.has_room_for(explanation) {
                let name = test.terms.name.as_str();
                let first = *explained.entry(Mistake::of(explanation)).or_insert(name);
                let is_repeat = first != name && !explanation.details.is_empty() && !is_asked_for;
                shown.failures.push(ShownFailure {
                    check,
                    explanation,
                    same_as: is_repeat.then_some(first),
                });
            } else if explanation.suite_test.is_some() && shown.in_brief.len() < MOST_IN_BRIEF {
                shown.in_brief.push(explanation.headline());
            } else if is_worth_counting(explanation) {
                shown.more += 1;
            }
        }
        tests.push(shown);
    }
    tests
}

impl ShownTest<'_> {
    fn has_room_for(&self, new: &Explanation) -> bool {
        if new.status == Status::Skipped {
            return self.failures.is_empty();
        }
        let mut shown = self.failures.iter().map(|failure| failure.explanation);
        let is_repeat =
            shown.any(|old| Mistake::of(old) == Mistake::of(new) || old.group() == new.group());
        (self.failures.len() < MOST || self.test.shows_all) && !is_repeat
    }
}

/// A check that never ran its program tells the student nothing more.
fn is_worth_counting(explanation: &Explanation) -> bool {
    !matches!(
        explanation.status,
        Status::Skipped | Status::BuildFailed | Status::GraderError
    )
}

/// What two failures have in common if one explanation serves both.
#[derive(PartialEq, Eq, Hash)]
enum Mistake<'a> {
    /// One mistake in a file gives other messages in each program that is built from it.
    InBuild(&'a Location),
    Named(&'a str, &'a Option<Location>),
    Other(&'a Explanation),
}

impl Mistake<'_> {
    fn of(explanation: &Explanation) -> Mistake<'_> {
        match (explanation.status, &explanation.location) {
            (Status::BuildFailed, Some(place)) => Mistake::InBuild(place),
            (_, place) if explanation.names_bug => Mistake::Named(explanation.group(), place),
            _ => Mistake::Other(explanation),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::testing::{check, submission, test, wrong};
    use crate::results::{TestResult, Visibility};

    fn failing(name: &str, causes: &[&str]) -> TestResult {
        let verdicts = causes.iter().map(|cause| wrong(cause).text("details"));
        let checks = verdicts.map(|verdict| check(Visibility::Public, verdict));
        test(name, "1", checks.collect())
    }

    #[test]
    fn a_test_shows_three_causes_and_counts_the_rest() {
        let card = Card::for_staff(&submission([failing("t", &["a", "a", "b", "c", "d"])]));
        let shown = &shown_tests(&card)[0];
        assert_eq!((shown.failures.len(), shown.more), (3, 2));
    }

    #[test]
    fn the_same_details_are_shown_once() {
        let tests = [failing("first", &["a"]), failing("second", &["a", "b"])];
        let card = Card::for_staff(&submission(tests));
        let shown = &shown_tests(&card)[1].failures;
        assert_eq!((shown[0].same_as, shown[1].same_as), (Some("first"), None));
    }
}
