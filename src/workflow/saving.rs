//! Saves marks in an `--out` folder, for `grade` and `merge`.

use super::listener::Listener;
use crate::course::{CourseFiles, Saved};
use crate::results::Results;

/// How scores become a course's marks. What is not given here, the folder remembers.
#[derive(Default)]
pub struct Marking {
    pub files: CourseFiles,
    /// Whether students see how the hidden tests went.
    pub reveal: Option<bool>,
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
    saved.results
}
