//! Results as Gradescope's `results.json`. Even what only staff can open there holds no hidden input or answer.

use super::{failures, headline, outlook, release_lines};
use crate::results::{Points, Status, Submission, Test};
use serde_json::{Value, json};

fn entry(test: &Test, output: String, visibility: &str, has_score: bool) -> Value {
    let status = if test.status == Status::Passed {
        "passed"
    } else {
        "failed"
    };
    let mut entry = json!({"name": test.terms.name, "name_format": "text", "status": status, "output": output, "output_format": "text", "visibility": visibility});
    if has_score {
        entry["score"] = json!(test.score);
        entry["max_score"] = json!(if test.terms.extra {
            Points::ZERO
        } else {
            test.terms.max_score
        });
    }
    entry
}

fn page(score: Points, output: String, tests: Vec<Value>, extra_data: Value) -> Value {
    json!({"score": score, "output": output, "output_format": "text", "stdout_visibility": "hidden", "tests": tests, "extra_data": extra_data})
}

/// Gradescope cannot be told that there is no score, so the words must say it.
pub fn withheld(why: &str, extra_data: Value) -> Value {
    page(Points::ZERO, not_a_mark(why), Vec::new(), extra_data)
}

fn not_a_mark(why: &str) -> String {
    format!(
        "The mark is withheld, and the score shown is not your mark: {why}\nHand in again, or ask the course staff to grade this again."
    )
}

/// `now` is what the student may see at once, and `later` what they may see once grades are published.
pub fn results(now: &Submission, later: &Submission, extra_data: Value) -> Value {
    let mut tests = Vec::new();
    for (test, shown, _) in failures(now) {
        let explain = |failure: &super::Failure| match failure.same_as {
            Some(earlier) => format!("{} (as under {earlier})", headline(&failure.check.verdict)),
            None => [
                vec![headline(&failure.check.verdict)],
                failure.check.verdict.detail_lines(),
            ]
            .concat()
            .join("\n"),
        };
        let mut output: Vec<String> = shown.iter().map(explain).collect();
        output.extend(
            test.undecided
                .map(|points| format!("Hidden checks decide {points} more of its points.")),
        );
        tests.push(entry(
            test,
            output.join("\n\n"),
            "visible",
            test.undecided.is_none(),
        ));
    }
    for test in later.tests.iter().filter(|test| {
        now.test(&test.terms.name)
            .is_none_or(|seen| seen.undecided.is_some())
    }) {
        let output = test
            .failures()
            .next()
            .map_or(String::new(), |check| check.verdict.summary.clone());
        tests.push(entry(test, output, "after_published", true));
    }
    let notes = now.notes.iter().map(|note| format!("Note: {note}"));
    let output: Vec<String> = later
        .withheld
        .iter()
        .map(|why| not_a_mark(why))
        .chain(notes)
        .chain(outlook(now))
        .chain(release_lines(now))
        .collect();
    page(
        later
            .score
            .unwrap_or_else(|| later.tests.iter().map(|test| test.score).sum()),
        output.join("\n"),
        tests,
        extra_data,
    )
}
