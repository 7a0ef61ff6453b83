//! Results as a table of marks, a row for each student.

use crate::results::{Points, Results, Status, Submission};
use std::io::{self, Write};

/// A spreadsheet would run a cell that starts like a formula.
fn as_text(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}

pub fn write(out: &mut dyn Write, results: &Results) -> io::Result<()> {
    // The mark tells Excel that the names are in UTF-8. Without any such name, scripts are spared it.
    let is_ascii =
        |submission: &Submission| submission.id.is_ascii() && submission.names().is_ascii();
    out.write_all(if results.submissions.iter().all(is_ascii) {
        b""
    } else {
        "\u{feff}".as_bytes()
    })?;
    let mut writer = csv::Writer::from_writer(out);
    let fixed = [
        "id",
        "name",
        "final_score",
        "score",
        "max_score",
        "late_percent",
        "adjustment",
    ];
    writer.write_record(
        fixed
            .into_iter()
            .chain(results.tests.iter().map(String::as_str))
            .chain(["remarks"])
            .map(as_text),
    )?;
    for submission in &results.submissions {
        let standing = submission.standing.as_ref();
        let totals = [
            submission.final_score(),
            submission.score,
            Some(submission.max_score),
            standing.map(|own| own.late_percent),
            standing.map(|own| own.adjustment),
        ];
        let test = |name: &String| {
            submission
                .test(name)
                .filter(|test| test.status != Status::GraderError)
                .map(|test| test.score)
        };
        let numbers = totals
            .into_iter()
            .chain(results.tests.iter().map(test))
            .map(|points| points.map(Points::in_full).unwrap_or_default());
        let mut remarks = super::remarks(submission);
        remarks.extend(
            results
                .is_partial(submission)
                .then(|| "only some tests were graded".into()),
        );
        let remarks = as_text(&remarks.join("; "));
        writer.write_record(
            [as_text(&submission.id), as_text(&submission.names())]
                .into_iter()
                .chain(numbers)
                .chain([remarks]),
        )?;
    }
    writer.flush()
}
