//! Results as Gradescope's `results.json`.
//!
//! It is drawn from a student's views alone, so even the parts that only staff can open there hold
//! no hidden input or answer.

use super::card::{Card, TestCard};
use super::shown::{ShownFailure, ShownTest, shown_tests};
use crate::results::{Points, Status, StudentView};
use serde_json::{Value, json};

/// `now` is what the student may see at once, and `later` what they may see once grades are
/// published. If the hand-in `may_have_provoked` the fault that withholds its mark, the student
/// learns of that fault no sooner than of the check that it is in.
pub fn results(
    now: &StudentView,
    later: &StudentView,
    may_have_provoked: bool,
    extra_data: Value,
) -> Value {
    let (now, later) = (Card::for_student(now), Card::for_student(later));
    let seen_now = now.tests_by_name();

    let mut tests: Vec<Value> = shown_tests(&now).iter().map(visible_entry).collect();
    for test in &later.tests {
        let seen = seen_now.get(test.terms.name.as_str());
        if seen.is_none_or(|seen| seen.undecided.is_some()) {
            tests.push(published_entry(test));
        }
    }

    let mut why_withheld = later.mark.withheld();
    if may_have_provoked {
        tests.splice(0..0, why_withheld.map(withheld_entry));
        why_withheld = now.mark.withheld();
    }

    let mut output = Vec::from_iter(why_withheld.map(not_a_mark));
    output.extend(now.notes.iter().map(|note| format!("Note: {note}")));
    output.extend(now.closing_lines());

    let sum_of_tests = later.tests.iter().map(|test| test.score).sum();
    let score = later.mark.score().unwrap_or(sum_of_tests);
    page(score, output.join("\n"), tests, extra_data)
}

/// Gradescope cannot be told that there is no score, so the words must say it.
pub fn withheld(why: &str, extra_data: Value) -> Value {
    page(Points::ZERO, not_a_mark(why), Vec::new(), extra_data)
}

fn not_a_mark(why: &str) -> String {
    format!(
        "The mark is withheld, and the score shown is not your mark: {why}\n\
         Hand in again, or ask the course staff to grade this again."
    )
}

fn page(score: Points, output: String, tests: Vec<Value>, extra_data: Value) -> Value {
    json!({
        "score": score,
        "output": output,
        "output_format": "text",
        "stdout_visibility": "hidden",
        "tests": tests,
        "extra_data": extra_data,
    })
}

fn visible_entry(shown: &ShownTest) -> Value {
    let mut output: Vec<String> = shown.failures.iter().map(explain).collect();
    if !shown.in_brief.is_empty() {
        output.push(shown.in_brief.join("\n"));
    }
    output.extend(shown.test.work.iter().cloned());
    if let Some(points) = shown.test.undecided {
        output.push(format!("Hidden checks decide {points} more of its points."));
    }
    entry(shown.test, &output.join("\n\n"), "visible")
}

fn published_entry(test: &TestCard) -> Value {
    let output = test
        .failures
        .first()
        .map_or("", |first| &first.explanation.summary);
    entry(test, output, "after_published")
}

/// Staff see it at once.
fn withheld_entry(why: &str) -> Value {
    json!({
        "name": "The mark is withheld",
        "name_format": "text",
        "status": "failed",
        "output": not_a_mark(why),
        "output_format": "text",
        "visibility": "after_published",
    })
}

fn explain(failure: &ShownFailure) -> String {
    let headline = failure.explanation.headline();
    if let Some(earlier) = failure.same_as {
        return format!("{headline} (as under {earlier})");
    }
    let mut lines = vec![headline];
    lines.extend(failure.explanation.detail_lines());
    lines.join("\n")
}

/// A test has a score only once it is decided.
fn entry(test: &TestCard, output: &str, visibility: &str) -> Value {
    let mut entry = json!({
        "name": test.terms.name,
        "name_format": "text",
        "status": if test.status == Status::Passed { "passed" } else { "failed" },
        "output": output,
        "output_format": "text",
        "visibility": visibility,
    });
    if test.undecided.is_none() {
        let terms = &test.terms;
        let max_score = if terms.extra {
            Points::ZERO
        } else {
            terms.max_score
        };
        entry["score"] = json!(test.score);
        entry["max_score"] = json!(max_score);
    }
    entry
}
