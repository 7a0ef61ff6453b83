//! Results as a table of marks, with a row for each student.

use super::card::Card;
use crate::results::{Points, Results, Status, Submission};
use crate::support::sheet::as_text;
use std::io::{self, Write};

const FIRST_COLUMNS: [&str; 7] = [
    "id",
    "name",
    "final_score",
    "score",
    "max_score",
    "late_percent",
    "adjustment",
];

pub fn write(out: &mut dyn Write, results: &Results) -> io::Result<()> {
    // A byte-order mark tells Excel that the names are in UTF-8. Where they are all ASCII, scripts
    // are spared it.
    let mut submissions = results.submissions.iter();
    if !submissions.all(|own| own.id.is_ascii() && own.names().is_ascii()) {
        out.write_all("\u{feff}".as_bytes())?;
    }

    let mut headings = FIRST_COLUMNS.to_vec();
    headings.extend(results.tests.iter().map(String::as_str));
    headings.push("remarks");

    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(headings.into_iter().map(as_text))?;
    for submission in &results.submissions {
        writer.write_record(row(results, submission))?;
    }
    writer.flush()
}

fn row(results: &Results, submission: &Submission) -> Vec<String> {
    let standing = submission.standing.as_ref();
    let mut row = vec![
        as_text(&submission.id),
        as_text(&submission.names()),
        number(submission.final_score()),
        number(submission.score()),
        number(Some(submission.max_score)),
        number(standing.map(|own| own.late_percent)),
        number(standing.map(|own| own.adjustment)),
    ];

    let tests = submission.tests_by_name();
    for name in &results.tests {
        row.push(match tests.get(name.as_str()) {
            Some(test) if !matches!(test.status, Status::GraderError | Status::Pending) => {
                test.score.in_full()
            }
            _ => String::new(),
        });
    }

    let mut remarks = Card::for_staff(submission).remarks();
    if results.is_partial(submission) {
        remarks.push("only some tests were graded".into());
    }
    row.push(as_text(&remarks.join("; ")));
    row
}

fn number(points: Option<Points>) -> String {
    points.map(Points::in_full).unwrap_or_default()
}
