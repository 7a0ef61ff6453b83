//! Decides a request for a token, and what it reveals.

use super::spend::{Balance, Spend};
use crate::results::{
    Points, Release, ReleasedTest, Scores, Status, Submission, Terms, Visibility,
};
use crate::spec::Tokens;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Answer {
    Spent,
    /// A token was spent on the same files before.
    AlreadyPaid,
    GraderFailed,
    /// The grader failed in a release check, in a way that the hand-in may have brought about.
    SpentInVain,
    NoReleaseTests,
    PublicChecksFail,
    NoTokenLeft,
}

impl Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Answer::Spent => "A token was spent.",
            Answer::AlreadyPaid => "You spent a token on these very files before, so this is free.",
            Answer::GraderFailed => "The grader failed, so no token was spent.",
            Answer::SpentInVain => {
                "A token was spent, but a release test could not be graded with these files. \
                 Tell the course staff: asking again with the same files is free."
            }
            Answer::NoReleaseTests => {
                "This assignment has no release tests, so no token was spent."
            }
            Answer::PublicChecksFail => "The public checks must pass first, so no token was spent.",
            Answer::NoTokenLeft => "You have no token to spend.",
        })
    }
}

/// Answers one request, made at `now`, and adds to `spends` if it costs a token.
pub fn request(
    terms: &Tokens,
    spends: &mut Vec<Spend>,
    submission: &Submission,
    now: Timestamp,
) -> (Answer, Release) {
    let answer = decide(terms, spends, submission, now);
    let is_spent = matches!(answer, Answer::Spent | Answer::SpentInVain);
    if is_spent {
        let files = submission.files.clone().unwrap_or_default();
        spends.push(Spend { at: now, files });
    }

    let mut release = without_request(terms, spends, now);
    release.message = format!("{answer} {}", release.message);
    release.spent = is_spent;
    if matches!(answer, Answer::Spent | Answer::AlreadyPaid) {
        reveal(submission, terms.named, &mut release);
    }
    (answer, release)
}

/// How a student's tokens stand, and nothing more.
pub fn without_request(terms: &Tokens, spends: &[Spend], now: Timestamp) -> Release {
    let balance = Balance::at(now, terms, spends);
    Release {
        message: balance.to_string(),
        tokens_left: balance.left,
        next_token: balance.next.map(|next| next.to_string()),
        ..Release::default()
    }
}

/// Why a request is refused, if it is. No refusal rests on a hidden check, since each would tell a
/// bit of it for free. So the hidden checks of `submission` need not have been run.
pub fn refusal(
    terms: &Tokens,
    spends: &[Spend],
    submission: &Submission,
    now: Timestamp,
) -> Option<Answer> {
    let public = Scores::of(submission, Visibility::Public);
    let public_fail = public.tests.iter().any(|own| own.status.is_failure());
    let is_paid = is_paid(spends, submission);

    if submission.was_never_graded() || public.fault.is_some() {
        Some(Answer::GraderFailed)
    } else if !submission
        .tests
        .iter()
        .any(|test| test.has_release_checks())
    {
        Some(Answer::NoReleaseTests)
    } else if !is_paid && terms.needs_public && public_fail {
        Some(Answer::PublicChecksFail)
    } else if !is_paid && Balance::at(now, terms, spends).left == 0 {
        Some(Answer::NoTokenLeft)
    } else {
        None
    }
}

fn is_paid(spends: &[Spend], submission: &Submission) -> bool {
    let files = submission.files.as_deref().unwrap_or_default();
    spends.iter().any(|spend| spend.files == files)
}

fn decide(terms: &Tokens, spends: &[Spend], submission: &Submission, now: Timestamp) -> Answer {
    if let Some(refusal) = refusal(terms, spends, submission, now) {
        return refusal;
    }

    let is_paid = is_paid(spends, submission);
    let fault = Scores::of(submission, Visibility::Release).fault;
    match fault.map(|check| &check.own_verdict().reason) {
        None if is_paid => Answer::AlreadyPaid,
        None => Answer::Spent,
        Some(reason) if reason.is_provokable_fault() && !is_paid => Answer::SpentInVain,
        Some(_) => Answer::GraderFailed,
    }
}

