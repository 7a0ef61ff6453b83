//! Results → what people and programs read. A file per format; none of them sees anything but Results.

pub mod csv;
mod format;
pub mod github;
pub mod gradescope;
pub mod html;
pub mod json;
pub mod junit;
pub mod terminal;

pub use format::Format;

use crate::results::{Check, Points, Status, Submission, Test, Verdict};

/// The summary with the student's line, if it names one.
fn headline(verdict: &Verdict) -> String {
    match &verdict.location {
        Some(place) if verdict.summary.starts_with(&place.file) => {
            format!("{} (line {})", verdict.summary, place.line)
        }
        Some(place) => format!("{} ({place})", verdict.summary),
        None => verdict.summary.clone(),
    }
}

fn total(submission: &Submission) -> String {
    match submission.score {
        _ if submission.absent => "no hand-in".into(),
        Some(score) => {
            score.out_of(submission.max_score)
                + &submission
                    .undecided
                    .filter(|points| *points > Points::ZERO)
                    .map_or(String::new(), |points| {
                        format!(" so far, with {} undecided", points.in_full())
                    })
        }
        None => "withheld".into(),
    }
}

/// `?` stands for a score that rests wholly on hidden checks, and `+` follows one that they may raise. A fault of
/// the grader is never shown as a zero.
fn test_score(test: &Test) -> String {
    match (test.undecided, test.score.out_of(test.terms.max_score)) {
        _ if test.status == Status::GraderError => format!("-/{}", test.terms.max_score.in_full()),
        (None, score) => score,
        (Some(_), _) if test.score == Points::ZERO => {
            format!("?/{}", test.terms.max_score.in_full())
        }
        (Some(_), score) => score.replace('/', "+/"),
    }
}

/// What stands beside a score: why it is withheld, and what the course's policy makes of it.
fn remarks(submission: &Submission) -> Vec<String> {
    let mut remarks = Vec::from_iter(submission.absent.then(|| "no hand-in".to_owned()));
    remarks.extend(
        submission
            .withheld
            .iter()
            .map(|why| format!("the mark is withheld: {why}")),
    );
    remarks.extend(
        submission
            .regrade_failed
            .iter()
            .map(|why| format!("this is an earlier mark, since the last regrade failed: {why}")),
    );
    if let Some(standing) = submission
        .standing
        .as_ref()
        .filter(|standing| !standing.reasons.is_empty())
    {
        remarks.extend(standing.reasons.iter().cloned());
        remarks.extend(
            standing
                .final_score
                .map(|score| format!("final score {}", score.out_of(submission.max_score))),
        );
    }
    remarks
}

/// For a student: how the public checks went, and what is still open.
fn outlook(submission: &Submission) -> Vec<String> {
    let Some(points) = submission
        .undecided
        .filter(|_| submission.withheld.is_none())
    else {
        return Vec::new();
    };
    let public_pass = !submission.tests.is_empty()
        && submission
            .tests
            .iter()
            .all(|test| test.status == Status::Passed);
    let open = if points == Points::ONE {
        ": 1 point is still undecided".into()
    } else if points > Points::ZERO {
        format!(": {} points are still undecided", points.in_full())
    } else {
        String::new()
    };
    vec![format!(
        "{}Hidden checks remain{open}.",
        if public_pass {
            "The public checks pass. "
        } else {
            ""
        }
    )]
}

/// What a request for a release token came to.
fn release_lines(submission: &Submission) -> Vec<String> {
    let Some(release) = &submission.release else {
        return Vec::new();
    };
    let mut lines = vec![release.message.clone()];
    lines.extend(
        release
            .score
            .zip(release.max_score)
            .map(|(score, max)| format!("Release tests: {}", score.out_of(max))),
    );
    for (test, number) in release.tests.iter().zip(1..) {
        let name = test
            .name
            .as_ref()
            .map_or(String::new(), |name| format!(", {name},"));
        let points = test.max_score.map_or(String::new(), |points| {
            format!(" (worth {})", points.in_full())
        });
        lines.push(format!(
            "{} number {number}{name} {}{points}",
            if test.passed { '✓' } else { '✗' },
            if test.passed { "passes" } else { "fails" }
        ));
    }
    lines
}

/// A failure that a report shows.
struct Failure<'a> {
    check: &'a Check,
    /// An earlier test under which the same explanation stands already.
    same_as: Option<&'a str>,
}

/// The failures to show under each test, and how many more it has. A cause is explained only once.
fn failures(submission: &Submission) -> Vec<(&Test, Vec<Failure<'_>>, usize)> {
    const MOST: usize = 3;
    let mut explained: Vec<(&Verdict, &str)> = Vec::new();
    let alike = |a: &Verdict, b: &Verdict| {
        a == b
            || (a.status == Status::BuildFailed
                && a.location.is_some()
                && (&a.summary, &a.location) == (&b.summary, &b.location))
    };
    let of_test = |test| {
        let test: &Test = test;
        let (mut shown, mut more) = (Vec::<Failure>::new(), 0);
        for check in test.failures() {
            let verdict = &check.verdict;
            let same_cause = |other: &Failure| {
                alike(&other.check.verdict, verdict)
                    || other.check.verdict.group() == verdict.group()
            };
            if shown.len() == MOST
                || shown.iter().any(same_cause)
                || (verdict.status == Status::Skipped && !shown.is_empty())
            {
                more += usize::from(!matches!(
                    verdict.status,
                    Status::Skipped | Status::BuildFailed | Status::GraderError
                ));
                continue;
            }
            let same_as = explained
                .iter()
                .find(|(earlier, _)| alike(earlier, verdict) && !verdict.details.is_empty())
                .map(|(_, name)| *name);
            explained.push((verdict, &test.terms.name));
            shown.push(Failure { check, same_as });
        }
        (test, shown, more)
    };
    submission.tests.iter().map(of_test).collect()
}
