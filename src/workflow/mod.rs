//! What fairmark does for its users, as plain functions that any front door can call. They print
//! nothing: they return what they found, and tell a [`Listener`] how the work goes.

pub mod check;
pub mod debug;
pub mod doctor;
pub mod export;
mod finding;
pub mod grade;
pub mod gradescope;
mod handout;
pub mod import;
mod listener;
pub mod merge;
mod needs;
pub mod pack;
mod reference;
pub mod release;
pub mod remote;
pub mod sample_course;
mod saving;
pub mod scaffold;
pub mod similar;
pub mod submit;
pub mod term;
pub mod verify;

pub use handout::Handout;
pub use listener::{Listener, Notebook, Progress};
pub use saving::{Marking, announce};
