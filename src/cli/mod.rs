//! The command line. A file per command: it parses arguments, calls the library and prints.

mod check;
mod console;
mod doctor;
mod export;
mod grade;
mod gradescope;
mod handout;
mod merge;
mod new;
mod options;
mod pack;
mod release;
mod submit;
mod verify;

use crate::results::{Points, Results};
use crate::support::error::{Error, Result};
use clap::{CommandFactory, Parser, Subcommand};
use std::ffi::OsString;
use std::process::ExitCode;

/// A course autograder: repeatable marks, and each failure explained by its smallest example
#[derive(Parser)]
#[command(name = "fairmark", bin_name = "fairmark", version)]
#[command(after_help = "Examples:
  fairmark new lab1                                  start an assignment
  fairmark grade lab1 --class lab1/submissions       grade a class
  fairmark pack lab1 --for student --out handout     write the handout
  fairmark check                                     as a student, inside the handout

Exit codes: 0 done; 1 a check or a claim failed, or a score is below --fail-under; 2 bad usage or a bad spec;
3 a mark was withheld, or fairmark could not go on.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Args),
    Submit(submit::Args),
    New(new::Args),
    Verify(verify::Args),
    Pack(pack::Args),
    Grade(grade::Args),
    Merge(merge::Args),
    Export(export::Args),
    Release(release::Args),
    Doctor(doctor::Args),
    /// Print a shell's completions
    #[command(after_help = "Example:\n  source <(fairmark completions bash)")]
    Completions {
        shell: clap_complete::Shell,
    },
    #[command(hide = true)]
    Gradescope(gradescope::Args),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    Failure = 1,
    Usage = 2,
    Withheld = 3,
}

impl Exit {
    fn for_marks(results: &Results, fail_under: Option<Points>) -> Exit {
        let scores = || {
            results
                .submissions
                .iter()
                .filter(|submission| !submission.absent)
                .map(|submission| submission.score)
        };
        if scores().any(|score| score.is_none()) {
            Exit::Withheld
        } else if scores().any(|score| score < fail_under) {
            console::note("a score is below --fail-under. Points that are undecided do not count");
            Exit::Failure
        } else {
            Exit::Done
        }
    }
}

pub fn run(args: impl IntoIterator<Item = OsString>) -> ExitCode {
    let exit = match Cli::try_parse_from(args) {
        Ok(cli) => dispatch(cli.command).unwrap_or_else(|error| {
            console::error(&error);
            if matches!(error, Error::Usage(_)) {
                Exit::Usage
            } else {
                Exit::Withheld
            }
        }),
        Err(error) => {
            let _ = error.print();
            if error.use_stderr() {
                Exit::Usage
            } else {
                Exit::Done
            }
        }
    };
    ExitCode::from(exit as u8)
}

fn dispatch(command: Command) -> Result<Exit> {
    match command {
        Command::Check(args) => args.run(),
        Command::Submit(args) => args.run(),
        Command::New(args) => args.run(),
        Command::Verify(args) => args.run(),
        Command::Pack(args) => args.run(),
        Command::Grade(args) => args.run(),
        Command::Merge(args) => args.run(),
        Command::Export(args) => args.run(),
        Command::Release(args) => args.run(),
        Command::Doctor(args) => args.run(),
        Command::Gradescope(args) => args.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "fairmark", &mut script);
            console::print(|out| out.write_all(&script)).map(|()| Exit::Done)
        }
    }
}
