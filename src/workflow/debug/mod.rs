//! Writes a folder in which a student can run one failing check, in a debugger too.

mod commands;
mod debuggers;
mod folder;
mod makefile;
mod plan;
mod request;

pub use request::{Request, Written, debug, possible_in};
