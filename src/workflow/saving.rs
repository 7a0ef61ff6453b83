//! Saves marks in an `--out` folder, for `grade`, `merge` and `term`.

use super::listener::Listener;
use crate::course::{Course, CourseFiles, Desk, Origins, OutFolder, Saved, Update};
use crate::results::{Points, Results, Terms};
use crate::support::error::Result;
use crate::support::text::{count, first_few};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// How scores become a course's marks. What is not given here, the folder remembers.
#[derive(Default)]
pub struct Marking {
    pub files: CourseFiles,
    /// Marking sheets to read.
    pub sheets: Vec<PathBuf>,
    /// Whether students see how the hidden tests went.
    pub reveal: Option<bool>,
}

/// Grades nothing, but brings the `earlier` marks in `out` up to date with the course's files and
/// the marking sheets.
pub fn save_again(
    out: &Path,
    earlier: Results,
    tests: Option<Vec<Terms>>,
    marking: &Marking,
    threads: usize,
) -> Result<Saved> {
    let update = Update {
        results: Results {
            submissions: Vec::new(),
            ..earlier
        },
        given: marking.files.clone(),
        course: Course::default(),
        desk: Desk::with_sheets(&marking.sheets)?,
        tests,
        origins: Origins::default(),
        outdated: BTreeSet::new(),
        reveal: marking.reveal,
        is_all_of_a_server: false,
    };
    OutFolder::create(out)?.save(update, threads)
}

pub fn tell_of_identical(results: &Results, listener: &dyn Listener) {
    const MOST: usize = 10;
    for ids in results.identical.iter().take(MOST) {
        listener.note(&format!(
            "{} handed in identical files",
            first_few(ids.clone())
        ));
    }
    if results.identical.len() > MOST {
        let more = count(results.identical.len() - MOST, "more set");
        listener.note(&format!(
            "the class page lists {more} of identical hand-ins"
        ));
    }
}

fn tell_of_pending(results: &Results, listener: &dyn Listener) {
    let submissions = results.submissions.iter();
    let pending = submissions
        .filter(|own| own.pending() > Some(Points::ZERO))
        .count();
    if pending > 0 && results.shard.is_none() {
        listener.note(&format!(
            "still to be marked by hand: {}. Fill in marking.csv in the --out folder, and give it \
             to --marking",
            count(pending, "hand-in")
        ));
    }
}

/// Tells what a save changed, and gives all the results that the folder now holds.
pub fn announce(saved: Saved, listener: &dyn Listener) -> Results {
    listener.warn_of(&saved.warnings);

    if let Some(changes) = &saved.changes {
        if changes.is_empty() {
            listener.note("no mark has changed");
        }
        for change in changes {
            listener.note(change);
        }
    }
    tell_of_identical(&saved.results, listener);
    tell_of_pending(&saved.results, listener);
    saved.results
}
