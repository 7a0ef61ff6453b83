//! The command line. Each command has a file, which parses its arguments, calls one workflow and
//! prints what comes back.

mod check;
mod commands;
mod console;
mod debug;
mod doctor;
mod exit;
mod export;
mod grade;
mod gradescope;
mod merge;
mod new;
mod options;
mod pack;
mod release;
mod similar;
mod submit;
mod term;
mod test_runner;
mod verify;

pub use commands::run;
