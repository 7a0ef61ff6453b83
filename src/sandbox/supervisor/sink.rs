//! One of a program's output pipes, and the file that it is drained into.

use crate::sandbox::protocol::TAIL_BYTES;
use rustix::event::{PollFd, PollFlags, Timespec};
use std::collections::VecDeque;
use std::fs::{File, Permissions};
use std::io::{self, PipeReader, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::time::Duration;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    All,
    Tail,
}

pub struct Sink<'a> {
    /// `None` once every writer has closed it.
    pipe: Option<PipeReader>,
    file: &'a File,
    keep: Keep,
    cap: u64,
    bytes_seen: u64,
    tail: VecDeque<u8>,
}

impl<'a> Sink<'a> {
    /// Also gives the end of the pipe that the program writes to.
    pub fn new(file: &'a File, cap: u64, keep: Keep) -> io::Result<(Sink<'a>, File)> {
        let (reader, writer) = io::pipe()?;
        let writer = File::from(OwnedFd::from(writer));
        // A program under another uid can then open /dev/stdout.
        let _ = writer.set_permissions(Permissions::from_mode(0o666));

        Ok((Sink::of(reader.into(), file, cap, keep), writer))
    }

    /// Of a pipe or a terminal that is open already.
    pub fn of(source: OwnedFd, file: &'a File, cap: u64, keep: Keep) -> Sink<'a> {
        Sink {
            pipe: Some(source.into()),
            file,
            keep,
            cap,
            bytes_seen: 0,
            tail: VecDeque::new(),
        }
    }

    pub fn fd(&self) -> Option<BorrowedFd<'_>> {
        self.pipe.as_ref().map(AsFd::as_fd)
    }

    pub fn is_closed(&self) -> bool {
        self.pipe.is_none()
    }

    pub fn is_over_cap(&self) -> bool {
        self.bytes_seen > self.cap
    }

    pub fn bytes_seen(&self) -> u64 {
        self.bytes_seen
    }

    /// Reads once, and says how many bytes that gave.
    pub fn read_once(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(pipe) = &mut self.pipe else {
            return Ok(0);
        };
        let count = pipe.read(buffer)?;

        if count == 0 {
            self.pipe = None;
        } else if self.keep == Keep::Tail {
            self.tail.extend(&buffer[..count]);
            self.tail
                .drain(..self.tail.len().saturating_sub(TAIL_BYTES));
        } else if self.bytes_seen < self.cap {
            self.file.write_all_at(&buffer[..count], self.bytes_seen)?;
        }
        self.bytes_seen += count as u64;
        Ok(count)
    }

    /// Takes what has been written, without waiting for more.
    pub fn drain(&mut self, buffer: &mut [u8]) -> io::Result<()> {
        while !self.is_closed()
            && !self.is_over_cap()
            && poll([self.fd()], Duration::ZERO) == [true]
        {
            self.read_once(buffer)?;
        }
        Ok(())
    }

    /// Takes the rest, and gives the length of what was kept.
    pub fn finish(&mut self, buffer: &mut [u8]) -> io::Result<u64> {
        self.drain(buffer)?;
        match self.keep {
            Keep::All => Ok(self.bytes_seen.min(self.cap)),
            Keep::Tail => {
                self.file.write_all_at(self.tail.make_contiguous(), 0)?;
                Ok(self.tail.len() as u64)
            }
        }
    }
}

/// Waits until one of the descriptors is readable or closed, and says which are.
pub fn poll<const N: usize>(fds: [Option<BorrowedFd>; N], timeout: Duration) -> [bool; N] {
    let mut polled: Vec<PollFd> = fds
        .iter()
        .flatten()
        .map(|fd| PollFd::new(fd, PollFlags::IN))
        .collect();
    let timeout = Timespec::try_from(timeout).unwrap_or_default();
    // An interrupted call reports nothing ready, which is harmless.
    let _ = rustix::event::poll(&mut polled, Some(&timeout));

    let mut is_ready = polled.iter().map(|fd| !fd.revents().is_empty());
    fds.map(|fd| fd.is_some() && is_ready.next() == Some(true))
}
