//! Prints results on standard output, and all else on standard error. Colour and the progress bar
//! appear only on a terminal.

use crate::report::{self, Format, Report, Showing};
use crate::support::error::{Context, Error, Result};
use crate::workflow::{Listener, Progress};
use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::time::Duration;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// Prints what a workflow has to tell.
pub struct Console;

impl Listener for Console {
    fn warn(&self, message: &str) {
        tell(AnsiColor::Yellow.on_default().bold(), "warning:", message);
    }

    fn note(&self, message: &str) {
        note(message);
    }

    fn begin(&self, doing: &'static str, steps: usize) -> Progress {
        // A bar would be torn by the lines of the log.
        if tracing::enabled!(Level::INFO) {
            return Box::new(|_| {});
        }
        let bar = progress_bar(doing, steps);
        Box::new(move |steps| bar.inc(steps as u64))
    }
}

pub fn error(error: &Error) {
    tell(
        AnsiColor::Red.on_default().bold(),
        "error:",
        &error.to_string(),
    );
}

pub fn note(message: &str) {
    tell(Style::new().bold(), "note:", message);
}

fn tell(style: Style, label: &str, message: &str) {
    let _ = writeln!(anstream::stderr(), "{style}{label}{style:#} {message}");
}

/// Sends the log of `--verbose` to standard error.
pub fn start_log() {
    // If the program that called fairmark has a log already, the lines go there.
    let _ = tracing_subscriber::fmt()
        .with_writer(io::stderr)
        .log_internal_errors(false)
        .without_time()
        .with_level(false)
        .with_target(false)
        .try_init();
}

/// A server's log has times, and tells how each hand-in is graded only if it `is_verbose`.
pub fn start_server_log(is_verbose: bool) {
    let level = if is_verbose {
        Level::DEBUG
    } else {
        Level::INFO
    };
    let mut targets =
        Targets::new().with_targets([("fairmark::server", level), ("fairmark::service", level)]);
    if is_verbose {
        targets = targets.with_target("fairmark", Level::INFO);
    }

    let log = tracing_subscriber::fmt()
        .with_writer(io::stderr)
        .log_internal_errors(false)
        .with_max_level(level)
        .with_target(false);
    let _ = log.finish().with(targets).try_init();
}

fn progress_bar(doing: &'static str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} [{bar:30}] {pos}/{len} {elapsed}")
        .expect("the template is well formed")
        .progress_chars("=> ");
    let bar = ProgressBar::new(steps as u64)
        .with_message(doing)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear);

    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar
}

/// A reader that has stopped reading, such as `head`, is no error.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(anstream::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.or_grader("write to standard output"),
    }
}

pub fn print_report(report: &Report, format: Format, showing: &Showing) -> Result<()> {
    print(|out| format.write(out, report, showing))?;

    if format == Format::Github {
        append_to_file_named_by(
            "GITHUB_STEP_SUMMARY",
            &report::github_summary(report, showing),
        )?;
        append_to_file_named_by("GITHUB_OUTPUT", &report::github_outputs(report))?;
    }
    Ok(())
}

/// It does nothing if the environment has no such variable.
fn append_to_file_named_by(variable: &str, text: &str) -> Result<()> {
    let path = std::env::var_os(variable).unwrap_or_default();
    if path.is_empty() {
        return Ok(());
    }

    let file = File::options().append(true).create(true).open(path);
    file.and_then(|mut file| file.write_all(text.as_bytes()))
        .or_grader(format_args!("write to {variable}"))
}
