//! Results for a terminal: a line for each test, and the explanation under each failure.
//!
//! It always writes colour. The stream that it is given strips that where there is no terminal.

use super::card::{Card, Report, Showing, TestCard};
use super::shown::{ShownTest, shown_tests};
use super::table::{self, BAD, BOLD, DIM, UNSURE, style_of, widest};
use crate::results::{ShownMark, StudentView, Submission};
use crate::support::text::count;
use std::io::{self, Write};

pub fn write(out: &mut dyn Write, cards: &[Card]) -> io::Result<()> {
    for (index, card) in cards.iter().enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        write_card(out, card)?;
    }
    if cards.len() > 1 {
        writeln!(out)?;
        table::write(out, cards)?;
    }
    Ok(())
}

/// One submission's report for staff, without colour.
pub fn plain_text(submission: &Submission) -> String {
    without_colour(&Card::for_staff(submission))
}

pub fn plain_text_for_student(view: &StudentView) -> String {
    without_colour(&Card::for_student(view))
}

fn without_colour(card: &Card) -> String {
    let mut out = anstream::StripStream::new(Vec::new());
    // Writing to memory cannot fail.
    let _ = write_card(&mut out, card);
    String::from_utf8_lossy(&out.into_inner()).into_owned()
}

/// Where a student should start, unless nothing fails: the check's name, and the lines that say so.
pub fn first_fix(report: &Report, showing: &Showing) -> Option<(String, String)> {
    let card = report.cards(showing).pop()?;
    if card.mark.withheld().is_some() {
        return None;
    }
    let (test, first) = card.first_failure()?;
    let (name, headline) = (&test.terms.name, first.explanation.headline());
    let lines = format!("\n{BOLD}Fix this first:{BOLD:#} {name}: {headline}\n");
    Some((first.check.clone(), lines))
}

fn write_card(out: &mut dyn Write, card: &Card) -> io::Result<()> {
    write_heading(out, card)?;

    let name_width = widest(card.tests.iter().map(|test| &test.terms.name));
    let score_width = widest(card.tests.iter().map(TestCard::shown_score));
    for shown in shown_tests(card) {
        let test = shown.test;
        let (name, score, remark) = (&test.terms.name, test.shown_score(), remark(&shown));
        let line = format!("{name:name_width$}  {score:>score_width$}  {remark}");
        let style = style_of(test);
        writeln!(out, "  {style}{}{style:#} {}", test.sign(), line.trim_end())?;
        write_failures(out, &shown)?;
        for line in test.work.iter().chain(&test.rubric_lines()) {
            writeln!(out, "        {DIM}{line}{DIM:#}")?;
        }
    }

    for (index, line) in card.comment_lines().iter().enumerate() {
        let label = if index == 0 { "comment:" } else { "" };
        writeln!(out, "  {BOLD}{label:8}{BOLD:#} {line}")?;
    }
    for line in card.closing_lines() {
        writeln!(out, "  {line}")?;
    }
    Ok(())
}

fn write_heading(out: &mut dyn Write, card: &Card) -> io::Result<()> {
    let language = match &card.language {
        Some(language) => format!("  ({language})"),
        None => String::new(),
    };
    let extra = card.extra_credit().map(|words| format!("  ({words})"));
    let (id, mut total, extra) = (&card.id, card.total(), extra.unwrap_or_default());
    if card.undecided.is_some() && card.tests.iter().any(|test| test.is_in_part) {
        total = "only the checks that you asked for".into();
    }
    writeln!(
        out,
        "{BOLD}{id}  {total}{BOLD:#}{DIM}{language}{extra}{DIM:#}"
    )?;
    write_lead(out, card)?;

    if card.mark != ShownMark::Absent {
        for remark in card.remarks_on_mark() {
            writeln!(out, "  {UNSURE}{remark}{UNSURE:#}")?;
        }
    }
    for note in &card.notes {
        writeln!(out, "  {DIM}note: {note}{DIM:#}")?;
    }
    Ok(())
}

/// The first failure, if it would otherwise stand far down.
fn write_lead(out: &mut dyn Write, card: &Card) -> io::Result<()> {
    let passing = card.tests.iter().take_while(|it| it.failures.is_empty());
    let lines_before = passing.count() + card.notes.len();
    match card.first_failure() {
        Some((test, first)) if lines_before > 1 && card.mark.withheld().is_none() => {
            let (name, headline) = (&test.terms.name, first.explanation.headline());
            writeln!(out, "  {BAD}first failure, in {name}:{BAD:#} {headline}")
        }
        _ => Ok(()),
    }
}

/// What follows a test's score on its line.
fn remark(shown: &ShownTest) -> String {
    if let Some(remark) = shown.test.hand_remark() {
        remark
    } else if let Some(first) = shown.failures.first() {
        first.explanation.headline()
    } else if shown.test.is_in_part {
        format!("{DIM}what you asked for passes{DIM:#}")
    } else if shown.test.undecided.is_some() {
        format!("{DIM}its public checks pass; hidden ones decide{DIM:#}")
    } else if shown.test.terms.extra {
        format!("{DIM}extra credit{DIM:#}")
    } else {
        String::new()
    }
}

fn write_failures(out: &mut dyn Write, shown: &ShownTest) -> io::Result<()> {
    for (index, failure) in shown.failures.iter().enumerate() {
        // The first failure's headline is on the test's own line, unless an override is.
        let headline = failure.explanation.headline();
        if index > 0 {
            writeln!(out, "      {BAD}also:{BAD:#} {headline}")?;
        } else if shown.test.by_hand.is_some() {
            writeln!(out, "      {DIM}the check found:{DIM:#} {headline}")?;
        }
        if let Some(earlier) = failure.same_as {
            writeln!(out, "        {DIM}as under {earlier}{DIM:#}")?;
            continue;
        }
        if shown.test.shows_all {
            writeln!(out, "        {DIM}in {}{DIM:#}", failure.check)?;
        }
        for line in failure.explanation.detail_lines() {
            writeln!(out, "{}", format!("        {line}").trim_end())?;
        }
    }

    for headline in &shown.in_brief {
        writeln!(out, "      {BAD}also:{BAD:#} {headline}")?;
    }
    if shown.more > 0 {
        let more = count(shown.more, "more check");
        writeln!(out, "        {DIM}and {more} of this test failed{DIM:#}")?;
    }
    Ok(())
}
