//! Grades some hand-ins or a whole class, and saves the marks.

mod again;
mod destination;
mod hand_ins;
mod prepared;
mod request;

pub use again::mark_again;
pub use prepared::Prepared;
pub use request::{Audience, Request, ShardChoice};
