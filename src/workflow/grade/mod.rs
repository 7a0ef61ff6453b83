//! Grades some hand-ins or a whole class, and saves the marks.

mod destination;
mod hand_ins;
mod prepared;
mod request;

pub use prepared::Prepared;
pub use request::{Audience, Request, ShardChoice};
