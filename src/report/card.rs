//! A report card: what every format shows of one submission, whether staff or a student reads it.

use super::release::revealed_lines;
use crate::results::{
    ClassView, Explanation, HandMark, LineComment, Person, Points, Release, Results, ShownMark,
    Standing, Status, StudentView, Submission, Terms, WorkDone, covers,
};
use std::collections::HashMap;

/// Results, as one audience may see them.
pub enum Report {
    Staff(Box<Results>),
    Students(ClassView),
}

impl Report {
    pub(super) fn assignment(&self) -> &str {
        match self {
            Report::Staff(results) => &results.assignment,
            Report::Students(view) => &view.assignment,
        }
    }

    pub(super) fn cards(&self, showing: &Showing) -> Vec<Card> {
        let mut cards: Vec<Card> = match self {
            Report::Staff(results) => results.submissions.iter().map(Card::for_staff).collect(),
            Report::Students(view) => view.submissions.iter().map(Card::for_student).collect(),
        };
        for card in &mut cards {
            card.show(showing);
        }
        cards
    }

    /// The mark of each submission, as this audience sees it.
    pub fn marks(&self) -> Vec<ShownMark> {
        match self {
            Report::Staff(results) => {
                let submissions = results.submissions.iter();
                submissions.map(|own| ShownMark::of(&own.mark)).collect()
            }
            Report::Students(view) => {
                let submissions = view.submissions.iter();
                submissions.map(|own| own.mark().clone()).collect()
            }
        }
    }
}

/// Which failures a report explains. By default it is the smallest of each cause.
#[derive(Clone, Default)]
pub struct Showing {
    pub is_all: bool,
    /// As `--test` gave them. Of a test in which one names checks, only those are shown.
    pub names: Vec<String>,
}

pub struct Card {
    pub id: String,
    pub names: String,
    pub mark: ShownMark,
    pub max_score: Points,
    pub undecided: Option<Points>,
    pub pending: Option<Points>,
    pub comment: Option<String>,
    pub line_comments: Vec<LineComment>,
    pub language: Option<String>,
    pub notes: Vec<String>,
    /// For staff: those of the notes that are guesses, if the hand-in lacks full marks.
    guesses: Vec<String>,
    pub standing: Option<Standing>,
    pub regrade_failed: Option<String>,
    pub release: Option<Release>,
    pub tests: Vec<TestCard>,
}

pub struct TestCard {
    pub terms: Terms,
    pub status: Status,
    pub score: Points,
    pub undecided: Option<Points>,
    pub by_hand: Option<HandMark>,
    /// One for each check that did not pass, the smallest first.
    pub failures: Vec<Failure>,
    /// Each of them is to be explained.
    pub shows_all: bool,
    /// Only some of its checks were asked for.
    pub is_in_part: bool,
    /// A line for each check that passed within a limit on work.
    pub work: Vec<String>,
}

pub struct Failure {
    pub check: String,
    pub explanation: Explanation,
}

fn smallest_first(checks: impl Iterator<Item = (String, Explanation)>) -> Vec<Failure> {
    let failures = checks.filter(|(_, explanation)| explanation.status != Status::Passed);
    let mut failures =
        Vec::from_iter(failures.map(|(check, explanation)| Failure { check, explanation }));
    failures.sort_by_cached_key(|it| it.explanation.rank());
    failures
}

impl Card {
    fn show(&mut self, showing: &Showing) {
        for test in &mut self.tests {
            let name = &test.terms.name;
            let has_named_checks = showing.names.iter().any(|it| covers(name, it));
            test.is_in_part = has_named_checks && !showing.names.contains(name);
            test.shows_all = showing.is_all;

            if test.is_in_part {
                let is_named = |check: &str| showing.names.iter().any(|it| covers(it, check));
                test.failures.retain(|it| is_named(&it.check));
            }
        }
    }

    /// The failure that a student should start at, and its test.
    pub fn first_failure(&self) -> Option<(&TestCard, &Failure)> {
        let mut tests = self.tests.iter().filter(|test| test.by_hand.is_none());
        tests.find_map(|test| Some((test, test.failures.first()?)))
    }

