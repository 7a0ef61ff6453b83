//! Lists the commands, and runs the one that is asked for.

use super::exit::Exit;
use super::{
    backup, check, collect, console, debug, doctor, download, export, grade, gradescope, help,
    invite, login, merge, new, pack, release, serve, similar, status, submit, term, token, verify,
};
use crate::support::error::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use std::ffi::OsString;
use std::process::ExitCode;

const AFTER_HELP: &str = "Examples:
  fairmark new lab1                                  start an assignment
  fairmark grade lab1 --class lab1/submissions       grade a class
  fairmark pack lab1 --for student --out handout     write the handout
  fairmark check                                     as a student, inside the handout

Exit codes: 0 done; 1 a check or a claim failed, or a score is below --fail-under; \
2 bad usage or a bad spec;
3 a mark was withheld, or fairmark could not go on.";

/// A course autograder: repeatable marks, and each failure explained by its smallest example
#[derive(Parser)]
#[command(name = "fairmark", bin_name = "fairmark", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Say on standard error what is built, reused and guessed, and why
    #[arg(long, short, global = true)]
    verbose: bool,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Args),
    Debug(debug::Args),
    Submit(submit::Args),
    Login(login::Args),
    Logout(login::LogoutArgs),
    Download(download::Args),
    Status(status::Args),
    Token(token::Args),
    New(new::Args),
    Verify(verify::Args),
    Pack(pack::Args),
    Grade(grade::Args),
    Merge(merge::Args),
    Export(export::Args),
    Similar(similar::Args),
    Term(term::Args),
    Release(release::Args),
    Serve(serve::Args),
    Invite(invite::Args),
    Collect(collect::Args),
    Backup(backup::Args),
    Restore(backup::RestoreArgs),
    Doctor(doctor::Args),
    /// Print a shell's completions
    #[command(after_help = "Example:\n  source <(fairmark completions bash)")]
    Completions {
        shell: clap_complete::Shell,
    },
    #[command(hide = true)]
    Gradescope(gradescope::Args),
}

fn parse(args: impl IntoIterator<Item = OsString>) -> Result<Cli, clap::Error> {
    let matches = help::with_headings(Cli::command()).try_get_matches_from(args)?;
    Cli::from_arg_matches(&matches)
}

pub fn run(args: impl IntoIterator<Item = OsString>) -> ExitCode {
    let cli = match parse(args) {
        Ok(cli) => cli,
        // A request for the help or the version comes this way too.
        Err(error) => {
            let _ = error.print();
            let exit = if error.use_stderr() {
                Exit::Usage
            } else {
                Exit::Done
            };
            return exit.into();
        }
    };

    if cli.verbose && cli.command.shows_a_student_part_of_a_spec() {
        console::note("--verbose is off, since its log would tell a student of the hidden checks");
    } else if matches!(cli.command, Command::Serve(_)) {
        console::start_server_log(cli.verbose);
    } else if cli.verbose {
        console::start_log();
    }

    match cli.command.run() {
        Ok(exit) => exit.into(),
        Err(error) => {
            console::error(&error);
            Exit::for_error(&error).into()
        }
    }
}

impl Command {
    fn shows_a_student_part_of_a_spec(&self) -> bool {
        match self {
            Command::Release(_) => true,
            Command::Grade(args) => args.is_for_students(),
            _ => false,
        }
    }

    fn run(self) -> Result<Exit> {
        match self {
            Command::Check(args) => args.run(),
            Command::Debug(args) => args.run(),
            Command::Submit(args) => args.run(),
            Command::Login(args) => args.run(),
            Command::Logout(args) => args.run(),
            Command::Download(args) => args.run(),
            Command::Status(args) => args.run(),
            Command::Token(args) => args.run(),
            Command::New(args) => args.run(),
            Command::Verify(args) => args.run(),
            Command::Pack(args) => args.run(),
            Command::Grade(args) => args.run(),
            Command::Merge(args) => args.run(),
            Command::Export(args) => args.run(),
            Command::Similar(args) => args.run(),
            Command::Term(args) => args.run(),
            Command::Release(args) => args.run(),
            Command::Serve(args) => args.run(),
            Command::Invite(args) => args.run(),
            Command::Collect(args) => args.run(),
            Command::Backup(args) => args.run(),
            Command::Restore(args) => args.run(),
            Command::Doctor(args) => args.run(),
            Command::Gradescope(args) => args.run(),
            Command::Completions { shell } => print_completions(shell),
        }
    }
}

fn print_completions(shell: clap_complete::Shell) -> Result<Exit> {
    // The generator panics if it cannot write, so it does not write to standard output itself.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "fairmark", &mut script);

    console::print(|out| out.write_all(&script))?;
    Ok(Exit::Done)
}
