//! The `checker` check: the instructor's own program judges an answer that is not unique.

mod interactive;
mod judge;
mod kattis;
mod keys;
mod program;

pub use judge::Checker;
