//! The `suite` check: a course's own tests, in a framework such as pytest or JUnit.

mod bench;
mod conceal;
mod excerpt;
mod feedback;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod harness;
mod judge;
mod keys;
pub mod patterns;
mod progress;
mod resolve;
mod session;
mod sides;
mod sources;
mod written;

pub use bench::Bench;
pub use harness::Harness;
pub use judge::Suite;
pub use progress::Tried;
pub use session::Until;
pub use sources::{framework_for, library_name};
