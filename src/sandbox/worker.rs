//! The harness's end of one supervisor: its process, its folder and the files that carry a program's streams.

use super::Job;
use super::layers::{Gaps, Refusal};
use super::protocol::{
    self, INPUTS, OUTPUTS, PATIENCE, Ready, Reply, Request, SUPERVISOR, Setup, Stream, WORK,
};
use crate::store::{Blob, Files, empty_folder};
use crate::support::error::{Context, Result};
use crate::support::files::stays_inside;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fs::{self, File, Permissions};
use std::io::{self, BufReader, Read, Seek};
use std::net::Shutdown;
use std::ops::Range;
use std::os::fd::OwnedFd;
use std::os::unix::fs::{FileExt, OpenOptionsExt, PermissionsExt};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use wait_timeout::ChildExt;

/// How long a supervisor may take over anything but the run itself.
const GRACE: Duration = Duration::from_secs(60);

/// How long it may take to sweep up.
const SWEEP: Duration = Duration::from_secs(10);

pub struct Worker {
    pub tools: Vec<PathBuf>,
    /// The work folder, as programs see it.
    pub seen_as: PathBuf,
    pub gaps: Gaps,
    uid: Option<u32>,
    folder: PathBuf,
    supervisor: Supervisor,
    inputs: Vec<File>,
    outputs: Vec<File>,
}

impl Worker {
    pub fn start(setup: Setup) -> Result<Worker, Refusal> {
        let folder = &setup.folder;
        fs::create_dir_all(folder.join(WORK))?;
        // A separate uid may pass through to its work folder, and read nothing on the way.
        fs::set_permissions(folder, Permissions::from_mode(0o711))?;
        fs::set_permissions(folder.join(WORK), Permissions::from_mode(0o700))?;
        let create = |name: &&str| {
            File::options()
                .read(true)
                .write(true)
                .create_new(true)
                .mode(0o600)
                .open(folder.join(name))
        };
        let inputs = INPUTS.iter().map(create).collect::<io::Result<_>>()?;
        let outputs = OUTPUTS.iter().map(create).collect::<io::Result<_>>()?;
        let mut supervisor = Supervisor::spawn()?;
        let Ready { work, uid, gaps } =
            supervisor.ask::<Result<Ready, Refusal>>(&setup, GRACE)??;
        Ok(Worker {
            tools: setup.tools,
            seen_as: work,
            gaps,
            uid,
            folder: setup.folder,
            supervisor,
            inputs,
            outputs,
        })
    }

    pub fn work_folder(&self) -> PathBuf {
        self.folder.join(WORK)
    }

    /// Gives up after `most`, or when the supervisor is long overdue.
    pub fn run(&mut self, job: &Job, most: Duration) -> Result<Reply> {
        self.stage(job.files).or_grader("prepare a work folder")?;
        let fill = |index: usize, blob: Option<&Blob>| {
            let mut file = &self.inputs[index];
            let copy = |blob: &Blob| file.rewind().and_then(|()| blob.copy_to(file));
            blob.map(copy)
                .transpose()
                .or_grader("store a program's input")
        };
        let inputs = [fill(0, job.stdin)?, fill(1, job.requests)?];
        let request = Request {
            command: job.command.clone(),
            env: job.env.clone(),
            limits: job.limits,
            inputs,
        };
        let reply = self
            .supervisor
            .ask::<Result<Reply, String>>(&request, most.min(job.limits.wall.0 * PATIENCE + GRACE));
        let reply = reply.and_then(|reply| reply.map_err(io::Error::other));
        reply.or_grader(format_args!(
            "run {}",
            job.command.first().map_or("", String::as_str)
        ))
    }

    /// Leaves the work folder with these files and nothing else.
    fn stage(&self, files: &Files) -> io::Result<()> {
        let work = self.work_folder();
        fs::set_permissions(&work, Permissions::from_mode(0o700))?;
        empty_folder(&work)?;
        for (name, blob) in files {
            if !stays_inside(name) {
                return Err(io::Error::other(format!("{name} is not inside it")));
            }
            for (end, _) in name.match_indices('/') {
                if fs::create_dir(work.join(&name[..end])).is_ok() {
                    std::os::unix::fs::chown(work.join(&name[..end]), self.uid, self.uid)?;
                }
            }
            let file = File::options()
                .write(true)
                .create_new(true)
                .mode(0o755)
                .open(work.join(name))?;
            blob.copy_to(&file)?;
            std::os::unix::fs::fchown(&file, self.uid, self.uid)?;
        }
        Ok(())
    }

    pub fn read(&self, stream: Stream, range: Range<u64>) -> impl Read + '_ {
        Slice {
            file: &self.outputs[stream as usize],
            range,
        }
    }
}

struct Slice<'a> {
    file: &'a File,
    range: Range<u64>,
}

impl Read for Slice<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = self
            .range
            .end
            .saturating_sub(self.range.start)
            .min(buffer.len() as u64) as usize;
        let count = if most == 0 {
            0
        } else {
            self.file.read_at(&mut buffer[..most], self.range.start)?
        };
        self.range.start += count as u64;
        Ok(count)
    }
}

struct Supervisor {
    process: Child,
    channel: BufReader<UnixStream>,
}

impl Supervisor {
    fn spawn() -> io::Result<Supervisor> {
        let (ours, theirs) = UnixStream::pair()?;
        // This link names the running binary even after an upgrade has replaced its file.
        let own = Path::new("/proc/self/exe");
        let mut command = Command::new(if own.exists() {
            own.to_owned()
        } else {
            std::env::current_exe()?
        });
        command
            .arg0(SUPERVISOR)
            .env_clear()
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        Ok(Supervisor {
            process: command.spawn()?,
            channel: BufReader::new(ours),
        })
    }

    fn ask<T: DeserializeOwned>(
        &mut self,
        message: &impl Serialize,
        patience: Duration,
    ) -> io::Result<T> {
        self.channel.get_ref().set_read_timeout(Some(patience))?;
        protocol::send(self.channel.get_ref(), message)?;
        protocol::receive(&mut self.channel)
    }
}

/// A supervisor sweeps up and ends when its channel closes. The kill is the last line of defence.
impl Drop for Supervisor {
    fn drop(&mut self) {
        let mut channel = self.channel.get_ref();
        // Once it has closed its own end, only the kernel's slow removal of its namespaces is left, and need not be awaited.
        let has_swept = channel
            .shutdown(Shutdown::Write)
            .and_then(|()| channel.set_read_timeout(Some(SWEEP)))
            .and_then(|()| io::copy(&mut channel, &mut io::sink()));
        if has_swept.is_err() && !matches!(self.process.wait_timeout(SWEEP), Ok(Some(_))) {
            let _ = self.process.kill();
            let _ = self.process.wait();
        }
    }
}
