//! A supervisor's main loop: it takes requests until the harness goes, and starts each program.

#[cfg(isolation)]
use super::confine::Confinement;
use super::family::TICK;
use super::sink::{Keep, Sink};
use super::typist::Typist;
#[cfg(not(isolation))]
use super::unconfined::Confinement;
use super::watch::Watch;
use super::{rlimits, sys};
use crate::sandbox::disk::WorkFolder;
use crate::sandbox::layers::Refusal;
use crate::sandbox::protocol::{
    self, OUTPUTS, REQUESTS, Ready, Reply, Request, STDIN, SUPERVISOR, Setup, Stream, Streams,
    TAIL_BYTES,
};
use crate::sandbox::wiring::Receiver;
use rustix::fs::Mode;
use serde::de::DeserializeOwned;
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek};
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd, RawFd};
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

/// Where a probe reads its requests, and where it writes its answers.
const REQUESTS_FD: RawFd = 3;
const ANSWERS_FD: RawFd = 4;
const TALLY_FD: RawFd = 5;

/// The cap on a probe's answers, which bounds the harness's memory.
const MAX_ANSWER_BYTES: u64 = 128 << 20;

/// What every program finds, unless its toolchain says otherwise.
const ENVIRONMENT: [(&str, &str); 5] = [
    ("PATH", "/usr/local/bin:/usr/bin:/bin"),
    ("LANG", "C.UTF-8"),
    ("TZ", "UTC"),
    ("USER", "student"),
    ("LOGNAME", "student"),
];

/// Acts as a supervisor, and never returns, if this process was started as one.
pub fn serve_if_asked() {
    if std::env::args_os()
        .next()
        .is_some_and(|name| name == SUPERVISOR)
    {
        std::process::exit(i32::from(serve().is_err()));
    }
}

#[cfg(test)]
sys::call_before_main!(serve_if_asked);

fn serve() -> io::Result<()> {
    sys::shed_inheritance();
    rustix::process::umask(Mode::from_raw_mode(0o022));
    // Outside the terminal's session, Ctrl-C cannot cut a sweep short.
    let _ = rustix::process::setsid();
    // Holding these keeps every other descriptor off the numbers that a program gets.
    let _reserved = [REQUESTS_FD, ANSWERS_FD, TALLY_FD].map(|_| File::open("/dev/null"));

    let channel = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let mut from_harness = BufReader::new(Receiver {
        socket: &channel,
        descriptors: Vec::new(),
    });
    let setup: Setup = receive(&mut from_harness)?;
    let supervisor = Supervisor::new(&setup, &channel);
    protocol::send(&channel, &supervisor.as_ref().map(Supervisor::ready))?;
    let Ok(supervisor) = supervisor else {
        return Ok(());
    };

    while let Ok(request) = receive(&mut from_harness) {
        let descriptors = std::mem::take(&mut from_harness.get_mut().descriptors);
        let reply = supervisor
            .run(&request, descriptors)
            .map_err(|error| error.to_string());
        if protocol::send(&channel, &reply).is_err() {
            break;
        }
    }

    let emptied = crate::store::empty_folder(&supervisor.confinement.work);
    channel.shutdown(Shutdown::Both).and(emptied)
}

fn receive<T: DeserializeOwned>(from: &mut impl BufRead) -> io::Result<T> {
    let mut line = Vec::new();
    from.read_until(b'\n', &mut line)?;
    Ok(serde_json::from_slice(&line)?)
}

struct Supervisor<'a> {
    channel: &'a UnixStream,
    stdin: File,
    requests: File,
    stdout: File,
    stderr: File,
    answers: File,
    tally: File,
    confinement: Arc<Confinement>,
}

