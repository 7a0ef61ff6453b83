//! What the harness and a supervisor say to each other: a line of JSON each way for each run.

use super::layers::Gaps;
use super::limits::{End, Limits, Usage};
use crate::support::units::Time;
use serde::{Deserialize, Serialize};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

/// The name under which this binary acts as a supervisor.
pub const SUPERVISOR: &str = "fairmark-supervisor";

/// However starved a program is, it is stopped after this many times its wall-clock limit.
pub const PATIENCE: u32 = 10;

/// In a run with laps, the first is the start of a runtime. It gets this much more CPU time.
pub const FIRST_LAP_EXTRA: Duration = Duration::from_secs(10);

/// What a worker's folder holds. The program itself sees only `WORK`.
pub const WORK: &str = "work";
pub const STDIN: &str = "stdin";
pub const REQUESTS: &str = "requests";
pub const OUTPUTS: [&str; 4] = ["stdout", "stderr", "answers", "tally"];

/// How much is kept of a stream of which only the end matters.
pub const TAIL_BYTES: usize = 64 << 10;

/// An index into [`OUTPUTS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
    Answers,
    Tally,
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
    /// Use only what the first version of Landlock has, whatever the kernel.
    pub has_first_landlock: bool,
}

/// The answer to [`Setup`].
#[derive(Serialize, Deserialize)]
pub struct Ready {
    /// The work folder, as programs see it.
    pub work: PathBuf,
    pub uid: Option<u32>,
    pub gaps: Gaps,
    /// The version of Landlock that programs are held to, or 0.
    pub landlock: i64,
}

/// Each message after [`Setup`].
#[derive(Serialize, Deserialize)]
pub enum Order {
    /// The answer is a [`Reply`].
    Run(Request),
    /// Start an interpreter that forks. The answer says whether it is ready.
    KeepWarm {
        command: Vec<String>,
        env: Vec<(String, String)>,
    },
    /// Run by a fork of that. The answer is a [`Reply`], or `None` if it has gone.
    Fork(Request),
}

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub command: Vec<String>,
    pub env: Vec<(String, String)>,
    pub limits: Limits,
    /// How much of the file [`STDIN`] the program gets, if it gets any.
    pub stdin_bytes: Option<u64>,
    /// The same of the file [`REQUESTS`]. Only a probe has them.
    pub request_bytes: Option<u64>,
    /// The same of the file of [`Stream::Tally`], which then gets back what the program made of it.
    pub tally_bytes: Option<u64>,
    /// It reads nothing but fairmark's own code.
    pub is_ours: bool,
    /// So many times, an answer starts its limits on time afresh.
    pub laps: u32,
    pub streams: Streams,
}

/// What the program's standard streams are. Descriptors for them come before the request.
#[derive(PartialEq, Serialize, Deserialize)]
pub enum Streams {
    Files,
    /// With the lines to type.
    Terminal(Vec<String>),
    Pipes,
}

impl Request {
    /// The size of the nameless files that the program is given.
    pub fn input_bytes(&self) -> u64 {
        [self.stdin_bytes, self.request_bytes, self.tally_bytes]
            .iter()
            .flatten()
            .sum()
    }

    /// The most time that a limit on one lap comes to over the whole run.
    pub fn in_all_laps(&self, limit: Time) -> Duration {
        if self.laps == 0 {
            return limit.0;
        }
        limit.0.saturating_mul(self.laps + 1) + FIRST_LAP_EXTRA * 2
    }
}

#[derive(Serialize, Deserialize)]
pub struct Reply {
    pub end: End,
    pub usage: Usage,
    /// It hit the wall clock, and spent much of its time waiting for a core.
    pub was_starved: bool,
    /// The length of each of [`OUTPUTS`].
    pub lengths: [u64; OUTPUTS.len()],
    /// On a terminal: how much it had printed each time that it waited for a line, and read it.
    pub waits: Vec<u64>,
}

pub fn send(mut to: impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    to.write_all(&line)
}
