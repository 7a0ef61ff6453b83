//! The term's sheet: a row for each student, a column for each assignment, and the late days.

use super::file::Term;
use super::late_days::LateDays;
use crate::course::export::{check_one_scale, final_mark};
use crate::results::{Results, Submission};
use crate::support::error::Result;
use crate::support::sheet::write_new;
use crate::support::text::list;
use std::io::{self, Write};

pub struct TermSheet {
    /// The headings first.
    rows: Vec<Vec<String>>,
    pub warnings: Vec<String>,
}

/// One student's entry for one assignment.
#[derive(Clone, Default)]
struct Cell {
    /// Empty unless the mark is final.
    mark: String,
    remark: Option<String>,
}

impl TermSheet {
    /// `results` has an entry for each assignment.
    pub fn of(term: &Term, results: &[Option<Results>]) -> Result<TermSheet> {
        let mut days = LateDays::new(term)?;
        let mut columns: Vec<Vec<Cell>> = Vec::new();
        for (assignment, results) in term.assignments.iter().zip(results) {
            let mut column = Vec::new();
            if let Some(results) = results {
                check_one_scale(results, &assignment.marks)?;
                let theirs = days.spend(&results.submissions);
                column.extend(theirs.iter().map(|own| cell(results, own)));
            }
            columns.push(column);
        }

        let mut headings = vec!["id".to_owned(), "name".into()];
        headings.extend(term.assignments.iter().map(|own| own.name.clone()));
        headings.extend(["late_days_spent", "late_days_left", "remarks"].map(String::from));

        let mut sheet = TermSheet {
            rows: vec![headings],
            warnings: Vec::new(),
        };
        let left = days.left(&mut sheet.warnings);
        for (at, person) in days.people().enumerate() {
            let mut row =
                Vec::from([person.label(), person.name.clone()].map(Option::unwrap_or_default));
            let mut remarks = Vec::new();
            for (assignment, column) in term.assignments.iter().zip(&columns) {
                let Cell { mark, remark } = column.get(at).cloned().unwrap_or_default();
                row.push(mark);
                remarks.extend(remark.map(|it| format!("{}: {it}", assignment.name)));
            }
            row.extend([
                days.spent()[at].to_string(),
                left[at].to_string(),
                remarks.join("; "),
            ]);
            sheet.rows.push(row);
        }
        Ok(sheet)
    }

    pub fn students(&self) -> usize {
        self.rows.len() - 1
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        write_new(out, &self.rows)
    }
}

/// `own` are the places of the student's submissions.
fn cell(results: &Results, own: &[usize]) -> Cell {
    let submissions = Vec::from_iter(own.iter().map(|&at| &results.submissions[at]));
    let (mark, remark) = match submissions[..] {
        [] => ("0".into(), Some("no hand-in".into())),
        [only] => mark_of(results, only),
        _ => {
            let ids = list(submissions.iter().map(|own| &own.id));
            (String::new(), Some(format!("{ids} are both theirs")))
        }
    };
    Cell { mark, remark }
}

fn mark_of(results: &Results, submission: &Submission) -> (String, Option<String>) {
    let remark = if submission.is_absent() {
        Some("no hand-in".into())
    } else if submission.is_marked_for_other_files() {
        Some("the files have changed since they were marked by hand".into())
    } else {
        None
    };
    match final_mark(results, submission) {
        Ok(score) => (score.in_full(), remark),
        Err(why) => (String::new(), Some(why)),
    }
}
