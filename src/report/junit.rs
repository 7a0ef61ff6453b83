//! Results as JUnit XML, for GitLab and Jenkins: a suite for each hand-in, a case for each test.

use super::{headline, outlook, release_lines, test_score};
use crate::results::{Results, Status, Submission, Test};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use std::io::{self, Write};

pub fn write(out: &mut dyn Write, results: &Results) -> io::Result<()> {
    let mut report = Report::new(&results.assignment);
    report.add_test_suites(
        results
            .submissions
            .iter()
            .map(|submission| suite(&results.assignment, submission)),
    );
    report.serialize(out).map_err(io::Error::other)
}

/// GitLab reads the element's body, and Jenkins its message.
fn with_reason(mut status: TestCaseStatus, message: &str, body: &str) -> TestCaseStatus {
    status.set_message(message).set_description(body);
    status
}

fn status(test: &Test) -> TestCaseStatus {
    let Some(first) = test.failures().next() else {
        return TestCaseStatus::success();
    };
    let status = match test.status {
        Status::Skipped => TestCaseStatus::skipped(),
        Status::GraderError => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    with_reason(status, &headline(&first.verdict), &first.verdict.feedback())
}

fn suite(assignment: &str, submission: &Submission) -> TestSuite {
    let mut cases: Vec<(&str, TestCaseStatus, String)> = submission
        .tests
        .iter()
        .map(|test| {
            (
                test.terms.name.as_str(),
                status(test),
                format!("{} points", test_score(test)),
            )
        })
        .collect();
    if let Some(why) = submission.withheld.as_ref().filter(|_| cases.is_empty()) {
        cases.push((
            "(hand-in)",
            with_reason(TestCaseStatus::non_success(NonSuccessKind::Error), why, why),
            String::new(),
        ));
    }
    if submission.undecided.is_some() {
        let why = [outlook(submission), release_lines(submission)]
            .concat()
            .join("\n");
        cases.push((
            "(hidden checks)",
            with_reason(TestCaseStatus::skipped(), &why, &why),
            String::new(),
        ));
    }
    let mut suite = TestSuite::new(&submission.id);
    for (name, status, points) in cases {
        let mut case = TestCase::new(name, status);
        case.set_classname(format!("{assignment}.{}", submission.id))
            .set_system_out(points);
        suite.add_test_case(case);
    }
    suite
}
