//! Results for GitHub Actions: the log with annotations, the step summary and the step's outputs.

use super::card::{Card, Report, Showing, TestCard};
use super::shown::{ShownTest, shown_tests};
use super::terminal;
use crate::results::{Explanation, Points, Status};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};

/// GitHub shows no more than this many errors for one step.
const MAX_ANNOTATIONS: usize = 10;
/// A little under GitHub's limit of 1 MiB.
const MAX_SUMMARY: usize = 1_000_000;

pub fn write(out: &mut dyn Write, cards: &[Card]) -> io::Result<()> {
    // The report holds what a student's program printed, and the runner would obey a command there.
    let token = format!("fairmark-{:016x}{:016x}", random(), random());
    writeln!(out, "::stop-commands::{token}")?;
    terminal::write(out, cards)?;
    writeln!(out, "::{token}::")?;

    let tests = cards.iter().flat_map(shown_tests);
    for line in tests.flat_map(annotations).take(MAX_ANNOTATIONS) {
        writeln!(out, "{line}")?;
    }
    Ok(())
}

fn random() -> u64 {
    RandomState::new().hash_one(0)
}

fn annotations(shown: ShownTest) -> Vec<String> {
    let mut lines = Vec::new();
    for failure in &shown.failures {
        if failure.same_as.is_none() && shown.test.status != Status::Skipped {
            lines.push(annotation(shown.test, failure.explanation));
        }
    }
    lines
}

fn annotation(test: &TestCard, failure: &Explanation) -> String {
    let place = match &failure.location {
        Some(place) => format!("file={},line={},", as_property(&place.file), place.line),
        None => String::new(),
    };
    let title = as_property(&format!("{} {}", test.terms.name, test.shown_score()));
    let message = as_message(&failure.feedback());
    format!("::error {place}title={title}::{message}")
}

fn as_message(text: &str) -> String {
    text.replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
        .replace("##[", "## [")
}

fn as_property(text: &str) -> String {
    as_message(text).replace(':', "%3A").replace(',', "%2C")
}

/// Text that neither Markdown nor HTML can take for anything else.
fn literal(text: &str) -> String {
    let mut safe = String::new();
    for c in text.chars() {
        if c == '\n' || (c.is_ascii_punctuation() && !",/'".contains(c)) {
            safe += &format!("&#{};", c as u32);
        } else {
            safe.push(c);
        }
    }
    safe
}

/// Markdown for `GITHUB_STEP_SUMMARY`.
pub fn github_summary(report: &Report, showing: &Showing) -> String {
    const CUT: &str = "\n\nThe rest is cut, to fit GitHub's limit. The log has all of it.\n";
    let mut whole = String::new();
    for card in report.cards(showing) {
        for part in summary_parts(report.assignment(), &card) {
            if whole.len() + part.len() > MAX_SUMMARY {
                return whole + CUT;
            }
            whole += &part;
        }
    }
    whole
}

/// One hand-in's section, in pieces between which it may be cut.
fn summary_parts(assignment: &str, card: &Card) -> Vec<String> {
    let [assignment, id, total] = [assignment, &card.id, &card.total()].map(literal);
    let mut parts = vec![format!("## {assignment}: {id}, {total}\n\n")];
    for line in card.remarks().iter().chain(&card.closing_lines()) {
        parts.push(format!("{}\n\n", literal(line)));
    }

    let tests = shown_tests(card);
    parts.push("| | test | points | |\n|---|---|--:|---|\n".into());
    parts.extend(tests.iter().map(table_row));

    for shown in &tests {
        for failure in &shown.failures {
            if failure.same_as.is_none() && !failure.explanation.details.is_empty() {
                let name = literal(&shown.test.terms.name);
                let feedback = literal(&failure.explanation.feedback());
                parts.push(format!("\n### {name}\n\n<pre>{feedback}</pre>\n"));
            }
        }
    }
    parts.push("\n".into());
    parts
}

fn table_row(shown: &ShownTest) -> String {
    let (sign, why) = match (shown.test.hand_remark(), shown.failures.first()) {
        (Some(remark), _) => (shown.test.sign(), literal(&remark)),
        (None, Some(failure)) => ('✗', literal(&failure.explanation.headline())),
        (None, None) => ('✓', String::new()),
    };
    let name = literal(&shown.test.terms.name);
    let score = literal(&shown.test.shown_score());
    format!("| {sign} | {name} | {score} | {why} |\n")
}

/// Lines for `GITHUB_OUTPUT`, if there is just one hand-in.
pub fn github_outputs(report: &Report) -> String {
    let [only] = &report.cards(&Showing::default())[..] else {
        return String::new();
    };
    let score = only.final_score().map(Points::in_full).unwrap_or_default();
    let [max_score, undecided] = [only.max_score, only.undecided.unwrap_or_default()];
    let [max_score, undecided] = [max_score, undecided].map(Points::in_full);
    format!("score={score}\nmax_score={max_score}\nundecided={undecided}\n")
}
