//! Results as JUnit XML, for GitLab and Jenkins: a suite for each hand-in, a case for each test.

use super::card::{Card, Report, Showing, TestCard};
use crate::results::Status;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use std::io::{self, Write};

pub fn write(out: &mut dyn Write, report: &Report, showing: &Showing) -> io::Result<()> {
    let mut xml = quick_junit::Report::new(report.assignment());
    for card in report.cards(showing) {
        xml.add_test_suite(suite(report.assignment(), &card));
    }
    xml.serialize(out).map_err(io::Error::other)
}

fn suite(assignment: &str, card: &Card) -> TestSuite {
    let mut cases = Vec::new();
    for test in &card.tests {
        let points = format!("{} points", test.shown_score());
        cases.push(case(&test.terms.name, status(test), &points));
    }

    if let (Some(why), true) = (card.mark.withheld(), card.tests.is_empty()) {
        let error = TestCaseStatus::non_success(NonSuccessKind::Error);
        cases.push(case("(hand-in)", with_reason(error, why, why), ""));
    }
    if card.undecided.is_some() {
        let why = card.closing_lines().join("\n");
        let skipped = with_reason(TestCaseStatus::skipped(), &why, &why);
        cases.push(case("(hidden checks)", skipped, ""));
    }

    let mut suite = TestSuite::new(&card.id);
    for mut case in cases {
        case.set_classname(format!("{assignment}.{}", card.id));
        suite.add_test_case(case);
    }
    suite
}

fn case(name: &str, status: TestCaseStatus, output: &str) -> TestCase {
    let mut case = TestCase::new(name, status);
    case.set_system_out(output);
    case
}

fn status(test: &TestCard) -> TestCaseStatus {
    if let Some(remark) = test.hand_remark() {
        return with_reason(TestCaseStatus::skipped(), &remark, &remark);
    }
    let Some(first) = test.failures.first() else {
        return TestCaseStatus::success();
    };
    let status = match test.status {
        Status::Skipped => TestCaseStatus::skipped(),
        Status::GraderError => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    let shown = test
        .failures
        .iter()
        .take(if test.shows_all { usize::MAX } else { 1 });
    let feedback = Vec::from_iter(shown.map(|it| it.explanation.feedback()));
    with_reason(
        status,
        &first.explanation.headline(),
        &feedback.join("\n\n"),
    )
}

/// GitLab reads the element's body, and Jenkins its message.
fn with_reason(mut status: TestCaseStatus, message: &str, body: &str) -> TestCaseStatus {
    status.set_message(message).set_description(body);
    status
}
