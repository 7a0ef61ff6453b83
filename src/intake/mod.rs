//! Turns folders, archives and downloads into each student's own files, under the names that the
//! spec expects.
//!
//! An error that is a plain `String` says why one hand-in cannot be read. It withholds that mark,
//! and the rest of the class is still graded.

mod archive;
mod candidate;
mod class;
mod content;
mod file_names;
mod fixes;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod hand_in;
mod leftovers;
mod level;
mod limits;
mod listing;
mod lms;
mod paths;
mod plain_text;
mod select;
mod zip;

pub use class::read_class;
pub use fixes::apply_fixes;
pub use hand_in::HandIn;
pub use listing::has_file;
pub use select::{SUBMIT_ARCHIVE, Work, open};