/// Adds a row for each release test. The first `named` of those that fail have their names.
fn reveal(submission: &Submission, mut named: u32, release: &mut Release) {
    let mut tests = Scores::of(submission, Visibility::Release).tests;
    tests.retain(|scored| scored.test.has_release_checks());

    for scored in &tests {
        let terms = &scored.test.terms;
        let mut row = ReleasedTest {
            passed: scored.status == Status::Passed,
            name: None,
            max_score: None,
            extra: false,
        };
        if row.passed {
            row.max_score = Some(terms.max_score);
        } else if named > 0 {
            named -= 1;
            row.name = Some(terms.name.clone());
            row.max_score = Some(terms.max_score);
        }
        row.extra = terms.extra && row.max_score.is_some();
        release.tests.push(row);
    }

    release.score = Some(tests.iter().map(|scored| scored.score).sum());
    release.max_score = Some(Terms::total(tests.iter().map(|own| &own.test.terms)));

    tests.retain(|scored| scored.test.terms.extra && scored.score > Points::ZERO);
    release.extra_credit = tests.iter().map(|scored| scored.score).reduce(|a, b| a + b);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::testing::{check, grader_fault, submission, test, wrong};
    use crate::results::{GraderFault, Verdict};

    /// One test for each verdict, named by its place.
    fn graded(files: &str, verdicts: &[(Visibility, Verdict)]) -> Submission {
        let tests = verdicts.iter().cloned().zip(1..);
        let tests =
            tests.map(|((seen, own), n)| test(&format!("t{n}"), "1", vec![check(seen, own)]));
        Submission {
            files: Some(files.into()),
            ..submission(tests)
        }
    }

    fn hour(hour: i64) -> Timestamp {
        Timestamp::from_second(hour * 3600).unwrap()
    }

    #[test]
    fn each_token_comes_back_one_period_after_its_own_use() {
        let mut spends = Vec::new();
        for (at, files, expected) in [
            (0, "a", Answer::Spent),
            (1, "b", Answer::Spent),
            (2, "c", Answer::Spent),
            (3, "d", Answer::NoTokenLeft),
            (4, "a", Answer::AlreadyPaid),
            (24, "d", Answer::Spent),
            (24, "e", Answer::NoTokenLeft),
            (25, "e", Answer::Spent),
        ] {
            let own = graded(files, &[(Visibility::Release, Verdict::passed())]);
            let (answer, _) = request(&Tokens::default(), &mut spends, &own, hour(at));
            assert_eq!(answer, expected, "at hour {at}");
        }
        assert_eq!(spends.len(), 5);
    }

    #[test]
    fn a_refusal_costs_nothing_and_reveals_nothing() {
        let release = (Visibility::Release, Verdict::passed());
        for (verdicts, expected) in [
            (
                vec![(Visibility::Public, wrong("no")), release],
                Answer::PublicChecksFail,
            ),
            (
                vec![(Visibility::Release, grader_fault("x"))],
                Answer::GraderFailed,
            ),
            (
                vec![(Visibility::Secret, grader_fault("x"))],
                Answer::NoReleaseTests,
            ),
        ] {
            let (mut spends, own) = (Vec::new(), graded("a", &verdicts));
            let (answer, shown) = request(&Tokens::default(), &mut spends, &own, hour(0));
            assert_eq!(answer, expected);
            assert!(spends.is_empty() && shown.tests.is_empty() && shown.score.is_none());
        }
    }

    #[test]
    fn a_fault_that_a_hand_in_can_provoke_tells_nothing_for_free() {
        let message = "x".into();
        let refused = Verdict::of(GraderFault::ProbeRefused { message });
        let terms = Tokens {
            tokens: 1,
            ..Tokens::default()
        };

        let mut spends = Vec::new();
        for (files, verdict, expected) in [
            ("a", refused.clone(), Answer::SpentInVain),
            ("a", refused.clone(), Answer::GraderFailed),
            ("b", refused, Answer::NoTokenLeft),
            ("c", grader_fault("x"), Answer::NoTokenLeft),
            ("d", Verdict::passed(), Answer::NoTokenLeft),
            ("a", Verdict::passed(), Answer::AlreadyPaid),
        ] {
            let own = graded(files, &[(Visibility::Release, verdict)]);
            assert_eq!(request(&terms, &mut spends, &own, hour(0)).0, expected);
        }
        assert_eq!(spends.len(), 1);
    }

    #[test]
    fn only_the_first_failures_are_named_and_no_secret_test_is_listed() {
        let mut verdicts = vec![(Visibility::Release, wrong("no")); 4];
        verdicts[0].1 = Verdict::passed();
        verdicts.push((Visibility::Secret, wrong("no")));
        let own = graded("a", &verdicts);

        let (_, shown) = request(&Tokens::default(), &mut Vec::new(), &own, hour(0));
        let names: Vec<_> = shown.tests.iter().map(|row| row.name.as_deref()).collect();
        assert_eq!(names, [None, Some("t2"), Some("t3"), None]);
        assert_eq!(shown.tests[3].max_score, None);
    }
}
