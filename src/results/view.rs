//! What a student may see of the results.
//!
//! A view is built field by field, and only here. So a new field of the results stays hidden until
//! someone lists it, and whatever draws a student's page cannot be handed anything else.

use super::course::{Received, Release, Standing};
use super::explanation::Explanation;
use super::hand_mark::{HandMark, LineComment};
use super::marks::{CheckResult, FORMAT, Mark, Results, Submission};
use super::note::Note;
use super::person::Person;
use super::points::Points;
use super::score::{Scores, TestScore, skipped_until};
use super::status::Status;
use super::terms::{Terms, Visibility};
use serde::Serialize;
use std::collections::HashSet;
use std::ops::Not;

/// How much a student learns of hidden checks. Their inputs, answers and output are never shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reveal {
    Nothing,
    /// Their statuses and so the whole score, as after the deadline.
    Outcomes,
}

impl Reveal {
    pub fn outcomes_if(is_revealed: bool) -> Reveal {
        if is_revealed {
            Reveal::Outcomes
        } else {
            Reveal::Nothing
        }
    }

    /// The most hidden kind of check whose outcome the student learns.
    fn known(self) -> Visibility {
        match self {
            Reveal::Nothing => Visibility::Public,
            Reveal::Outcomes => Visibility::Secret,
        }
    }
}

#[derive(Serialize)]
pub struct ClassView {
    format: u32,
    pub assignment: String,
    sandbox: Vec<String>,
    /// Always true. It tells a students' results file from the staff's.
    redacted: bool,
    #[serde(skip_serializing_if = "Not::not")]
    revealed: bool,
    pub submissions: Vec<StudentView>,
}

impl ClassView {
    pub fn of(results: &Results, reveal: Reveal) -> ClassView {
        let submissions = results.submissions.iter();
        ClassView {
            format: FORMAT,
            assignment: results.assignment.clone(),
            sandbox: results.sandbox.clone(),
            redacted: true,
            revealed: reveal == Reveal::Outcomes,
            submissions: submissions
                .map(|submission| StudentView::of(submission, reveal))
                .collect(),
        }
    }
}

/// A submission's state, as a report shows it.
#[derive(Clone, Debug, PartialEq)]
pub enum ShownMark {
    Score(Points),
    Withheld(String),
    Absent,
}

impl ShownMark {
    pub fn of(mark: &Mark) -> ShownMark {
        match mark {
            Mark::Graded { score, .. } => ShownMark::Score(*score),
            Mark::Withheld(why) => ShownMark::Withheld(why.to_string()),
            Mark::Absent => ShownMark::Absent,
        }
    }

    /// 0 for one who is absent, and `None` while the mark is withheld.
    pub fn score(&self) -> Option<Points> {
        match self {
            ShownMark::Score(score) => Some(*score),
            ShownMark::Withheld(_) => None,
            ShownMark::Absent => Some(Points::ZERO),
        }
    }

    pub fn withheld(&self) -> Option<&str> {
        match self {
            ShownMark::Withheld(why) => Some(why),
            ShownMark::Score(_) | ShownMark::Absent => None,
        }
    }
}

#[derive(Debug, PartialEq)]
pub struct StudentView {
    pub id: String,
    /// Private, so that no other module can make a view.
    mark: ShownMark,
    pub max_score: Points,
    pub language: Option<String>,
    pub notes: Vec<Note>,
    pub files: Option<String>,
    pub commit: Option<String>,
    /// These three are shown only with the outcomes of hidden checks.
    pub comment: Option<String>,
    pub line_comments: Vec<LineComment>,
    pub pending: Option<Points>,
    pub people: Vec<Person>,
    pub received: Option<Received>,
    pub standing: Option<Standing>,
    /// The points that hidden checks may yet add, extra credit too.
    pub undecided: Option<Points>,
    /// The answer to a request for a token, if one was made.
    pub release: Option<Release>,
    /// Those that have a check or a hand mark to show.
    pub tests: Vec<TestView>,
}

