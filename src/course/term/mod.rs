//! A term: the assignments that `course.toml` lists, the late days that run through them, and the
//! sheet of all their marks.

mod file;
mod late_days;
mod server;
mod sheet;

pub use file::{Term, TermAssignment};
pub use late_days::LateDays;
pub use server::OpenId;
pub use sheet::TermSheet;
