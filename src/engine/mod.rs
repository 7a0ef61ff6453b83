//! Grades hand-ins. An [`Engine`] and an [`Assignment`] may be shared between threads and kept for
//! a term. A [`Job`] is one piece of grading, and all that it remembers ends with it.

mod assignment;
mod blame;
mod diagnosis;
pub mod frozen;
mod grading;
mod host;
mod job;
mod judge;
mod outcome;
mod schedule;
mod secrets;
mod starts;
#[cfg(test)]
mod testing;

pub use assignment::Assignment;
pub use host::{CacheSettings, Engine, Settings};
pub use job::{Job, ReferenceResult};
pub use secrets::places_of_answers;
