//! Results for GitHub Actions: the log with annotations, the step summary and the step's outputs.

use super::{failures, headline, outlook, release_lines, remarks, terminal, test_score, total};
use crate::results::{Results, Status, Submission};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};

/// GitHub shows no more than this many errors for one step.
const MAX_ANNOTATIONS: usize = 10;
/// A little under GitHub's limit of 1 MiB.
const MAX_SUMMARY: usize = 1_000_000;

pub fn write(out: &mut dyn Write, results: &Results) -> io::Result<()> {
    // What a student's program printed is in the report, and the runner would obey a command there.
    let token = format!(
        "fairmark-{:016x}{:016x}",
        RandomState::new().hash_one(0),
        RandomState::new().hash_one(1)
    );
    writeln!(out, "::stop-commands::{token}")?;
    terminal::write(out, results)?;
    writeln!(out, "::{token}::")?;
    let tests = results.submissions.iter().flat_map(failures);
    let shown =
        tests.flat_map(|(test, shown, _)| shown.into_iter().map(move |failure| (test, failure)));
    for (test, failure) in shown
        .filter(|(test, failure)| failure.same_as.is_none() && test.status != Status::Skipped)
        .take(MAX_ANNOTATIONS)
    {
        let verdict = &failure.check.verdict;
        let place = verdict.location.as_ref().map_or(String::new(), |place| {
            format!("file={},line={},", property(&place.file), place.line)
        });
        writeln!(
            out,
            "::error {place}title={}::{}",
            property(&format!("{} {}", test.terms.name, test_score(test))),
            message(&verdict.feedback())
        )?;
    }
    Ok(())
}

fn message(text: &str) -> String {
    text.replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
        .replace("##[", "## [")
}

fn property(text: &str) -> String {
    message(text).replace(':', "%3A").replace(',', "%2C")
}

/// Text that neither Markdown nor HTML can take for anything else.
fn literal(text: &str) -> String {
    text.chars()
        .map(|c| {
            if c == '\n' || (c.is_ascii_punctuation() && !",/'".contains(c)) {
                format!("&#{};", c as u32)
            } else {
                c.into()
            }
        })
        .collect()
}

/// Markdown for `GITHUB_STEP_SUMMARY`.
pub fn summary(results: &Results) -> String {
    let mut whole = String::new();
    for part in results
        .submissions
        .iter()
        .flat_map(|submission| sections(&results.assignment, submission))
    {
        if whole.len() + part.len() > MAX_SUMMARY {
            return whole + "\n\nThe rest is cut, to fit GitHub's limit. The log has all of it.\n";
        }
        whole += &part;
    }
    whole
}

fn sections(assignment: &str, submission: &Submission) -> Vec<String> {
    let mut parts = vec![format!(
        "## {}: {}, {}\n\n",
        literal(assignment),
        literal(&submission.id),
        literal(&total(submission))
    )];
    parts.extend(
        [
            remarks(submission),
            outlook(submission),
            release_lines(submission),
        ]
        .concat()
        .iter()
        .map(|line| format!("{}\n\n", literal(line))),
    );
    parts.push("| | test | points | |\n|---|---|--:|---|\n".into());
    let tests = failures(submission);
    for (test, shown, _) in &tests {
        let (sign, why) = shown.first().map_or(('✓', String::new()), |failure| {
            ('✗', headline(&failure.check.verdict))
        });
        parts.push(format!(
            "| {sign} | {} | {} | {} |\n",
            literal(&test.terms.name),
            literal(&test_score(test)),
            literal(&why)
        ));
    }
    for (test, shown, _) in &tests {
        let explained = shown.iter().filter(|failure| {
            failure.same_as.is_none() && !failure.check.verdict.details.is_empty()
        });
        parts.extend(explained.map(|failure| {
            format!(
                "\n### {}\n\n<pre>{}</pre>\n",
                literal(&test.terms.name),
                literal(&failure.check.verdict.feedback())
            )
        }));
    }
    parts.push("\n".into());
    parts
}

/// Lines for `GITHUB_OUTPUT`, if there is just one hand-in.
pub fn outputs(results: &Results) -> String {
    let [only] = &results.submissions[..] else {
        return String::new();
    };
    format!(
        "score={}\nmax_score={}\n",
        only.final_score()
            .map(|score| score.in_full())
            .unwrap_or_default(),
        only.max_score.in_full()
    )
}
