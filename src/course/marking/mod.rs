//! What staff mark by hand. It comes in through marking sheets or the server's pages, is kept apart
//! from what is computed, and is added to the results each time that they are saved.

mod apply;
mod columns;
mod comments;
mod copies;
mod desk;
mod edits;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod lines;
mod record;
mod rows;
mod screen;
mod students;
mod version;
mod write;

pub use desk::Desk;
pub use record::Field;
pub use screen::Typed;
