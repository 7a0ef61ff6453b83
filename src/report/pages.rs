//! The page of one hand-in, for its student or for staff. It needs no network.

use super::card::{Card, TestCard};
use super::listing::Listing;
use super::shown::{ShownTest, shown_tests};
use crate::results::{Block, ShownFile, Status, StudentView, Submission};
use crate::store::Digest;
use crate::support::error::{Context, Result};
use askama::Template;

/// A file name that is safe in a path and in a link. It is no other id's, even on a file system
/// where letter case does not count.
pub fn page_name(id: &str) -> String {
    let mut safe = String::new();
    for c in id.chars().take(60) {
        let is_safe = c.is_alphanumeric() || "-_.@".contains(c);
        safe.push(if is_safe { c } else { '_' });
    }
    let safe = safe.trim_start_matches(['.', '-']);

    if safe == id && id == id.to_lowercase() {
        format!("{id}.html")
    } else {
        format!("{safe}-{}.html", &Digest::of(&id).to_string()[..6])
    }
}

/// The CSS class that gives a test its colour.
pub fn colour_of(test: &TestCard) -> &'static str {
    match test.status {
        Status::Passed if test.undecided.is_none() => "good",
        Status::Marked if test.score == test.terms.max_score => "good",
        Status::Pending | Status::Marked => "open",
        Status::Passed | Status::Skipped | Status::GraderError => "open",
        _ => "bad",
    }
}

#[derive(Template)]
#[template(path = "report/student.html", blocks = ["part"])]
struct HandInPage<'a> {
    assignment: &'a str,
    card: &'a Card,
    for_staff: bool,
    shows_code: bool,
    tests: Vec<ShownTest<'a>>,
    listing: Listing<'a>,
}

impl<'a> HandInPage<'a> {
    fn new(assignment: &'a str, card: &'a Card, code: Option<&'a [ShownFile]>) -> HandInPage<'a> {
        HandInPage {
            assignment,
            card,
            for_staff: false,
            shows_code: code.is_some(),
            tests: shown_tests(card),
            listing: Listing::of(code, card),
        }
    }
}

pub fn student_page(assignment: &str, view: &StudentView) -> Result<String> {
    let card = Card::for_student(view);
    HandInPage::new(assignment, &card, None)
        .render()
        .or_grader("draw a page")
}

/// `code` is `None` if it was not kept.
pub fn staff_page(
    assignment: &str,
    submission: &Submission,
    code: Option<&[ShownFile]>,
) -> Result<String> {
    let card = Card::for_staff(submission);
    let page = HandInPage {
        for_staff: true,
        shows_code: card.language.is_some(),
        ..HandInPage::new(assignment, &card, code)
    };
    page.render().or_grader("draw a page")
}

/// A report without its heading, to stand inside another page.
pub struct Part {
    /// The raw score, in words.
    pub total: String,
    pub html: String,
}

pub fn student_part(view: &StudentView, code: Option<&[ShownFile]>) -> Result<Part> {
    part(&Card::for_student(view), code, false)
}

pub fn staff_part(submission: &Submission, code: Option<&[ShownFile]>) -> Result<Part> {
    part(&Card::for_staff(submission), code, true)
}

fn part(card: &Card, code: Option<&[ShownFile]>, for_staff: bool) -> Result<Part> {
    let page = HandInPage {
        for_staff,
        ..HandInPage::new("", card, code)
    };
    Ok(Part {
        total: card.total(),
        html: page.as_part().render().or_grader("draw a page")?,
    })
}
