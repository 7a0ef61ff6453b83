//! The `dialogue` check: does a program ask and answer as it should, on a terminal?

mod contains;
mod judge;
mod keys;
mod screen;

pub use judge::Dialogue;
