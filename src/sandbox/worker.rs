//! The harness's side of one supervisor: its folder, and the files that carry a program's streams.

use super::channel::Channel;
use super::layers::{Gaps, Refusal};
use super::protocol::{
    OUTPUTS, Order, PATIENCE, REQUESTS, Ready, Reply, Request, STDIN, Setup, Stream, WORK,
};
use super::run::Invocation;
use super::slice::Slice;
use super::warm::Warm;
use crate::store::{Blob, Digest, Files, empty_folder, remove_folder};
use crate::support::error::{Context, Result};
use crate::support::files::stays_inside;
use crate::support::stop::Stop;
use crate::support::text::escape;
use serde::de::DeserializeOwned;
use std::fs::{self, File, Permissions};
use std::io::{self, Seek};
use std::ops::Range;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt, chown, fchown};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// How long a supervisor may take over anything but the run itself.
const GRACE: Duration = Duration::from_secs(60);

pub struct Worker {
    pub tools: Vec<PathBuf>,
    /// The work folder, as programs see it.
    pub seen_as: PathBuf,
    pub gaps: Gaps,
    /// The version of Landlock that programs are held to, or 0.
    pub landlock: i64,
    pub secrets_version: u64,
    /// The key of the one interpreter that it keeps warm.
    pub kept_for: Option<Digest>,
    warmth: Warmth,
    started: Instant,
    uid: Option<u32>,
    stdin: File,
    requests: File,
    outputs: Vec<File>,
    channel: Channel,
    /// Declared after the channel, so that the supervisor has swept up before its folder goes.
    folder: WorkerFolder,
}

#[derive(PartialEq)]
enum Warmth {
    Untried,
    Ready,
    Failed,
}

impl Worker {
    pub fn start(setup: Setup, secrets_version: u64) -> Result<Worker, Refusal> {
        let folder = WorkerFolder::create(setup.folder.clone())?;
        let stdin = folder.create_file(STDIN)?;
        let requests = folder.create_file(REQUESTS)?;
        let outputs = OUTPUTS
            .iter()
            .map(|name| folder.create_file(name))
            .collect::<io::Result<_>>()?;

        let mut channel = Channel::to_new_supervisor()?;
        let answer: Result<Ready, Refusal> =
            channel.ask(&setup, GRACE, &Stop::without_deadline())?;
        let Ready {
            work,
            uid,
            gaps,
            landlock,
        } = answer?;

        Ok(Worker {
            tools: setup.tools,
            seen_as: work,
            gaps,
            landlock,
            secrets_version,
            kept_for: None,
            warmth: Warmth::Untried,
            started: Instant::now(),
            uid,
            stdin,
            requests,
            outputs,
            channel,
            folder,
        })
    }

