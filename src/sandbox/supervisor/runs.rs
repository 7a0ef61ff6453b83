//! Joins a program to its streams, has it started, and says how it went.

use super::descriptors::{Descriptors, nameless_file};
use super::family::Family;
use super::launch;
use super::sink::{Keep, Sink};
use super::typist::Typist;
#[cfg(not(isolation))]
use super::unconfined::{Confinement, Interpreter};
use super::watch::Watch;
#[cfg(isolation)]
use super::{confine::Confinement, interpreter::Interpreter};
use crate::sandbox::disk::WorkFolder;
use crate::sandbox::layers::Refusal;
use crate::sandbox::protocol::{
    OUTPUTS, REQUESTS, Ready, Reply, Request, STDIN, Setup, Stream, Streams, TAIL_BYTES,
};
use std::fs::File;
use std::io::{self, Read, Seek, Take};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::Arc;

/// The cap on a probe's answers, which bounds the harness's memory.
const MAX_ANSWER_BYTES: u64 = 128 << 20;

pub struct Supervisor<'a> {
    channel: &'a UnixStream,
    stdin: File,
    requests: File,
    stdout: File,
    stderr: File,
    answers: File,
    tally: File,
    confinement: Arc<Confinement>,
}

/// The supervisor's ends of a program's streams.
struct Ends<'a> {
    sinks: Vec<Sink<'a>>,
    typist: Option<Typist<'a>>,
    tally: Option<Take<File>>,
}

impl<'a> Supervisor<'a> {
    pub fn new(setup: &Setup, channel: &'a UnixStream) -> Result<Supervisor<'a>, Refusal> {
        // The files are opened first: once confined, this process cannot reach them by name.
        let [stdout, stderr, answers, tally] = OUTPUTS;
        Ok(Supervisor {
            channel,
            stdin: open_stream_file(setup, STDIN)?,
            requests: open_stream_file(setup, REQUESTS)?,
            stdout: open_stream_file(setup, stdout)?,
            stderr: open_stream_file(setup, stderr)?,
            answers: open_stream_file(setup, answers)?,
            tally: open_stream_file(setup, tally)?,
            confinement: Arc::new(Confinement::new(setup)?),
        })
    }

    pub fn ready(&self) -> Ready {
        Ready {
            work: self.confinement.work.clone(),
            uid: self.confinement.uid(),
            gaps: self.confinement.gaps.clone(),
            landlock: self.confinement.landlock,
        }
    }

    pub fn work_folder(&self) -> &Path {
        &self.confinement.work
    }

    /// `handed_over` came with the request.
    pub fn run(&self, request: &Request, handed_over: Vec<OwnedFd>) -> io::Result<Reply> {
        let (mut ends, mut theirs) = self.open_streams(request)?;
        self.rewire(&mut ends, &mut theirs, request, handed_over)?;

        let folder = WorkFolder::new(self.work_folder(), &request.limits);
        let child = launch::spawn(&self.confinement, request, theirs)?;
        let family = self.confinement.follow(child, request.input_bytes());
        self.watch(request, family, ends, &folder)
    }

    pub fn keep_warm(
        &self,
        command: &[String],
        env: &[(String, String)],
    ) -> io::Result<Interpreter> {
        Interpreter::start(
            &self.confinement,
            launch::command(self.work_folder(), command, env)?,
        )
    }

    /// `None` if the interpreter has gone, and so nothing was run.
    pub fn run_by_fork(
        &self,
        request: &Request,
        interpreter: Option<&Interpreter>,
    ) -> io::Result<Option<Reply>> {
        let (ends, theirs) = self.open_streams(request)?;
        let folder = WorkFolder::new(self.work_folder(), &request.limits);
        match interpreter.map(|it| it.fork(request, theirs)) {
            Some(Ok(family)) => self.watch(request, family, ends, &folder).map(Some),
            Some(Err(_)) | None => Ok(None),
        }
    }

    fn open_streams(&self, request: &Request) -> io::Result<(Ends<'_>, Descriptors)> {
        // What a probe prints is not judged. Only the end of it may explain a crash.
        let is_probe = request.request_bytes.is_some() && request.laps == 0;
        let keep = if is_probe { Keep::Tail } else { Keep::All };
        let limits = &request.limits;
        let (stdout, stdout_pipe) = Sink::new(&self.stdout, limits.stdout_cap().0, keep)?;
        let (stderr, stderr_pipe) = Sink::new(&self.stderr, limits.stderr_cap().0, keep)?;

        let stdin = match request.stdin_bytes {
            Some(len) => private_copy(&self.stdin, len)?,
            None => File::open("/dev/null")?,
        };
        let mut theirs = Descriptors {
            standard: [stdin, stdout_pipe, stderr_pipe].map(OwnedFd::from),
            of_probe: None,
            tally: None,
        };
        let mut ends = Ends {
            sinks: vec![stdout, stderr],
            typist: None,
            tally: None,
        };

        if let Some(len) = request.request_bytes {
            let (answers, answers_pipe) = Sink::new(&self.answers, MAX_ANSWER_BYTES, Keep::All)?;
            ends.sinks.push(answers);
            theirs.of_probe =
                Some([private_copy(&self.requests, len)?, answers_pipe].map(OwnedFd::from));
        }
        if let Some(len) = request.tally_bytes {
            let copy = private_copy(&self.tally, len)?;
            theirs.tally = Some(copy.try_clone()?.into());
            ends.tally = Some(copy.take(len));
        }
        Ok((ends, theirs))
    }

    /// Joins the program to the terminal or the pipes that came with the request.
    fn rewire<'r>(
        &'r self,
        ends: &mut Ends<'r>,
        theirs: &mut Descriptors,
        request: &'r Request,
        handed_over: Vec<OwnedFd>,
    ) -> io::Result<()> {
        let lacking = |_| io::Error::other("its descriptors did not arrive");
        match &request.streams {
            Streams::Files => {}
            Streams::Pipes => {
                [theirs.standard[0], theirs.standard[1]] =
                    <[OwnedFd; 2]>::try_from(handed_over).map_err(lacking)?;
            }
            Streams::Terminal(lines) => {
                let [users, programs, peephole] =
                    <[OwnedFd; 3]>::try_from(handed_over).map_err(lacking)?;
                theirs.standard = [programs.try_clone()?, programs.try_clone()?, programs];

                let cap = request.limits.stdout_cap().0;
                ends.sinks[Stream::Stdout as usize] =
                    Sink::of(users.try_clone()?, &self.stdout, cap, Keep::All);
                ends.typist = Some(Typist::new(users.into(), peephole, lines));
            }
        }
        Ok(())
    }

