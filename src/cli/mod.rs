//! The command line. Each command has a file, which parses its arguments, calls one workflow and
//! prints what comes back.

mod backup;
mod check;
mod collect;
mod commands;
mod console;
mod debug;
mod doctor;
mod download;
mod exit;
mod export;
mod grade;
mod gradescope;
mod help;
mod invite;
mod login;
mod merge;
mod new;
mod options;
mod pack;
mod release;
mod remote;
mod serve;
mod similar;
mod status;
mod submit;
mod term;
mod test_runner;
mod token;
mod verify;

pub use commands::run;
