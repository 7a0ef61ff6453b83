//! Turns folders, archives and downloads into each student's own files, under the names that the
//! spec expects.
//!
//! An error that is a plain `String` says why one hand-in cannot be read. It withholds that mark,
//! and the rest of the class is still graded.

mod archive;
mod build_output;
mod candidate;
mod class;
mod comments;
mod commits;
mod content;
mod elsewhere;
mod file_names;
mod fixes;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod git;
mod hand_in;
mod leftovers;
mod level;
mod limits;
mod listing;
mod lms;
mod mentions;
mod paths;
mod plain_text;
mod python_library;
mod restore;
mod rivals;
mod search;
mod select;
mod spool;
mod unopened;
mod wrapping;
mod zip;

pub use class::{leave_out, read_class, read_class_with};
pub use commits::{Pick, take_commit};
pub use elsewhere::withhold_if_work_may_be_unread;
pub use file_names::could_take;
pub use fixes::apply_fixes;
pub use hand_in::HandIn;
pub use listing::{files_as_sent, has_file};
pub use lms::{Clues, Collected, Manifest};
pub use paths::clean as clean_path;
pub use rivals::SUBMIT_ARCHIVE;
pub use select::{Work, open};
