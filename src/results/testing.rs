//! Ready-made results for unit tests.

use super::marks::{CheckResult, Mark, Submission, TestResult};
use super::points::Points;
use super::reasons::{GraderFault, Mistake};
use super::terms::{Credit, Terms, Visibility};
use super::verdict::Verdict;
use proptest::prelude::*;

/// Text that no student may see. It is the name of each hidden check.
pub const SECRET: &str = "MARKER";

pub fn points(text: &str) -> Points {
    text.parse().unwrap()
}

pub fn wrong(words: &str) -> Verdict {
    let message = Some(words.into());
    Verdict::of(Mistake::Rejected { message })
}

pub fn grader_fault(words: &str) -> Verdict {
    Verdict::of(GraderFault::Machine(words.into()))
}

pub fn check(visibility: Visibility, verdict: Verdict) -> CheckResult {
    let is_public = visibility == Visibility::Public;
    CheckResult {
        name: if is_public { "open" } else { SECRET }.into(),
        visibility,
        weight: Points::ONE,
        verdict,
        set_aside: None,
    }
}

/// An all-or-nothing test that needs no other.
pub fn test(name: &str, max_score: &str, checks: Vec<CheckResult>) -> TestResult {
    let terms = Terms {
        name: name.into(),
        max_score: points(max_score),
        visibility: Visibility::Public,
        extra: false,
        credit: Credit::AllOrNothing,
        needs: Vec::new(),
        manual: false,
        rubric: Vec::new(),
    };
    TestResult::new(terms, checks)
}

pub fn manual_test(name: &str, max_score: &str) -> TestResult {
    let mut test = test(name, max_score, Vec::new());
    test.terms.manual = true;
    test
}

/// A scored submission with the id `ada`.
pub fn submission(tests: impl IntoIterator<Item = TestResult>) -> Submission {
    let mut submission = Submission::new("ada", Mark::graded(Points::ZERO));
    submission.tests.extend(tests);
    submission.rescore();
    submission
}

/// Gives this verdict to every check that is at least as hidden as `from`, and scores again.
pub fn overrule(submission: &mut Submission, from: Visibility, verdict: &Verdict) {
    for test in &mut submission.tests {
        for check in &mut test.checks {
            if check.visibility >= from {
                check.verdict = verdict.clone();
                check.set_aside = None;
            }
        }
    }
    submission.rescore();
}

prop_compose! {
    fn checks()(is_hidden: bool, passes: bool, weight in 1..4u32) -> CheckResult {
        let (visibility, words) = if is_hidden {
            (Visibility::Secret, SECRET)
        } else {
            (Visibility::Public, "no")
        };
        let verdict = if passes { Verdict::passed() } else { wrong(words) };
        CheckResult { weight: points(&weight.to_string()), ..check(visibility, verdict) }
    }
}

prop_compose! {
    fn tests()(
        thousandths in 1..9000u32,
        is_proportional: bool,
        checks in prop::collection::vec(checks(), 1..8),
    ) -> TestResult {
        let mut test = test("", &(f64::from(thousandths) / 1000.0).to_string(), checks);
        if is_proportional {
            test.terms.credit = Credit::Proportional;
        }
        test
    }
}

prop_compose! {
    /// Submissions with any mix of weights, hidden checks, failures and needed tests.
    pub fn submissions()(
        drawn in prop::collection::vec((tests(), any::<bool>()), 1..6),
    ) -> Submission {
        let mut tests = Vec::new();
        for (index, (mut test, needs_last)) in drawn.into_iter().enumerate() {
            test.terms.name = format!("t{index}");
            if needs_last && index > 0 {
                test.terms.needs.push(format!("t{}", index - 1));
            }
            tests.push(test);
        }
        submission(tests)
    }
}