    pub fn for_staff(submission: &Submission) -> Card {
        let tests = submission.tests.iter().map(|test| TestCard {
            terms: test.terms.clone(),
            status: test.status,
            score: test.score,
            undecided: None,
            by_hand: test.by_hand.clone(),
            failures: smallest_first(
                (test.checks.iter().filter(|it| !it.verdict.is_pass()))
                    .map(|it| (it.name.clone(), it.verdict.explain())),
            ),
            shows_all: false,
            is_in_part: false,
            work: work_lines(
                test.checks
                    .iter()
                    .map(|it| (&it.name, it.verdict.status(), it.verdict.work)),
            ),
        });
        Card {
            id: submission.id.clone(),
            names: submission.names(),
            mark: ShownMark::of(&submission.mark),
            max_score: submission.max_score,
            undecided: None,
            pending: submission.pending(),
            comment: submission.comment.clone(),
            line_comments: submission.line_comments.clone(),
            language: submission.language.clone(),
            notes: submission.notes.iter().map(ToString::to_string).collect(),
            guesses: costly_guesses(submission),
            standing: submission.standing.clone(),
            regrade_failed: submission.regrade_failed().map(ToString::to_string),
            release: None,
            tests: tests.collect(),
        }
    }

    pub fn for_student(view: &StudentView) -> Card {
        let tests = view.tests.iter().map(|test| {
            let checks = test.checks.iter();
            TestCard {
                terms: test.terms.clone(),
                status: test.status,
                score: test.score,
                undecided: test.undecided,
                by_hand: test.by_hand.clone(),
                failures: smallest_first(
                    checks.map(|it| (it.name.clone(), it.explanation.clone())),
                ),
                shows_all: false,
                is_in_part: false,
                work: work_lines(
                    test.checks
                        .iter()
                        .map(|it| (&it.name, it.explanation.status, it.explanation.work)),
                ),
            }
        });
        Card {
            id: view.id.clone(),
            names: Person::names(&view.people),
            mark: view.mark().clone(),
            max_score: view.max_score,
            undecided: view.undecided,
            pending: view.pending,
            comment: view.comment.clone(),
            line_comments: view.line_comments.clone(),
            language: view.language.clone(),
            notes: view.notes.iter().map(ToString::to_string).collect(),
            guesses: Vec::new(),
            standing: view.standing.clone(),
            regrade_failed: None,
            release: view.release.clone(),
            tests: tests.collect(),
        }
    }

    pub fn tests_by_name(&self) -> HashMap<&str, &TestCard> {
        let tests = self.tests.iter();
        tests.map(|test| (test.terms.name.as_str(), test)).collect()
    }

    /// The score after the course's policy, if there is one.
    pub fn final_score(&self) -> Option<Points> {
        match &self.standing {
            Some(standing) => standing.final_score,
            None => self.mark.score(),
        }
    }

    /// The raw score in words, such as `7/10`.
    pub fn total(&self) -> String {
        let score = match &self.mark {
            ShownMark::Absent => return "no hand-in".into(),
            ShownMark::Withheld(_) => return "withheld".into(),
            ShownMark::Score(score) => score.out_of(self.max_score),
        };
        match (self.undecided, self.pending) {
            (Some(points), _) if points > Points::ZERO => {
                format!("{score} so far, with {} undecided", points.in_full())
            }
            (_, Some(points)) if points > Points::ZERO => {
                format!("{score} so far, with {} to mark", points.in_full())
            }
            _ => score,
        }
    }

    /// The extra credit in the score, if that would make another test's loss hard to see.
    pub fn extra_credit(&self) -> Option<String> {
        let (extra, usual): (Vec<_>, Vec<_>) = self.tests.iter().partition(|it| it.terms.extra);
        let earned: Points = extra.iter().map(|test| test.score).sum();
        let has_lost = usual.iter().any(|test| !test.failures.is_empty());
        let is_shown = earned > Points::ZERO && has_lost && self.mark.withheld().is_none();
        is_shown.then(|| format!("{} of that is extra credit", earned.in_full()))
    }

    /// What stands beside the score where the notes are not shown, as in a table of the class.
    pub fn remarks(&self) -> Vec<String> {
        let mut remarks = self.remarks_on_mark();
        if self.has_pending_points() {
            remarks.push(format!(
                "{} still to mark",
                self.pending.unwrap_or_default()
            ));
        }
        for guess in &self.guesses {
            remarks.push(format!("a guess may have cost points: {guess}"));
        }
        remarks
    }

