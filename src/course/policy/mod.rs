//! The course's policy: a deadline, a late penalty, extensions and manual adjustments. It never
//! changes a raw score.

mod apply;
mod commits;
mod exceptions;
mod file;
mod period;
mod times;

pub use file::{Policy, WhichCommit};
