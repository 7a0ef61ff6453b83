//! The course's policy: a deadline, a late penalty, extensions and manual adjustments. It never
//! changes a raw score.

mod apply;
mod attempts;
mod commits;
mod exceptions;
mod extend;
mod file;
mod period;
mod rules;
mod times;

pub use attempts::Tried;
pub use file::{Counts, Policy, WhichCommit};
pub use rules::Rules;
