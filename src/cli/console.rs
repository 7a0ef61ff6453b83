//! Printing: results on stdout; progress, warnings and errors on stderr. Colour and the bar appear only on a terminal.

use crate::engine::Session;
use crate::intake::HandIn;
use crate::results::Submission;
use crate::support::error::{Context, Error, Result};
use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::io::{self, BufWriter, Write};

fn tell(style: Style, label: &str, message: &str) {
    let _ = writeln!(anstream::stderr(), "{style}{label}{style:#} {message}");
}

pub fn error(error: &Error) {
    tell(
        AnsiColor::Red.on_default().bold(),
        "error:",
        &error.to_string(),
    );
}

pub fn warn(message: &str) {
    tell(AnsiColor::Yellow.on_default().bold(), "warning:", message);
}

pub fn note(message: &str) {
    tell(Style::new().bold(), "note:", message);
}

/// Grades, with a progress bar.
pub fn grade(session: &Session, hand_ins: &[HandIn]) -> Vec<Submission> {
    let bar = progress_bar("grading", hand_ins.len() * session.check_count());
    crate::engine::grade(session, hand_ins, &|checks| bar.inc(checks as u64))
}

/// A reader that has stopped reading, such as `head`, is no error.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(anstream::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.or_grader("write to standard output"),
    }
}

pub fn progress_bar(doing: &'static str, length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} [{bar:30}] {pos}/{len} {elapsed}")
        .map(|style| style.progress_chars("=> "));
    let bar = ProgressBar::new(length as u64)
        .with_message(doing)
        .with_finish(ProgressFinish::AndClear);
    let bar = bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    if !bar.is_hidden() {
        bar.enable_steady_tick(std::time::Duration::from_millis(200));
    }
    bar
}
