//! Turns verdicts into scores. This is the only place where a mark is worked out.

use super::hand_mark::HandMark;
use super::marks::{CheckResult, Mark, Submission, TestResult, Withheld};
use super::points::Points;
use super::reasons::{Reason, Skip};
use super::status::Status;
use super::terms::{Credit, Terms, Visibility};
use super::verdict::Verdict;
use num_rational::BigRational;
use num_traits::Zero;
use std::collections::{BTreeSet, HashMap};

/// A submission's scores, as far as the known checks settle them. Each score is the least that the
/// other checks could leave, and the rest is undecided.
pub struct Scores<'a> {
    /// One for each test, in order.
    pub tests: Vec<TestScore<'a>>,
    pub total: Points,
    /// What the unknown checks may yet add, extra credit too. `None` if every check is known.
    pub undecided: Option<Points>,
    /// The first known check that counts, and in which the grader failed.
    pub fault: Option<&'a CheckResult>,
}

pub struct TestScore<'a> {
    pub test: &'a TestResult,
    /// That of the first known check that does not pass.
    pub status: Status,
    pub score: Points,
    pub undecided: Option<Points>,
    /// The needed test that is known to have failed, so that this one does not count.
    pub unmet_need: Option<&'a str>,
    /// What staff gave, if that is known. It is as hidden as a secret check.
    pub by_hand: Option<&'a HandMark>,
    /// It has unknown checks, or needs a test that has.
    is_open: bool,
    exact_score: BigRational,
    exact_undecided: BigRational,
}

impl<'a> Scores<'a> {
    /// Scores as if nothing were known of the checks that are more hidden than `known`.
    pub fn of(submission: &'a Submission, known: Visibility) -> Scores<'a> {
        let mut tests: Vec<TestScore> = Vec::new();
        let mut places: HashMap<&str, usize> = HashMap::new();
        for test in &submission.tests {
            let needs = test.terms.needs.iter();
            let needed = needs.filter_map(|name| places.get(name.as_str()));
            let in_order = BTreeSet::from_iter(needed).into_iter();
            let needed: Vec<&TestScore> = in_order.map(|&place| &tests[place]).collect();

            let scored = TestScore::of(test, &needed, known);
            places.insert(&test.terms.name, tests.len());
            tests.push(scored);
        }

        let total = tests.iter().map(|test| &test.exact_score).sum();
        let undecided = tests.iter().map(|test| &test.exact_undecided).sum();
        let is_open = tests.iter().any(|test| test.is_open);
        let fault = tests
            .iter()
            .filter(|scored| scored.unmet_need.is_none() && scored.by_hand.is_none())
            .flat_map(|scored| known_checks(scored.test, known))
            .find(|check| check.own_verdict().status() == Status::GraderError);

        Scores {
            tests,
            total: Points::floor(&total),
            undecided: is_open.then(|| Points::floor(&undecided)),
            fault,
        }
    }
}

impl<'a> TestScore<'a> {
    fn of(test: &'a TestResult, needed: &[&TestScore<'a>], known: Visibility) -> TestScore<'a> {
        if test.terms.manual || (test.by_hand.is_some() && known == Visibility::Secret) {
            return TestScore::by_hand(test, known);
        }
        let unmet = needed.iter().find(|other| !other.meets_a_need());
        let waits = needed.iter().any(|other| other.is_open);
        let is_open = waits || test.checks.iter().any(|check| check.visibility > known);

        let mut least = BigRational::zero();
        let mut more = BigRational::zero();
        if unmet.is_none() {
            if !waits {
                least = earned(test, known, Points::ZERO);
            }
            if is_open {
                more = earned(test, known, Points::ONE) - &least;
            }
        }

