//! What staff mark by hand. It comes in through marking sheets, is kept apart from what is
//! computed, and is added to the results each time that they are saved.

mod apply;
mod columns;
mod comments;
mod desk;
mod edits;
mod record;
mod rows;
mod students;
mod version;
mod write;

pub use desk::Desk;
