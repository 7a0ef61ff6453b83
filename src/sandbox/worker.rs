//! The harness's side of one supervisor: its folder, and the files that carry a program's streams.

use super::channel::Channel;
use super::layers::{Gaps, Refusal};
use super::protocol::{
    OUTPUTS, PATIENCE, REQUESTS, Ready, Reply, Request, STDIN, Setup, Stream, WORK,
};
use super::run::Invocation;
use super::slice::Slice;
use crate::store::{Blob, Files, empty_folder, remove_folder};
use crate::support::error::{Context, Result};
use crate::support::files::stays_inside;
use crate::support::stop::Stop;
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
    started: Instant,
    uid: Option<u32>,
    stdin: File,
    requests: File,
    outputs: Vec<File>,
    channel: Channel,
    /// Declared after the channel, so that the supervisor has swept up before its folder goes.
    folder: WorkerFolder,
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
    pub fn run(&mut self, invocation: &Invocation, stop: &Stop) -> Result<Reply> {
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
        let answer: io::Result<Result<Reply, String>> = self.channel.ask(&request, patience, stop);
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