impl StudentView {
    pub fn of(submission: &Submission, reveal: Reveal) -> StudentView {
        let scores = Scores::of(submission, reveal.known());

        // A submission with no tests has nothing to hide. Any other is marked by the known checks.
        let mark = match scores.fault {
            _ if submission.tests.is_empty() => ShownMark::of(&submission.mark),
            Some(check) => ShownMark::Withheld(own_explanation(check).summary),
            None => ShownMark::Score(scores.total),
        };

        // The final score rests on all the checks, and on all that staff gave by hand.
        let is_revealed = reveal == Reveal::Outcomes;
        let has_hand_marks = submission.tests.iter().any(|it| it.by_hand.is_some());
        let mut standing = submission.standing.clone();
        if let Some(standing) = &mut standing
            && (scores.undecided.is_some() || (has_hand_marks && !is_revealed))
        {
            standing.final_score = None;
        }
        let (mut comment, mut line_comments, mut pending) = (None, Vec::new(), None);
        if is_revealed {
            comment.clone_from(&submission.comment);
            line_comments.clone_from(&submission.line_comments);
            pending = submission.pending();
        }

        StudentView {
            id: submission.id.clone(),
            mark,
            max_score: submission.max_score,
            language: submission.language.clone(),
            notes: submission.notes.clone(),
            files: submission.files.clone(),
            commit: submission.commit.clone(),
            comment,
            line_comments,
            pending,
            people: submission.people.clone(),
            received: submission.received.clone(),
            standing,
            undecided: scores.undecided,
            release: None,
            tests: shown_tests(&scores, reveal),
        }
    }

    pub fn mark(&self) -> &ShownMark {
        &self.mark
    }
}

