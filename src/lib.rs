//! fairmark, a course autograder. Its interface is its command line: see the README.

#![deny(unsafe_code)]

#[cfg(not(unix))]
compile_error!("fairmark runs on Linux and macOS. On Windows, use WSL.");

mod build;
mod check;
mod cli;
mod course;
mod engine;
#[cfg(any(test, fuzzing))]
mod fuzzing;
mod intake;
mod language;
mod report;
mod results;
mod sandbox;
mod server;
mod service;
mod similarity;
mod spec;
mod store;
mod support;
mod workflow;

use std::ffi::OsString;
use std::process::ExitCode;

/// Runs fairmark with these arguments, the first of which is the program's name.
///
/// Call it first thing in `main`: fairmark starts the running program again to supervise student
/// code, and in that process this function takes over and does not return.
pub fn run(args: impl IntoIterator<Item = OsString>) -> ExitCode {
    sandbox::serve_if_asked();
    cli::run(args)
}
