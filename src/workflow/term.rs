//! Brings the marks of a whole term up to date, and puts them in one sheet.

use super::listener::Listener;
use super::saving::{Marking, save_again};
use crate::course::{CourseFiles, Term, TermAssignment, TermSheet};
use crate::results::Results;
use crate::support::error::Result;
use std::path::Path;

pub fn term(course: &Path, threads: usize, listener: &dyn Listener) -> Result<TermSheet> {
    let term = Term::load(course)?;

    // In this order, each assignment finds the late days that the earlier ones have left.
    let mut all = Vec::new();
    for assignment in &term.assignments {
        all.push(settle(&term, assignment, threads, listener)?);
    }

    let sheet = TermSheet::of(&term, &all)?;
    listener.warn_of(&sheet.warnings);
    Ok(sheet)
}

/// The folder is saved again, so that its pages and its exports agree with the sheet.
fn settle(
    term: &Term,
    assignment: &TermAssignment,
    threads: usize,
    listener: &dyn Listener,
) -> Result<Option<Results>> {
    let name = &assignment.name;
    let Some(earlier) = assignment.results()? else {
        let folder = assignment.marks.display();
        listener.note(&format!(
            "{name} has no marks in {folder} yet, so its column is empty"
        ));
        return Ok(None);
    };

    let files = CourseFiles {
        course: Some(term.path.clone()),
        ..CourseFiles::default()
    };
    let marking = Marking {
        files,
        ..Marking::default()
    };
    let saved = save_again(&assignment.marks, earlier, None, &marking, threads)?;
    for warning in &saved.warnings {
        listener.warn(&format!("{name}: {warning}"));
    }
    for change in saved.changes.iter().flatten() {
        listener.note(&format!("{name}: {change}"));
    }
    Ok(Some(saved.results))
}
