//! One run: the command that is asked for, and what can be read once it has ended.

use super::limits::{End, Limits, Usage};
use super::protocol::{Stream, TAIL_BYTES};
use super::warm::Warm;
use super::wiring::Wiring;
use crate::store::{Blob, Digest, Files};
use crate::support::error::{Context, Result};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// A command, and all that it may see.
pub struct Invocation<'a> {
    pub command: Vec<String>,
    /// What its work folder holds at the start.
    pub files: &'a Files,
    pub stdin: Option<&'a Blob>,
    pub wiring: Wiring<'a>,
    /// What a probe reads on descriptor 3. With this, descriptor 4 takes its answers, and only the
    /// end of what it prints is kept.
    pub requests: Option<&'a Blob>,
    /// So many times, an answer on descriptor 4 starts the limits on time afresh. So each test of a
    /// suite has its own. With any, all that it prints is kept.
    pub laps: u32,
    /// A file on descriptor 5 that the program may change. It outlasts a program that is killed.
    pub tally: Option<&'a Blob>,
    pub env: Vec<(String, String)>,
    /// The folders of its toolchain.
    pub tools: &'a [PathBuf],
    pub limits: Limits,
    /// It reads nothing but fairmark's own code, and so may go without a layer that is in its way.
    pub is_ours: bool,
    pub warm: Option<&'a Warm>,
}

/// What a program left behind: its streams and its work folder.
pub trait Remains {
    fn len(&self, stream: Stream) -> u64;

    /// A stream from byte `from` on.
    fn read(&self, stream: Stream, from: u64) -> Box<dyn Read + '_>;

    /// A plain file in the work folder. No link is followed on the way to it.
    fn open(&self, name: &str) -> Option<Box<dyn Read + '_>>;

    /// The names of all plain files in the work folder.
    fn file_names(&self) -> Vec<String>;

    /// The work folder, as the program saw it.
    fn folder(&self) -> &Path;

    /// Copies a stream or a file to a place that outlasts the run.
    fn keep(&self, contents: &mut dyn Read) -> io::Result<Blob>;
}

/// A finished run. It occupies its worker until it is dropped.
pub struct Run {
    pub end: End,
    pub usage: Usage,
    /// On a terminal: how much it had printed each time that it waited for a line, and read it.
    pub waits: Vec<u64>,
    remains: Box<dyn Remains>,
}

impl Run {
    pub fn new(end: End, usage: Usage, remains: impl Remains + 'static) -> Run {
        Run {
            end,
            usage,
            waits: Vec::new(),
            remains: Box::new(remains),
        }
    }

    pub fn len(&self, stream: Stream) -> u64 {
        self.remains.len(stream)
    }

    /// All that was kept of a stream.
    pub fn output(&self, stream: Stream) -> Result<Blob> {
        let mut contents = self.remains.read(stream, 0);
        self.remains
            .keep(&mut contents)
            .or_grader("keep a program's output")
    }

    /// Whether a stream is exactly these bytes. Unlike [`Run::output`], this copies nothing.
    pub fn printed_exactly(&self, stream: Stream, blob: &Blob) -> bool {
        self.len(stream) == blob.len
            && Digest::of_stream(self.remains.read(stream, 0))
                .is_ok_and(|(digest, _)| digest == blob.digest)
    }

    pub fn bytes(&self, stream: Stream) -> Result<Vec<u8>> {
        self.start(stream, u64::MAX)
    }

    /// At most the first `most` bytes of a stream.
    pub fn start(&self, stream: Stream, most: u64) -> Result<Vec<u8>> {
        self.part(stream, 0, self.len(stream).min(most))
    }

    /// The last 64 KiB of a stream, as text.
    pub fn tail(&self, stream: Stream) -> Result<String> {
        let count = self.len(stream).min(TAIL_BYTES as u64);
        let bytes = self.part(stream, self.len(stream) - count, count)?;
        Ok(self.without_folder(&bytes))
    }

    fn part(&self, stream: Stream, from: u64, count: u64) -> Result<Vec<u8>> {
        let mut bytes = vec![0; count as usize];
        self.remains
            .read(stream, from)
            .read_exact(&mut bytes)
            .or_grader("read a program's output")?;
        Ok(bytes)
    }

    /// A plain file that the program left in its folder.
    pub fn file(&self, name: &str) -> Result<Option<Blob>> {
        let Some(mut file) = self.remains.open(name) else {
            return Ok(None);
        };
        self.remains
            .keep(&mut file)
            .map(Some)
            .or_grader(format_args!("keep {name}"))
    }

    pub fn file_names(&self) -> Vec<String> {
        self.remains.file_names()
    }

    /// `printed` as text, without the path of the work folder, which may differ from run to run.
    pub fn without_folder(&self, printed: &[u8]) -> String {
        let folder = format!("{}/", self.remains.folder().display());
        String::from_utf8_lossy(printed).replace(&folder, "")
    }
}
