//! Runs trials as `cargo test` would, so that `fairmark verify` can also be a test target.

use super::console;
use crate::support::error::{Context, Result};
use libtest_mimic::{Arguments, ColorSetting, Conclusion, FormatSetting, Trial};
use std::io::{self, PipeReader, Read};
use std::num::NonZeroUsize;
use std::os::fd::AsRawFd;

/// What `cargo test` and `cargo nextest` pass to a test target.
#[derive(clap::Args)]
pub struct TestRunnerFlags {
    /// A filter is meant for all targets, so it is no error if it matches nothing here.
    #[arg(long, hide = true)]
    pub as_test_target: bool,
    #[arg(long, hide = true)]
    ignored: bool,
    #[arg(long, hide = true, action = clap::ArgAction::Count)]
    #[arg(aliases = ["no-capture", "show-output", "include-ignored"])]
    nocapture: u8,
    #[arg(long, short, hide = true)]
    quiet: bool,
    #[arg(long, hide = true)]
    test_threads: Option<NonZeroUsize>,
    #[arg(long, hide = true)]
    format: Option<FormatSetting>,
    #[arg(long, hide = true)]
    color: Option<ColorSetting>,
}

impl TestRunnerFlags {
    /// They pick every trial, and run on so many `threads` unless a flag says otherwise.
    pub fn arguments(&self, threads: usize) -> Arguments {
        Arguments {
            ignored: self.ignored,
            quiet: self.quiet,
            format: self.format,
            color: self.color,
            test_threads: Some(self.test_threads.map_or(threads, usize::from)),
            ..Arguments::default()
        }
    }
}

/// Whether the filters let a trial of this name through.
pub fn is_chosen(name: &str, arguments: &Arguments) -> bool {
    !arguments.is_filtered_out(&Trial::test(name, || Ok(())))
}

/// libtest-mimic panics if it cannot write, as under `| head`. So it writes to a pipe of ours,
/// which is always read.
pub fn run_trials(arguments: &Arguments, trials: Vec<Trial>) -> Result<Conclusion> {
    let (reader, writer) = io::pipe().or_grader("make a pipe")?;
    let mut arguments = arguments.clone();
    arguments.logfile = Some(format!("/dev/fd/{}", writer.as_raw_fd()));

    // The console strips the colour again where there is no terminal.
    if arguments.color != Some(ColorSetting::Never) {
        arguments.color = Some(ColorSetting::Always);
    }

    let printer = std::thread::spawn(move || print_all(reader));
    let conclusion = libtest_mimic::run(&arguments, trials);
    drop(writer);

    printer.join().unwrap_or(Ok(()))?;
    Ok(conclusion)
}

/// Prints each piece as it comes, and reads to the end even if printing fails.
fn print_all(mut reader: PipeReader) -> Result<()> {
    // One stream takes all of it, since a piece may end inside a colour code or a character.
    let printed = console::print(|out| {
        let mut piece = [0; 4096];
        loop {
            let length = reader.read(&mut piece)?;
            if length == 0 {
                return Ok(());
            }
            out.write_all(&piece[..length])?;
            out.flush()?;
        }
    });

    let _ = io::copy(&mut reader, &mut io::sink());
    printed
}
