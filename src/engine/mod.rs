//! `Expected` + hand-ins → scored submissions.

pub mod frozen;
mod judge;
mod schedule;
mod session;

pub use schedule::grade;
pub use session::{Session, Settings};
