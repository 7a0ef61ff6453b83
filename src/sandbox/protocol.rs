//! What the harness and a supervisor say to each other: a line of JSON each way for each run.

use super::layers::Gaps;
use crate::support::units::{Size, Time};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::io::{self, BufRead, Write};
use std::path::PathBuf;
use std::time::Duration;

/// The name under which this binary acts as a supervisor.
pub const SUPERVISOR: &str = "fairmark-supervisor";

/// However starved a program is, it is stopped after this many times its wall-clock limit.
pub const PATIENCE: u32 = 10;

/// Files in a worker's folder. The program itself sees only `WORK`.
pub const WORK: &str = "work";
pub const INPUTS: [&str; 2] = ["stdin", "requests"];
pub const OUTPUTS: [&str; 3] = ["stdout", "stderr", "answers"];

/// An index into [`OUTPUTS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
    Answers,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Time,
    pub wall: Time,
    pub memory: Size,
    /// `None` leaves the cap to the check.
    pub output: Option<Size>,
    pub processes: u32,
    pub disk: Size,
    pub files: u32,
}

impl Limits {
    pub const RUN: Limits = Limits {
        cpu: Time::secs(5),
        wall: Time::secs(11),
        memory: Size::mib(512),
        output: None,
        processes: 64,
        disk: Size::mib(64),
        files: 1000,
    };

    pub const BUILD: Limits = Limits {
        cpu: Time::secs(60),
        wall: Time::secs(121),
        memory: Size::mib(2048),
        output: Some(Size::mib(16)),
        processes: 512,
        disk: Size::mib(512),
        files: 10_000,
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Limit {
    Cpu,
    Wall,
    Memory,
    Output,
    Processes,
    Disk,
    Files,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    Exited(i32),
    Signalled(i32),
    Over(Limit),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    /// Time on the clock, less what was spent waiting for a core.
    pub wall: Duration,
    /// The peak, in bytes.
    pub memory: u64,
}

impl Usage {
    pub fn max(self, other: Usage) -> Usage {
        Usage {
            cpu: self.cpu.max(other.cpu),
            wall: self.wall.max(other.wall),
            memory: self.memory.max(other.memory),
        }
    }
}

/// The first message to a supervisor.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub folder: PathBuf,
    pub tools: Vec<PathBuf>,
    /// Sorted, with no links in them.
    pub secrets: Vec<PathBuf>,
    /// Layers not to try.
    pub gaps: Gaps,
}

/// The answer to [`Setup`].
#[derive(Serialize, Deserialize)]
pub struct Ready {
    /// The work folder, as programs see it.
    pub work: PathBuf,
    pub uid: Option<u32>,
    pub gaps: Gaps,
}

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub command: Vec<String>,
    pub env: Vec<(String, String)>,
    pub limits: Limits,
    /// The length of each of [`INPUTS`] that the program gets.
    pub inputs: [Option<u64>; 2],
}

#[derive(Serialize, Deserialize)]
pub struct Reply {
    pub end: End,
    pub usage: Usage,
    /// It hit the wall clock, and spent much of its time waiting for a core.
    pub starved: bool,
    /// The length of each of [`OUTPUTS`].
    pub lengths: [u64; 3],
}

pub fn send(mut to: impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    to.write_all(&line)
}

pub fn receive<T: DeserializeOwned>(from: &mut impl BufRead) -> io::Result<T> {
    let mut line = Vec::new();
    if from.read_until(b'\n', &mut line)? == 0 {
        return Err(io::Error::new(
            io::ErrorKind::UnexpectedEof,
            "the other process has ended",
        ));
    }
    Ok(serde_json::from_slice(&line)?)
}
