//! The pages of an `--out` folder, for staff and for students.

use super::code::CodeShelf;
use crate::report::{self, page_name};
use crate::results::{Results, Reveal, StudentView, Submission};
use crate::support::error::{Context, Result};
use crate::support::files::{remove_abandoned_parts, update_whole};
use crate::support::parallel;
use std::collections::HashSet;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

const STAFF: &str = "staff";
const HAND_INS: &str = "staff/hand-ins";
const STUDENTS: &str = "students";

/// Writes every page, and removes those of anyone who is no longer in the results.
pub fn write_all(folder: &Path, results: &Results, jobs: usize) -> Result<()> {
    let class_page = report::class_page(results)?;
    update_whole(&folder.join(STAFF).join("index.html"), &class_page)?;

    let written = parallel::map(&results.submissions, jobs, |submission| {
        write_both(folder, results, submission)
    });
    written.into_iter().collect::<Result<()>>()?;

    // A page for a student is known to be fairmark's by the page for staff of the same name.
    let ids = results.submissions.iter().map(|own| &own.id);
    let current: HashSet<String> = ids.map(|id| page_name(id)).collect();
    let hand_ins = folder.join(HAND_INS);
    for entry in fs::read_dir(&hand_ins).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.ends_with(".html") && !current.contains(&name) {
            remove(&folder.join(STUDENTS).join(&name))?;
            remove(&entry.path())?;
        }
    }
    Ok(())
}

fn write_both(folder: &Path, results: &Results, submission: &Submission) -> Result<()> {
    let path = folder.join(HAND_INS).join(page_name(&submission.id));
    let shelf = CodeShelf::within(folder);
    let code = submission.files.as_ref().and_then(|hash| shelf.get(hash));
    let page = report::staff_page(&results.assignment, submission, code.as_deref())?;
    update_whole(&path, &page)?;

    let view = StudentView::of(submission, Reveal::outcomes_if(results.revealed));
    write_for_student(folder, &results.assignment, &view)
}

pub fn write_for_student(folder: &Path, assignment: &str, view: &StudentView) -> Result<()> {
    let path = folder.join(STUDENTS).join(page_name(&view.id));
    update_whole(&path, &report::student_page(assignment, view)?)
}

pub fn remove_for_student(folder: &Path, id: &str) -> Result<()> {
    remove(&folder.join(STUDENTS).join(page_name(id)))
}

/// A page that has not changed is not written again, so writing alone would not clear these.
pub fn remove_parts(folder: &Path) {
    for pages in [STAFF, HAND_INS, STUDENTS] {
        remove_abandoned_parts(&folder.join(pages));
    }
}

fn remove(page: &Path) -> Result<()> {
    match fs::remove_file(page) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.or_grader(format_args!("remove {}", page.display())),
    }
}
