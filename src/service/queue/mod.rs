//! The queue of grading. The database says what is owed, so a restart loses only the order.

mod active;
mod errands;
mod line;
mod pace;
mod ticket;
mod workers;

pub use line::{QueueEntry, QueueState};
pub use ticket::{Step, Ticket};
pub use workers::Queue;