impl<'a> Supervisor<'a> {
    fn new(setup: &Setup, channel: &'a UnixStream) -> Result<Supervisor<'a>, Refusal> {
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

    fn ready(&self) -> Ready {
        Ready {
            work: self.confinement.work.clone(),
            uid: self.confinement.uid(),
            gaps: self.confinement.gaps.clone(),
            landlock: self.confinement.landlock,
        }
    }

    fn run(&self, request: &Request, descriptors: Vec<OwnedFd>) -> io::Result<Reply> {
        let limits = &request.limits;
        let mut command = self.command(request)?;
        match request.stdin_bytes {
            Some(len) => command.stdin(private_copy(&self.stdin, len)?),
            None => command.stdin(Stdio::null()),
        };

        // What a probe prints is not judged. Only the end of it may explain a crash.
        let keep = if request.request_bytes.is_some() && request.laps == 0 {
            Keep::Tail
        } else {
            Keep::All
        };
        let (stdout, stdout_pipe) = Sink::new(&self.stdout, limits.stdout_cap().0, keep)?;
        let (stderr, stderr_pipe) = Sink::new(&self.stderr, limits.stderr_cap().0, keep)?;
        command.stdout(stdout_pipe).stderr(stderr_pipe);
        let mut sinks = vec![stdout, stderr];
        let typist = self.rewire(&mut command, &mut sinks, request, descriptors)?;

        let mut numbered_files = Vec::new();
        if let Some(len) = request.request_bytes {
            let (answers, answers_pipe) = Sink::new(&self.answers, MAX_ANSWER_BYTES, Keep::All)?;
            sinks.push(answers);
            numbered_files.push((private_copy(&self.requests, len)?, REQUESTS_FD));
            numbered_files.push((answers_pipe, ANSWERS_FD));
        }

        let mut tally = None;
        if let Some(len) = request.tally_bytes {
            let copy = private_copy(&self.tally, len)?;
            numbered_files.push((copy.try_clone()?, TALLY_FD));
            tally = Some(copy.take(len));
        }

        let folder = WorkFolder::new(&self.confinement.work, limits);
        let child = self.spawn(command, numbered_files, request)?;
        let inputs = [
            request.stdin_bytes,
            request.request_bytes,
            request.tally_bytes,
        ];
        let family = self
            .confinement
            .follow(child, inputs.iter().flatten().sum());
        let mut reply =
            Watch::new(family, sinks, &folder, request, typist).until_end(self.channel.as_fd())?;
        folder.check_room(reply.end)?;
        if let Streams::Terminal(_) = request.streams {
            self.copy_screen_to_stderr(&mut reply)?;
        }
        if let Some(mut copy) = tally {
            copy.get_mut().rewind()?;
            (&self.tally).rewind()?;
            reply.lengths[Stream::Tally as usize] = io::copy(&mut copy, &mut &self.tally)?;
        }
        Ok(reply)
    }

    /// Joins the program to the terminal or the pipes that came with the request.
    fn rewire<'r>(
        &'r self,
        command: &mut Command,
        sinks: &mut [Sink<'r>],
        request: &'r Request,
        descriptors: Vec<OwnedFd>,
    ) -> io::Result<Option<Typist<'r>>> {
        let lacking = |_| io::Error::other("its descriptors did not arrive");
        match &request.streams {
            Streams::Files => Ok(None),
            Streams::Pipes => {
                let [stdin, stdout] = <[OwnedFd; 2]>::try_from(descriptors).map_err(lacking)?;
                command.stdin(stdin).stdout(stdout);
                Ok(None)
            }
            Streams::Terminal(lines) => {
                let [users, programs, peephole] =
                    <[OwnedFd; 3]>::try_from(descriptors).map_err(lacking)?;
                command
                    .stdin(programs.try_clone()?)
                    .stdout(programs.try_clone()?)
                    .stderr(programs);
                command.env("TERM", "dumb");

                let cap = request.limits.stdout_cap().0;
                sinks[Stream::Stdout as usize] =
                    Sink::of(users.try_clone()?, &self.stdout, cap, Keep::All);
                Ok(Some(Typist::new(users.into(), peephole, lines)))
            }
        }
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

    fn command(&self, request: &Request) -> io::Result<Command> {
        let Some((program, args)) = request.command.split_first() else {
            return Err(io::Error::other("the command is empty"));
        };
        let work = &self.confinement.work;

        let mut command = Command::new(program);
        command.args(args).current_dir(work);
        command.env_clear().env("HOME", work).env("TMPDIR", work);
        command.envs(ENVIRONMENT).envs(request.env.iter().cloned());
        // It leads a group, as under a shell. On a terminal, it leads a session.
        if !matches!(request.streams, Streams::Terminal(_)) {
            command.process_group(0);
        }
        Ok(command)
    }

    /// Takes the command, so that our copies of the program's pipes are closed once it has started.
    fn spawn(
        &self,
        mut command: Command,
        numbered_files: Vec<(File, RawFd)>,
        request: &Request,
    ) -> io::Result<Child> {
        let (limits, is_ours) = (request.limits, request.is_ours);
        let cpu_in_all = request.in_all_laps(limits.cpu);
        let confinement = Arc::clone(&self.confinement);
        let is_on_terminal = matches!(request.streams, Streams::Terminal(_));
        sys::before_exec(&mut command, numbered_files, move || {
            if is_on_terminal {
                rustix::process::setsid()?;
                rustix::process::ioctl_tiocsctty(io::stdin())?;
            }
            rlimits::apply(&limits, cpu_in_all)?;
            confinement.enter(&limits, is_ours)
        });

        // A thread of the harness may have forked while the program's file was open for writing.
        for _ in 0..100 {
            match command.spawn() {
                Err(error) if error.kind() == ErrorKind::ExecutableFileBusy => {
                    std::thread::sleep(TICK)
                }
                result => return result,
            }
        }
        command.spawn()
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

#[cfg(isolation)]
fn nameless_file() -> io::Result<File> {
    Ok(rustix::fs::memfd_create("input", rustix::fs::MemfdFlags::CLOEXEC)?.into())
}

#[cfg(not(isolation))]
fn nameless_file() -> io::Result<File> {
    tempfile::tempfile()
}
