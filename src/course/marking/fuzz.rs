//! Marking sheets, as a target for fuzzing.

use super::desk::Desk;
use crate::results::{Results, Terms};
use crate::support::sheet::Sheet;

/// No sheet gives a mark out of range, a refused one changes nothing, and what is taken can be
/// written and read again with no change.
pub fn sheet(bytes: &[u8]) {
    let stored = include_str!("../../../tests/release-2/marks/results.json");
    let mut results: Results = serde_json::from_str(stored).expect("valid results");
    let tests = results.submissions[0].tests.iter();
    let tests: Vec<Terms> = tests.map(|test| test.terms.clone()).collect();
    let Ok(sheet) = Sheet::parse("sheet.csv".as_ref(), bytes) else {
        return;
    };

    let mut desk = Desk::default();
    if desk.read_sheet(sheet, &tests, &results).is_err() {
        assert_eq!(desk.revision(), 0);
        return;
    }
    desk.mark(&mut results.submissions);
    for submission in &results.submissions {
        assert!(
            submission
                .score()
                .is_none_or(|it| it <= submission.max_score)
        );
    }

    let (mut written, revision) = (Vec::new(), desk.revision());
    desk.write_sheet(&mut written, &results).expect("no I/O");
    let again = Sheet::parse("again.csv".as_ref(), &written).expect("a valid sheet");
    desk.read_sheet(again, &tests, &results)
        .expect("valid rows");
    assert_eq!(desk.revision(), revision);
}