    fn watch(
        &self,
        request: &Request,
        family: Box<dyn Family>,
        ends: Ends,
        folder: &WorkFolder,
    ) -> io::Result<Reply> {
        let watch = Watch::new(family, ends.sinks, folder, request, ends.typist);
        let mut reply = watch.until_end(self.channel.as_fd())?;
        folder.check_room(reply.end)?;

        if let Streams::Terminal(_) = request.streams {
            self.copy_screen_to_stderr(&mut reply)?;
        }
        if let Some(mut copy) = ends.tally {
            copy.get_mut().rewind()?;
            (&self.tally).rewind()?;
            reply.lengths[Stream::Tally as usize] = io::copy(&mut copy, &mut &self.tally)?;
        }
        Ok(reply)
    }

    /// On a terminal both streams are one. A crash is explained from the end of stderr.
    fn copy_screen_to_stderr(&self, reply: &mut Reply) -> io::Result<()> {
        let printed = reply.lengths[Stream::Stdout as usize];
        let mut tail = vec![0; printed.min(TAIL_BYTES as u64) as usize];
        let start = printed - tail.len() as u64;
        self.stdout.read_exact_at(&mut tail, start)?;
        reply.lengths[Stream::Stderr as usize] = tail.len() as u64;
        self.stderr.write_all_at(&tail, 0)
    }
}

fn open_stream_file(setup: &Setup, name: &str) -> io::Result<File> {
    File::options()
        .read(true)
        .write(true)
        .open(setup.folder.join(name))
}

/// The first `len` bytes of `input` in a file that has no path, so that /dev/stdin leads nowhere
/// else.
fn private_copy(mut input: &File, len: u64) -> io::Result<File> {
    let mut copy = nameless_file()?;
    input.rewind()?;
    io::copy(&mut input.take(len), &mut copy)?;
    copy.rewind()?;
    Ok(copy)
}