    /// Why the mark is withheld, and what the course's policy makes of it.
    pub fn remarks_on_mark(&self) -> Vec<String> {
        let mut remarks = match &self.mark {
            ShownMark::Score(_) => vec![],
            ShownMark::Withheld(why) => vec![format!("the mark is withheld: {why}")],
            ShownMark::Absent => vec!["no hand-in".to_owned()],
        };
        if let Some(why) = &self.regrade_failed {
            remarks.push(format!(
                "this is an earlier mark, since the last regrade failed: {why}"
            ));
        }
        remarks.extend(self.remark_on_changed_files());
        if let Some(standing) = &self.standing
            && !standing.reasons.is_empty()
        {
            remarks.extend(standing.reasons.iter().cloned());
            if let (Some(score), false) = (standing.final_score, self.has_pending_points()) {
                remarks.push(format!("final score {}", score.out_of(self.max_score)));
            }
        }
        remarks
    }

    /// For a student: how the public checks went, and what is still open.
    pub fn outlook(&self) -> Option<String> {
        let points = self.undecided?;
        if self.mark.withheld().is_some() || self.tests.iter().any(|test| test.is_in_part) {
            return None;
        }

        let mut automatic = self.tests.iter().filter(|it| !it.terms.manual).peekable();
        let mut sentences = Vec::new();
        if automatic.peek().is_some() && automatic.all(|test| test.status == Status::Passed) {
            sentences.push("The public checks pass.".to_owned());
        }

        let by_hand = self.undecided_by_hand();
        match points - by_hand {
            Points::ZERO if by_hand > Points::ZERO => {}
            Points::ZERO => sentences.push("Hidden checks remain.".into()),
            Points::ONE => {
                sentences.push("Hidden checks remain: 1 point is still undecided.".into())
            }
            hidden => sentences.push(format!(
                "Hidden checks remain: {} points are still undecided.",
                hidden.in_full()
            )),
        }
        match by_hand {
            Points::ZERO => {}
            Points::ONE => sentences.push("Staff mark 1 point by hand.".into()),
            _ => sentences.push(format!("Staff mark {} points by hand.", by_hand.in_full())),
        }
        Some(sentences.join(" "))
    }

    /// What a request for a release token came to.
    pub fn release_lines(&self) -> Vec<String> {
        let Some(release) = &self.release else {
            return Vec::new();
        };
        let mut lines = vec![release.message.clone()];
        lines.extend(revealed_lines(release));
        lines
    }

    /// The lines that end a student's report: the outlook, and what a token revealed.
    pub fn closing_lines(&self) -> Vec<String> {
        let outlook = self.outlook().into_iter();
        outlook.chain(self.release_lines()).collect()
    }
}

/// Of many checks, only those that came nearest to their limits are shown.
fn work_lines<'a>(
    checks: impl Iterator<Item = (&'a String, Status, Option<WorkDone>)>,
) -> Vec<String> {
    const MOST: usize = 3;
    let mut passed = Vec::new();
    for (name, status, work) in checks {
        if let (Status::Passed, Some(work)) = (status, work) {
            passed.push((name, work));
        }
    }
    if passed.len() > MOST {
        let share = |work: &WorkDone| work.steps as f64 / work.limit as f64;
        passed.sort_by(|(_, a), (_, b)| share(b).total_cmp(&share(a)));
    }
    let shown = passed.iter().take(MOST);
    shown
        .map(|(name, work)| format!("{name} did {work}"))
        .collect()
}

fn costly_guesses(submission: &Submission) -> Vec<String> {
    if has_full_marks(submission) {
        return Vec::new();
    }
    let guesses = submission.notes.iter().filter(|note| note.is_guess());
    guesses.map(ToString::to_string).collect()
}

/// Extra credit is not needed for that, and does not make up for another test.
fn has_full_marks(submission: &Submission) -> bool {
    let mut tests = submission.tests.iter().filter(|test| !test.terms.manual);
    submission.withheld().is_none()
        && tests.all(|test| test.terms.extra || test.score >= test.terms.max_score)
}

impl TestCard {
    pub fn sign(&self) -> char {
        match self.status {
            Status::Passed => '✓',
            Status::Skipped => '-',
            Status::GraderError => '!',
            Status::Pending => '?',
            Status::Marked => '✎',
            _ => '✗',
        }
    }

    /// `?` stands for a score that rests wholly on hidden checks, and `+` follows one that they may
    /// raise. A fault of the grader is never shown as a zero.
    pub fn shown_score(&self) -> String {
        let max = self.terms.max_score;
        if self.status == Status::GraderError {
            return format!("-/{}", max.in_full());
        }
        match self.undecided.is_some() || self.status == Status::Pending {
            false => self.score.out_of(max),
            true if self.score == Points::ZERO => format!("?/{}", max.in_full()),
            true => self.score.out_of(max).replace('/', "+/"),
        }
    }
}