        TestScore {
            test,
            status: status(test, known, unmet.is_some()),
            score: Points::floor(&least),
            undecided: (!more.is_zero()).then(|| Points::floor(&more)),
            unmet_need: unmet.map(|other| other.test.terms.name.as_str()),
            by_hand: None,
            is_open,
            exact_score: least,
            exact_undecided: more,
        }
    }

    fn by_hand(test: &'a TestResult, known: Visibility) -> TestScore<'a> {
        let is_open = known < Visibility::Secret;
        let (by_hand, undecided) = match is_open {
            true => (None, Some(test.terms.max_score)),
            false => (test.by_hand.as_ref(), None),
        };
        let score = by_hand.map_or(Points::ZERO, |mark| mark.score);

        TestScore {
            test,
            status: match is_open || test.pending().is_some() {
                true => Status::Pending,
                false => Status::Marked,
            },
            score,
            undecided,
            unmet_need: None,
            by_hand,
            is_open,
            exact_score: score.exact(),
            exact_undecided: undecided.unwrap_or_default().exact(),
        }
    }

    /// An override does so if it gives all the points.
    fn meets_a_need(&self) -> bool {
        match self.by_hand {
            Some(mark) => mark.score == self.test.terms.max_score,
            None => self.status == Status::Passed,
        }
    }
}

fn known_checks(test: &TestResult, known: Visibility) -> impl Iterator<Item = &CheckResult> {
    let checks = test.checks.iter();
    checks.filter(move |check| check.visibility <= known)
}

fn status(test: &TestResult, known: Visibility, has_unmet_need: bool) -> Status {
    for check in known_checks(test, known) {
        if has_unmet_need {
            return Status::Skipped;
        }
        if !check.own_verdict().is_pass() {
            return check.own_verdict().status();
        }
    }
    Status::Passed
}

/// What the test earns if each unknown check earns the share `if_unknown`.
fn earned(test: &TestResult, known: Visibility, if_unknown: Points) -> BigRational {
    let mut worst: Option<Points> = None;
    let mut weighted_credit = 0;
    let mut total_weight = 0;
    for check in &test.checks {
        let credit = if check.visibility <= known {
            check.own_verdict().credit()
        } else {
            if_unknown
        };
        let weight = i128::from(check.weight.millionths());
        worst = Some(worst.map_or(credit, |worst| worst.min(credit)));
        weighted_credit += weight * i128::from(credit.millionths());
        total_weight += weight;
    }

    let share = if test.terms.credit == Credit::Proportional && total_weight > 0 {
        let full_credit = total_weight * i128::from(Points::ONE.millionths());
        BigRational::new(weighted_credit.into(), full_credit.into())
    } else {
        worst.unwrap_or_default().exact()
    };
    share * test.terms.max_score.exact()
}

/// The verdict that stands for each check of a test, until the `needed` test passes.
pub(super) fn skipped_until(needed: &str) -> Verdict {
    let test = needed.to_owned();
    Verdict::of(Reason::Skipped(Skip::UntilPasses { test }))
}

impl Submission {
    /// Works out every status and score afresh from the checks' own verdicts. A submission with no
    /// tests keeps its mark.
    pub fn rescore(&mut self) {
        if self.tests.is_empty() {
            return;
        }
        let scores = Scores::of(self, Visibility::Secret);
        let mark = match scores.fault {
            Some(check) => Mark::Withheld(Withheld::Grader(check.own_verdict().reason.clone())),
            None => Mark::graded(scores.total),
        };
        let outcomes: Vec<Outcome> = scores.tests.iter().map(Outcome::of).collect();

        self.mark = mark;
        self.max_score = Terms::total(self.tests.iter().map(|test| &test.terms));
        for (test, outcome) in self.tests.iter_mut().zip(outcomes) {
            outcome.record_in(test);
        }
    }
}

/// What scoring changes in a test.
struct Outcome {
    status: Status,
    score: Points,
    skip: Option<Verdict>,
}

impl Outcome {
    fn of(scored: &TestScore) -> Outcome {
        Outcome {
            status: scored.status,
            score: scored.score,
            skip: scored.unmet_need.map(skipped_until),
        }
    }

