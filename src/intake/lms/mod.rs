//! The download formats of learning management systems, each told from the names in it.

mod canvas;
mod clues;
mod collected;
mod coursys;
mod gradescope;
mod list;
mod moodle;

pub use clues::Clues;
pub use collected::{Collected, Manifest};
pub use list::{ALL, Lms};
