//! Types a line on a program's terminal whenever the program waits for one.
//!
//! A wait is seen, and not taken from silence. It counts only once the program has read what was
//! typed for it, so a program that loops or sleeps never has one.

use super::family::{Family, Waiting};
use super::sink::poll;
use crate::sandbox::limits::Limits;
use rustix::io::Errno;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::time::{Duration, Instant};

/// On a host that shows no waits, a line is typed after the program has been idle for this long.
const IDLE: Duration = Duration::from_millis(300);

pub struct Typist<'a> {
    keyboard: File,
    /// The program's side of the terminal, which does not block.
    peephole: OwnedFd,
    lines: &'a [String],
    /// How much the program had printed at each wait.
    waits: Vec<u64>,
    /// The same for the line that is typed and not yet read.
    unread: Option<u64>,
    idle_since: Instant,
    has_seen_a_read: bool,
}

impl<'a> Typist<'a> {
    pub fn new(keyboard: File, peephole: OwnedFd, lines: &'a [String]) -> Typist<'a> {
        Typist {
            keyboard,
            peephole,
            lines,
            waits: Vec::new(),
            unread: None,
            idle_since: Instant::now(),
            has_seen_a_read: false,
        }
    }

    /// Whether the program has read all that there is to type.
    pub fn is_done(&mut self) -> bool {
        if self.unread.is_some() && poll([Some(self.peephole.as_fd())], Duration::ZERO) == [false] {
            self.waits.extend(self.unread.take());
            self.idle_since = Instant::now();
        }
        self.waits.len() == self.lines.len()
    }

    pub fn into_waits(mut self) -> Vec<u64> {
        self.is_done();
        self.waits
    }

    pub fn is_waited_for(&mut self, family: &mut dyn Family, limits: &Limits) -> bool {
        if self.unread.is_some() {
            return false;
        }
        let is_read = self.is_being_read();
        if !is_read && self.idle_since.elapsed() < Duration::from_millis(10) {
            return false;
        }

        // A task that has just been woken by the last line is still in its `read`.
        if family.sample(limits).is_runnable {
            self.idle_since = Instant::now();
            return false;
        }
        self.has_seen_a_read |= is_read;
        let is_waiting = self.is_being_read()
            || match family.waiting() {
                Waiting::InPoll => true,
                Waiting::NotInPoll => false,
                Waiting::Unknown => !self.has_seen_a_read && self.idle_since.elapsed() > IDLE,
            };
        is_waiting && !family.sample(limits).is_runnable
    }

    /// Linux lets one task at a time read a terminal, and turns away another that will not wait,
    /// even for no bytes.
    fn is_being_read(&self) -> bool {
        cfg!(target_os = "linux")
            && rustix::io::read(&self.peephole, &mut [0u8; 0]) == Err(Errno::AGAIN)
    }

    /// `printed` is how much the program has printed so far.
    pub fn type_next(&mut self, printed: u64) -> io::Result<()> {
        self.unread = Some(printed);
        self.keyboard
            .write_all(self.lines[self.waits.len()].as_bytes())
    }
}