    fn record_in(self, test: &mut TestResult) {
        test.status = self.status;
        test.score = self.score;
        for check in &mut test.checks {
            if let Some(own) = check.set_aside.take() {
                check.verdict = *own;
            }
            if let Some(skip) = &self.skip {
                let own = std::mem::replace(&mut check.verdict, skip.clone());
                check.set_aside = Some(Box::new(own));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::testing::{self, check, grader_fault, points, submission, test, wrong};
    use proptest::prelude::*;

    fn weighing(weight: &str, verdict: Verdict) -> CheckResult {
        CheckResult {
            weight: points(weight),
            ..check(Visibility::Public, verdict)
        }
    }

    #[test]
    fn weights_share_out_proportional_credit() {
        let checks = vec![weighing("3", Verdict::passed()), weighing("1", wrong("no"))];
        let mut shared = test("a", "10", checks);
        assert_eq!(submission([shared.clone()]).score(), Some(Points::ZERO));

        shared.terms.credit = Credit::Proportional;
        assert_eq!(submission([shared]).score(), Some(points("7.5")));
    }

    #[test]
    fn checks_that_all_weigh_nothing_must_all_pass() {
        for (verdict, expected) in [(Verdict::passed(), "10"), (wrong("no"), "0")] {
            let checks = vec![weighing("0", Verdict::passed()), weighing("0", verdict)];
            let mut shared = test("a", "10", checks);
            shared.terms.credit = Credit::Proportional;
            assert_eq!(submission([shared]).score(), Some(points(expected)));
        }
    }

    #[test]
    fn a_test_counts_again_once_the_one_that_it_needs_passes() {
        let first = test("a", "1", vec![check(Visibility::Public, wrong("no"))]);
        let mut second = test("b", "2", vec![check(Visibility::Public, Verdict::passed())]);
        second.terms.needs = vec!["a".into()];
        let mut graded = submission([first, second]);
        assert_eq!(graded.score(), Some(Points::ZERO));
        assert_eq!(graded.tests[1].status, Status::Skipped);

        graded.tests[0].checks[0].verdict = Verdict::passed();
        graded.rescore();
        assert_eq!(graded.score(), Some(points("3")));
    }

    #[test]
    fn a_fault_of_the_grader_withholds_the_mark_where_it_counts() {
        let first = test("a", "1", vec![check(Visibility::Public, wrong("no"))]);
        let mut second = test("b", "2", vec![check(Visibility::Secret, grader_fault("x"))]);
        assert_eq!(submission([first.clone(), second.clone()]).score(), None);

        second.terms.needs = vec!["a".into()];
        assert_eq!(submission([first, second]).score(), Some(Points::ZERO));
    }

    #[test]
    fn an_override_settles_a_fault_of_the_grader_and_meets_a_need_only_in_full() {
        let first = test("a", "2", vec![check(Visibility::Public, grader_fault("x"))]);
        let mut second = test("b", "4", vec![check(Visibility::Public, Verdict::passed())]);
        second.terms.needs = vec!["a".into()];
        let mut graded = submission([first, second]);
        assert_eq!(graded.score(), None);

        for (given, total) in [("1", "1"), ("2", "6")] {
            let score = points(given);
            graded.tests[0].by_hand = Some(HandMark {
                score,
                ..HandMark::default()
            });
            graded.rescore();
            assert_eq!(graded.score(), Some(points(total)));
        }
    }

    proptest! {
        #![proptest_config(crate::support::testing::seeded())]
        #[test]
        fn the_maximum_is_shown_exactly_when_all_pass(
            mut graded in testing::submissions(),
            all_pass: bool,
        ) {
            if all_pass {
                testing::overrule(&mut graded, Visibility::Public, &Verdict::passed());
            }
            let max = graded.max_score;
            let shows_maximum = graded.score().unwrap().out_of(max) == max.out_of(max);
            let has_failures = graded.tests.iter().any(|test| test.failures().count() > 0);
            prop_assert_eq!(shows_maximum, !has_failures);
        }
    }
}
