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
#[template(path = "report/student.html")]
struct HandInPage<'a> {
    assignment: &'a str,
    card: &'a Card,
    for_staff: bool,
    tests: Vec<ShownTest<'a>>,
    listing: Listing<'a>,
}

pub fn student_page(assignment: &str, view: &StudentView) -> Result<String> {
    draw(
        assignment,
        &Card::for_student(view),
        Listing::default(),
        false,
    )
}

/// `code` is `None` if it was not kept.
pub fn staff_page(
    assignment: &str,
    submission: &Submission,
    code: Option<&[ShownFile]>,
) -> Result<String> {
    let card = Card::for_staff(submission);
    draw(assignment, &card, Listing::of(code, &card), true)
}

fn draw(assignment: &str, card: &Card, listing: Listing, for_staff: bool) -> Result<String> {
    let page = HandInPage {
        assignment,
        card,
        for_staff,
        tests: shown_tests(card),
        listing,
    };
    page.render().or_grader("draw a page")
}