fn shown_tests(scores: &Scores, reveal: Reveal) -> Vec<TestView> {
    let mut shown: Vec<TestView> = Vec::new();
    let mut hidden_names = HashSet::new();
    for scored in &scores.tests {
        let test = TestView::of(scored, reveal, &hidden_names);
        let is_open_manual = test.terms.manual && test.terms.visibility <= reveal.known();
        if test.checks.is_empty() && !is_open_manual {
            hidden_names.insert(&scored.test.terms.name);
        } else {
            shown.push(test);
        }
    }
    shown
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TestView {
    #[serde(flatten)]
    pub terms: Terms,
    pub status: Status,
    pub score: Points,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undecided: Option<Points>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by_hand: Option<HandMark>,
    pub checks: Vec<CheckView>,
}

impl TestView {
    fn of(scored: &TestScore, reveal: Reveal, hidden_names: &HashSet<&String>) -> TestView {
        let terms = &scored.test.terms;
        let needs = terms.needs.iter();
        let checks = scored.test.checks.iter();
        TestView {
            terms: Terms {
                name: terms.name.clone(),
                max_score: terms.max_score,
                visibility: terms.visibility,
                extra: terms.extra,
                credit: terms.credit,
                needs: needs
                    .filter(|name| !hidden_names.contains(name))
                    .cloned()
                    .collect(),
                manual: terms.manual,
                rubric: terms.rubric.clone(),
            },
            status: scored.status,
            score: scored.score,
            undecided: scored.undecided,
            by_hand: scored.by_hand.cloned(),
            checks: checks
                .filter(|check| check.visibility <= reveal.known())
                .map(|check| CheckView::of(check, scored, reveal))
                .collect(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CheckView {
    pub name: String,
    visibility: Visibility,
    #[serde(skip_serializing_if = "Points::is_one")]
    weight: Points,
    #[serde(flatten, serialize_with = "Explanation::serialize_with_feedback")]
    pub explanation: Explanation,
    #[serde(skip_serializing_if = "Option::is_none")]
    set_aside: Option<Explanation>,
}

impl CheckView {
    fn of(check: &CheckResult, scored: &TestScore, reveal: Reveal) -> CheckView {
        let name = match check.visibility {
            Visibility::Public => check.name.clone(),
            _ => format!("{}/hidden", scored.test.terms.name),
        };

        let mut explanation = own_explanation(check);
        let mut set_aside = None;
        if let Some(needed) = scored.unmet_need {
            let own = std::mem::replace(&mut explanation, skipped_until(needed).explain());
            if reveal == Reveal::Outcomes {
                set_aside = Some(own);
            }
        }

        CheckView {
            name,
            visibility: check.visibility,
            weight: check.weight,
            explanation,
            set_aside,
        }
    }
}

/// A public check is explained in full. Of a hidden one, only the status and the credit are shown.
fn own_explanation(check: &CheckResult) -> Explanation {
    let verdict = check.own_verdict();
    if check.visibility == Visibility::Public {
        return verdict.explain();
    }
    Explanation {
        partial: verdict.partial,
        ..Explanation::brief(verdict.status(), hidden_summary(verdict.status()))
    }
}

fn hidden_summary(status: Status) -> String {
    let limit = match status {
        Status::Passed | Status::Pending | Status::Marked => return String::new(),
        Status::Skipped => return "a hidden check was not needed".into(),
        Status::Wrong => return "a hidden check got a wrong answer".into(),
        Status::BuildFailed => return "the program of a hidden check does not build".into(),
        Status::Crashed => return "the program crashed in a hidden check".into(),
        Status::MemoryError => return "a hidden check found a leak or a memory error".into(),
        Status::GraderError => return "the grader failed in a hidden check".into(),
        Status::CpuLimit => "cpu",
        Status::WallLimit => "wall",
        Status::MemoryLimit => "memory",
        Status::OutputLimit => "output",
        Status::ProcessLimit => "process",
        Status::DiskLimit => "disk",
        Status::WorkLimit => "work",
    };
    format!("the program went over its {limit} limit in a hidden check")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::marks::Withheld;
    use crate::results::testing::{self, SECRET, check, grader_fault, points, submission, test};
    use crate::results::verdict::Verdict;
    use proptest::prelude::*;

    fn json(submission: &Submission, reveal: Reveal) -> String {
        serde_json::to_string(&StudentView::of(submission, reveal)).unwrap()
    }

    #[test]
    fn what_is_for_staff_is_in_no_view() {
        let hidden = check(Visibility::Secret, grader_fault(SECRET));
        let mut graded = submission([test("a", "1", vec![hidden])]);
        graded.spec = Some(SECRET.into());
        let mut kept = graded.clone();
        kept.mark = Mark::Graded {
            score: Points::ONE,
            regrade_failed: Some(Withheld::Stored(SECRET.into())),
        };

        for staff in [graded, kept] {
            assert!(serde_json::to_string(&staff).unwrap().contains(SECRET));
            assert!(!json(&staff, Reveal::Nothing).contains(SECRET));
            assert!(!json(&staff, Reveal::Outcomes).contains(SECRET));
        }
    }

    #[test]
    fn a_hidden_test_is_not_named_by_the_test_that_needs_it() {
        let hidden = test(
            SECRET,
            "1",
            vec![check(Visibility::Secret, Verdict::passed())],
        );
        let mut open = test("b", "1", vec![check(Visibility::Public, Verdict::passed())]);
        open.terms.needs = vec![SECRET.into()];
        assert!(!json(&submission([hidden, open]), Reveal::Nothing).contains(SECRET));
    }

    #[test]
    fn what_staff_gave_by_hand_changes_no_view_until_it_is_revealed() {
        let failed = test(
            "a",
            "2",
            vec![check(Visibility::Public, testing::wrong("no"))],
        );
        let unmarked = submission([failed, testing::manual_test("style", "5")]);
        let mut marked = unmarked.clone();
        marked.comment = Some(SECRET.into());
        for test in &mut marked.tests {
            let (score, reason) = (Points::ONE, Some(SECRET.into()));
            test.by_hand = Some(HandMark {
                score,
                reason,
                ..HandMark::default()
            });
        }
        marked.rescore();

        assert_eq!(
            json(&marked, Reveal::Nothing),
            json(&unmarked, Reveal::Nothing)
        );
        let revealed = StudentView::of(&marked, Reveal::Outcomes);
        assert_eq!(revealed.mark.score(), Some(points("2")));
        assert_eq!(revealed.comment.as_deref(), Some(SECRET));
    }

    proptest! {
        #![proptest_config(crate::support::testing::seeded())]
        #[test]
        fn a_view_does_not_depend_on_hidden_checks_and_bounds_the_score(
            real in testing::submissions(),
        ) {
            let (mut worst, mut best) = (real.clone(), real.clone());
            testing::overrule(&mut worst, Visibility::Release, &testing::wrong(SECRET));
            testing::overrule(&mut best, Visibility::Release, &Verdict::passed());

            let seen = StudentView::of(&real, Reveal::Nothing);
            prop_assert_eq!(&seen, &StudentView::of(&worst, Reveal::Nothing));
            prop_assert_eq!(&seen, &StudentView::of(&best, Reveal::Nothing));

            prop_assert_eq!(seen.mark.score(), worst.score());
            let at_most = worst.score().unwrap() + seen.undecided.unwrap_or_default();
            prop_assert!(best.score().unwrap() - at_most <= points("0.000001"));

            let opened = StudentView::of(&real, Reveal::Outcomes);
            prop_assert_eq!(opened.mark.score(), real.score());
            prop_assert!(!json(&real, Reveal::Nothing).contains(SECRET));
            prop_assert!(!json(&real, Reveal::Outcomes).contains(SECRET));
        }
    }
}
