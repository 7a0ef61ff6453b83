//! A program and all that it starts, as far as a kind of host can follow them.

use crate::sandbox::limits::{End, Limits};
use std::io;
use std::os::fd::BorrowedFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

/// How often the program's processes are measured.
pub const TICK: Duration = Duration::from_millis(10);

/// The disk is measured once in this many ticks.
pub const DISK_TICKS: u32 = 5;

/// What a program and its descendants use, now or in all.
#[derive(Clone, Copy, Default)]
pub struct Sample {
    pub cpu: Duration,
    pub memory: u64,
    /// Processes and threads.
    pub tasks: u32,
    /// Some task is computing, or would be if it had a core.
    pub is_runnable: bool,
    /// Bytes in files that are open but have no name, which a look at the folder misses.
    pub nameless_bytes: u64,
}

/// Whether some task waits for the terminal in `poll` or `select`.
#[cfg_attr(not(isolation), expect(dead_code, reason = "only /proc tells"))]
pub enum Waiting {
    InPoll,
    NotInPoll,
    /// The host does not tell.
    Unknown,
}

pub trait Family {
    /// A descriptor that becomes readable when the program ends, if the host has such a thing.
    fn end_fd(&self) -> Option<BorrowedFd<'_>>;

    /// How the program itself ended. Without [`Family::end_fd`], this waits up to `patience` for
    /// it.
    fn ended(&mut self, patience: Duration) -> io::Result<Option<End>>;

    fn sample(&mut self, limits: &Limits) -> Sample;

    fn waiting(&mut self) -> Waiting {
        Waiting::Unknown
    }

    /// Kills and reaps whatever is left, and gives the totals.
    fn sweep(&mut self) -> io::Result<Sample>;
}

pub fn end_of(status: ExitStatus) -> End {
    match status.code() {
        Some(code) => End::Exited(code),
        None => End::Signalled(status.signal().unwrap_or(0)),
    }
}
