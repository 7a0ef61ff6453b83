//! The files that a program has open as it starts, and their numbers.

use std::fs::File;
use std::io;
use std::os::fd::{OwnedFd, RawFd};

/// Where a probe reads its requests, and where it writes its answers.
pub const REQUESTS_FD: RawFd = 3;
pub const ANSWERS_FD: RawFd = 4;
pub const TALLY_FD: RawFd = 5;

/// Those that a program starts with.
pub struct Descriptors {
    pub standard: [OwnedFd; 3],
    /// Its requests, and its answers.
    pub of_probe: Option<[OwnedFd; 2]>,
    pub tally: Option<OwnedFd>,
}

#[cfg(isolation)]
pub fn nameless_file() -> io::Result<File> {
    Ok(rustix::fs::memfd_create("input", rustix::fs::MemfdFlags::CLOEXEC)?.into())
}

#[cfg(not(isolation))]
pub fn nameless_file() -> io::Result<File> {
    tempfile::tempfile()
}
