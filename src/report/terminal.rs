//! Results for a terminal: a line per test, the explanation under each failure, and a table for a class.
//!
//! It always writes colour. The stream that it is given strips that where there is no terminal.

use super::{Failure, failures, headline, outlook, release_lines, remarks, test_score, total};
use crate::results::{Points, Results, Status, Submission, Test};
use crate::support::text;
use anstyle::{AnsiColor, Style};
use std::io::{self, Write};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const GOOD: Style = AnsiColor::Green.on_default();
const BAD: Style = AnsiColor::Red.on_default();
const UNSURE: Style = AnsiColor::Yellow.on_default();

/// A class table has a column per test up to this many tests.
const MAX_COLUMNS: usize = 12;

pub fn write(out: &mut dyn Write, results: &Results) -> io::Result<()> {
    for (index, submission) in results.submissions.iter().enumerate() {
        write!(out, "{}", if index > 0 { "\n" } else { "" })?;
        write_submission(out, submission)?;
    }
    if results.submissions.len() > 1 {
        writeln!(out)?;
        write_table(out, results)?;
    }
    Ok(())
}

/// One submission's report, without colour.
pub fn plain(submission: &Submission) -> String {
    let mut out = anstream::StripStream::new(Vec::new());
    // Writing to memory cannot fail.
    let _ = write_submission(&mut out, submission);
    String::from_utf8_lossy(&out.into_inner()).into_owned()
}

/// Where a student should start, if anything fails.
pub fn write_first_fix(out: &mut dyn Write, submission: &Submission) -> io::Result<()> {
    let mut failed = submission
        .tests
        .iter()
        .flat_map(|test| test.failures().map(move |check| (test, &check.verdict)));
    match failed.next().filter(|_| submission.withheld.is_none()) {
        Some((test, verdict)) => {
            writeln!(
                out,
                "\n{BOLD}Fix this first:{BOLD:#} {}: {}",
                test.terms.name,
                headline(verdict)
            )
        }
        None => Ok(()),
    }
}

fn write_submission(out: &mut dyn Write, submission: &Submission) -> io::Result<()> {
    let language = submission
        .language
        .as_ref()
        .map_or(String::new(), |language| format!("  ({language})"));
    writeln!(
        out,
        "{BOLD}{}  {}{BOLD:#}{DIM}{language}{DIM:#}",
        submission.id,
        total(submission)
    )?;
    for remark in remarks(submission).iter().filter(|_| !submission.absent) {
        writeln!(out, "  {UNSURE}{remark}{UNSURE:#}")?;
    }
    for note in &submission.notes {
        writeln!(out, "  {DIM}note: {note}{DIM:#}")?;
    }

    let width = |text: &dyn Fn(&Test) -> String| {
        submission
            .tests
            .iter()
            .map(|test| text(test).chars().count())
            .max()
            .unwrap_or(0)
    };
    let (name_width, score_width) = (width(&|test| test.terms.name.clone()), width(&test_score));
    for (test, shown, more) in failures(submission) {
        let (style, sign) = sign(test);
        let remark = match shown.first() {
            Some(failure) => headline(&failure.check.verdict),
            None if test.undecided.is_some() => {
                format!("{DIM}its public checks pass; hidden ones decide{DIM:#}")
            }
            None if test.terms.extra => format!("{DIM}extra credit{DIM:#}"),
            None => String::new(),
        };
        let line = format!(
            "{:name_width$}  {:>score_width$}  {remark}",
            test.terms.name,
            test_score(test)
        );
        writeln!(out, "  {style}{sign}{style:#} {}", line.trim_end())?;
        for (index, failure) in shown.iter().enumerate() {
            if index > 0 {
                writeln!(
                    out,
                    "      {BAD}also:{BAD:#} {}",
                    headline(&failure.check.verdict)
                )?;
            }
            write_details(out, failure)?;
        }
        if more > 0 {
            writeln!(
                out,
                "        {DIM}and {} of this test failed{DIM:#}",
                text::count(more, "more check")
            )?;
        }
    }
    [outlook(submission), release_lines(submission)]
        .concat()
        .iter()
        .try_for_each(|line| writeln!(out, "  {line}"))
}

fn write_details(out: &mut dyn Write, failure: &Failure) -> io::Result<()> {
    match failure.same_as {
        Some(earlier) => writeln!(out, "        {DIM}as under {earlier}{DIM:#}"),
        None => failure
            .check
            .verdict
            .detail_lines()
            .iter()
            .try_for_each(|line| writeln!(out, "{}", format!("        {line}").trim_end())),
    }
}

fn sign(test: &Test) -> (Style, char) {
    match test.status {
        Status::Passed => (GOOD, '✓'),
        Status::Skipped => (DIM, '-'),
        Status::GraderError => (UNSURE, '!'),
        _ if test.score > Points::ZERO => (UNSURE, '✗'),
        _ => (BAD, '✗'),
    }
}

fn write_table(out: &mut dyn Write, results: &Results) -> io::Result<()> {
    let tests = results
        .submissions
        .iter()
        .map(|submission| &submission.tests)
        .max_by_key(|tests| tests.len());
    let names: Vec<&str> = tests
        .into_iter()
        .filter(|tests| tests.len() <= MAX_COLUMNS)
        .flatten()
        .map(|test| test.terms.name.as_str())
        .collect();
    let plain = |text: &str| (Style::new(), text.to_owned());
    let has_policy = results
        .submissions
        .iter()
        .any(|submission| submission.standing.is_some());
    let mut rows = vec![
        ["student"]
            .iter()
            .chain(&names)
            .chain(&["total"])
            .chain(has_policy.then_some(&"final"))
            .map(|name| (BOLD, name.to_string()))
            .collect::<Vec<_>>(),
    ];
    for submission in &results.submissions {
        let cell = |name: &&str| match submission
            .tests
            .iter()
            .find(|test| test.terms.name == *name)
        {
            Some(test) if test.status == Status::GraderError => (UNSURE, "!".into()),
            Some(test) => (sign(test).0, test.score.to_string()),
            None => plain("-"),
        };
        rows.push(
            [plain(&submission.id)]
                .into_iter()
                .chain(names.iter().map(cell))
                .chain([plain(&total(submission))])
                .chain(has_policy.then(|| {
                    plain(
                        &submission
                            .final_score()
                            .map_or("-".into(), |score| score.to_string()),
                    )
                }))
                .collect(),
        );
    }
    let widths: Vec<usize> = (0..rows[0].len())
        .map(|column| {
            rows.iter()
                .map(|row| row[column].1.chars().count())
                .max()
                .unwrap_or(0)
        })
        .collect();
    for row in rows {
        for (column, ((style, text), width)) in row.iter().zip(&widths).enumerate() {
            if column == 0 {
                write!(out, "{style}{text:width$}{style:#}")?
            } else {
                write!(out, "  {style}{text:>width$}{style:#}")?
            }
        }
        writeln!(out)?;
    }
    Ok(())
}