    pub fn age(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn is_alive(&mut self) -> bool {
        self.channel.is_alive()
    }

    pub fn work_folder(&self) -> PathBuf {
        self.folder.0.join(WORK)
    }

    /// Gives up when `stop` says so, or when the supervisor is long overdue. After an error, the
    /// worker must not be used again.
    pub fn run(
        &mut self,
        invocation: &Invocation,
        warm: Option<&Warm>,
        stop: &Stop,
    ) -> Result<Reply> {
        if let Some(warm) = warm
            && let Some(reply) = self.run_by_fork(invocation, warm, stop)?
        {
            return Ok(reply);
        }
        self.ask_to_run(invocation, Order::Run, stop)
    }

    /// `None` if the interpreter cannot be kept warm here.
    fn run_by_fork(
        &mut self,
        invocation: &Invocation,
        warm: &Warm,
        stop: &Stop,
    ) -> Result<Option<Reply>> {
        // The last run may have killed it.
        if self.warmth == Warmth::Ready
            && let Some(reply) = self.ask_to_run(invocation, Order::Fork, stop)?
        {
            return Ok(Some(reply));
        }

        if self.warmth != Warmth::Failed
            && self.warm_up(warm, stop)?
            && let Some(reply) = self.ask_to_run(invocation, Order::Fork, stop)?
        {
            tracing::info!("keeping {} warm", escape(warm.command.join(" ")));
            self.warmth = Warmth::Ready;
            return Ok(Some(reply));
        }
        if self.warmth != Warmth::Failed {
            tracing::info!("{} cannot be kept warm", escape(warm.command.join(" ")));
        }
        self.warmth = Warmth::Failed;
        Ok(None)
    }

    fn warm_up(&mut self, warm: &Warm, stop: &Stop) -> Result<bool> {
        self.lay_out(&warm.files)
            .or_grader("prepare a work folder")?;
        let order = Order::KeepWarm {
            command: warm.command.clone(),
            env: [&warm.env[..], &warm.own_env].concat(),
        };
        let is_ready = self.channel.ask(&order, GRACE, stop);
        stop.check()?;
        is_ready.or_grader("start an interpreter")
    }

    fn ask_to_run<T: DeserializeOwned>(
        &mut self,
        invocation: &Invocation,
        order: fn(Request) -> Order,
        stop: &Stop,
    ) -> Result<T> {
        self.lay_out(invocation.files)
            .or_grader("prepare a work folder")?;
        let (streams, descriptors) = invocation
            .wiring
            .open()
            .or_grader("open a terminal or a pipe")?;
        self.channel
            .hand_over(descriptors)
            .or_grader("pass a terminal or a pipe on")?;
        let request = Request {
            streams,
            command: invocation.command.clone(),
            env: invocation.env.clone(),
            limits: invocation.limits,
            is_ours: invocation.is_ours,
            laps: invocation.laps,
            stdin_bytes: fill(&self.stdin, invocation.stdin)?,
            request_bytes: fill(&self.requests, invocation.requests)?,
            tally_bytes: fill(&self.outputs[Stream::Tally as usize], invocation.tally)?,
        };

        let patience = request.in_all_laps(invocation.limits.wall) * PATIENCE + GRACE;
        let answer: io::Result<Result<T, String>> =
            self.channel.ask(&order(request), patience, stop);
        if answer.is_err() {
            stop.check()?;
        }

        let program = invocation.command.first().map_or("", String::as_str);
        let reply = answer.and_then(|reply| reply.map_err(io::Error::other));
        reply.or_grader(format_args!("run {program}"))
    }

    pub fn read(&self, stream: Stream, range: Range<u64>) -> Slice<'_> {
        Slice::new(&self.outputs[stream as usize], range)
    }

    /// Leaves the work folder with these files and nothing else.
    fn lay_out(&self, files: &Files) -> io::Result<()> {
        let work = self.work_folder();
        fs::set_permissions(&work, Permissions::from_mode(0o700))?;
        empty_folder(&work)?;

        for (name, blob) in files {
            if !stays_inside(name) {
                return Err(io::Error::other(format!("{name} is not inside it")));
            }
            for (slash, _) in name.match_indices('/') {
                let folder = work.join(&name[..slash]);
                if fs::create_dir(&folder).is_ok() {
                    chown(&folder, self.uid, self.uid)?;
                }
            }

            let file = File::options()
                .write(true)
                .create_new(true)
                .mode(0o755)
                .open(work.join(name))?;
            blob.copy_to(&file)?;
            fchown(&file, self.uid, self.uid)?;
        }
        Ok(())
    }
}

/// Puts an input at the start of its file, and gives its length.
fn fill(mut file: &File, input: Option<&Blob>) -> Result<Option<u64>> {
    let Some(input) = input else { return Ok(None) };
    let written = file.rewind().and_then(|()| input.copy_to(file));
    written.map(Some).or_grader("store a program's input")
}

/// A folder that is removed when its worker ends, or fails to start.
struct WorkerFolder(PathBuf);

impl WorkerFolder {
    fn create(path: PathBuf) -> io::Result<WorkerFolder> {
        let folder = WorkerFolder(path);
        fs::create_dir_all(folder.0.join(WORK))?;

        // A separate uid may pass through to its work folder, and read nothing on the way.
        fs::set_permissions(&folder.0, Permissions::from_mode(0o711))?;
        fs::set_permissions(folder.0.join(WORK), Permissions::from_mode(0o700))?;
        Ok(folder)
    }

    fn create_file(&self, name: &str) -> io::Result<File> {
        File::options()
            .read(true)
            .write(true)
            .create_new(true)
            .mode(0o600)
            .open(self.0.join(name))
    }
}

impl Drop for WorkerFolder {
    fn drop(&mut self) {
        let _ = remove_folder(&self.0);
    }
}
