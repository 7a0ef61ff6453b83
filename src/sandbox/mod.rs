//! Runs one command under limits and says what happened. It knows nothing of marks.
//!
//! The harness never starts a student's program itself. It asks a *supervisor*: a small single-threaded copy of this
//! binary, which stays alive between runs, so that a program is forked from a small process and swept up after.

#[cfg_attr(not(isolation), path = "unconfined.rs")]
mod confine;
mod disk;
mod layers;
mod portable;
mod protocol;
mod supervisor;
#[cfg(isolation)]
mod tree;
mod watch;
mod worker;

pub use layers::{Gaps, Layer, Policy};
pub use protocol::{End, Limit, Limits, Stream, Usage};
pub use supervisor::serve_if_asked;

use crate::store::{Blob, Digest, Files, Scratch};
use crate::support::error::{Context, Error, Result};
use crate::support::parallel::lock;
use crate::support::units::Size;
use layers::Refusal;
use protocol::{Reply, Setup};
use std::io::Read;
use std::path::PathBuf;
use std::sync::{Mutex, RwLock};
use std::time::{Duration, Instant};
use worker::Worker;

/// A command, and all that it may see.
pub struct Job<'a> {
    pub command: Vec<String>,
    /// What its work folder holds at the start.
    pub files: &'a Files,
    pub stdin: Option<&'a Blob>,
    /// What a probe reads on descriptor 3. With this, descriptor 4 takes its answers, and only the end of what it
    /// prints is kept.
    pub requests: Option<&'a Blob>,
    pub env: Vec<(String, String)>,
    /// The folders of its toolchain.
    pub tools: &'a [PathBuf],
    pub limits: Limits,
}

pub struct Sandbox {
    policy: Policy,
    /// The layers that some worker has had to do without.
    gaps: Mutex<Gaps>,
    idle: Mutex<Vec<Worker>>,
    /// Runs share this; a run that is tried again alone takes it whole.
    machine: RwLock<()>,
    /// Declared last, so that the supervisors have ended before their folders go.
    pub scratch: Scratch,
}

impl Sandbox {
    /// Tries each layer for real. Unless the policy allows it, a host that cannot isolate files is refused.
    pub fn new(mut policy: Policy) -> Result<Sandbox> {
        let scratch = Scratch::new()?;
        policy.secrets.push(scratch.private());
        policy.secrets = policy
            .secrets
            .iter()
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        policy.secrets.sort();
        if let Some(odd) = policy.secrets.iter().find(|path| path.to_str().is_none()) {
            return Err(Error::in_file(
                odd,
                "this path is not valid UTF-8. Rename it, or the folder that it is in",
            ));
        }
        let is_off =
            |layer: &Layer| policy.without.contains(layer) || policy.without.contains(&Layer::All);
        let gaps = Mutex::new(
            Layer::EACH
                .into_iter()
                .filter(is_off)
                .map(|layer| (layer, "it is switched off".into()))
                .collect(),
        );
        let sandbox = Sandbox {
            policy,
            gaps,
            idle: Mutex::default(),
            machine: RwLock::default(),
            scratch,
        };
        let first = sandbox.start_worker(&[])?;
        lock(&sandbox.idle).push(first);
        Ok(sandbox)
    }

    pub fn gaps(&self) -> Gaps {
        lock(&self.gaps).clone()
    }

    /// The names of the layers that have held for every run so far.
    pub fn layers(&self) -> Vec<String> {
        let gaps = self.gaps();
        let held = Layer::EACH
            .iter()
            .filter(|layer| !gaps.contains_key(layer))
            .map(Layer::to_string);
        held.chain(["limits".into()]).collect()
    }

    pub fn isolates_files(&self) -> bool {
        let gaps = lock(&self.gaps);
        [Layer::Namespaces, Layer::Landlock, Layer::Uid]
            .iter()
            .any(|layer| !gaps.contains_key(layer))
    }

    fn start_worker(&self, tools: &[PathBuf]) -> Result<Worker> {
        const ANYWAY: &str = "--unconfined grades anyway, for hand-ins that you trust";
        loop {
            let setup = Setup {
                folder: self.scratch.fresh_folder(),
                tools: tools.to_vec(),
                secrets: self.policy.secrets.clone(),
                gaps: self.gaps(),
            };
            let (layer, why) = match Worker::start(setup) {
                Ok(worker) => {
                    lock(&self.gaps).extend(worker.gaps.clone());
                    if self.isolates_files() || self.policy.unconfined {
                        return Ok(worker);
                    }
                    return Err(Error::Usage(format!(
                        "this machine cannot keep student code away from your files. `fairmark doctor` says why, and {ANYWAY}"
                    )));
                }
                Err(Refusal::Layer(layer, why)) => (layer, why),
                Err(Refusal::Uid(why)) if self.policy.unconfined => (Layer::Uid, why),
                Err(Refusal::Uid(why)) => return Err(Error::Usage(format!("{why}\n{ANYWAY}"))),
                Err(Refusal::Other(why)) => {
                    return Err(Error::Grader(format!("cannot start a supervisor: {why}")));
                }
            };
            lock(&self.gaps).insert(layer, why);
        }
    }

    /// An error is always the grader's fault: whatever the program does is an [`End`].
    pub fn run(&self, job: &Job) -> Result<Run<'_>> {
        let left = || {
            self.policy.deadline.map_or(Duration::MAX, |deadline| {
                deadline.saturating_duration_since(Instant::now())
            })
        };
        let out_of_time = || Error::Grader("the time for grading ran out".into());
        let run = |worker: &mut Worker| {
            worker.run(job, left()).map_err(|fault| {
                if left() < Duration::from_millis(50) {
                    out_of_time()
                } else {
                    fault
                }
            })
        };
        let mut worker = if left().is_zero() {
            Err(out_of_time())
        } else {
            self.worker(job.tools)
        }?;
        let mut reply = {
            let _shared = self.machine.read();
            run(&mut worker)?
        };
        // A kill may have come from a kernel that ran out of memory.
        if reply.starved || reply.end == End::Signalled(libc::SIGKILL) {
            let _alone = self.machine.write();
            reply = run(&mut worker)?;
        }
        if reply.starved && reply.usage.wall < job.limits.wall.0 {
            return Err(Error::Grader(
                "the machine is too busy to time a program. Grade again when it is quieter".into(),
            ));
        }
        let Reply { end, usage, .. } = reply;
        Ok(Run {
            end,
            usage,
            lengths: reply.lengths,
            worker: Some(worker),
            sandbox: self,
        })
    }

    fn worker(&self, tools: &[PathBuf]) -> Result<Worker> {
        let mut idle = lock(&self.idle);
        match idle.iter().rposition(|worker| worker.tools == tools) {
            Some(index) => Ok(idle.remove(index)),
            None => {
                drop(idle);
                self.start_worker(tools)
            }
        }
    }
}

/// A finished run. Its output and its work folder can be read until it is dropped.
pub struct Run<'a> {
    pub end: End,
    pub usage: Usage,
    lengths: [u64; 3],
    worker: Option<Worker>,
    sandbox: &'a Sandbox,
}

impl Run<'_> {
    fn worker(&self) -> &Worker {
        self.worker
            .as_ref()
            .expect("a run has its worker until it is dropped")
    }

    /// All that was kept of a stream.
    pub fn output(&self, stream: Stream) -> Result<Blob> {
        self.sandbox
            .scratch
            .keep(self.read(stream, 0))
            .or_grader("keep a program's output")
    }

    /// Whether a stream is exactly these bytes. Unlike [`Run::output`], this copies nothing.
    pub fn is(&self, stream: Stream, blob: &Blob) -> bool {
        self.len(stream) == blob.len
            && Digest::of_stream(self.read(stream, 0)).is_ok_and(|own| own.0 == blob.digest)
    }

    pub fn len(&self, stream: Stream) -> u64 {
        self.lengths[stream as usize]
    }

    /// A stream from byte `from` on.
    pub fn read(&self, stream: Stream, from: u64) -> impl Read + '_ {
        self.worker().read(stream, from..self.len(stream))
    }

    pub fn bytes(&self, stream: Stream) -> Result<Vec<u8>> {
        self.bytes_from(stream, 0)
    }

    /// The last 64 KiB of a stream.
    pub fn tail(&self, stream: Stream) -> Result<Vec<u8>> {
        self.bytes_from(stream, self.len(stream).saturating_sub(watch::TAIL as u64))
    }

    fn bytes_from(&self, stream: Stream, from: u64) -> Result<Vec<u8>> {
        let mut bytes = vec![0; (self.len(stream) - from) as usize];
        self.read(stream, from)
            .read_exact(&mut bytes)
            .or_grader("read a program's output")?;
        Ok(bytes)
    }

    /// A plain file that the program left in its folder. No link is followed on the way to it.
    pub fn file(&self, name: &str) -> Result<Option<Blob>> {
        let file = disk::open_plain(&self.worker().work_folder(), name);
        file.map(|file| self.sandbox.scratch.keep(file))
            .transpose()
            .or_grader(format_args!("keep {name}"))
    }

    /// The names of all plain files in the program's folder.
    pub fn file_names(&self) -> Vec<String> {
        disk::plain_files(&self.worker().work_folder())
    }

    /// `text` without the path of the work folder, which differs from run to run.
    pub fn without_folder(&self, text: &[u8]) -> String {
        String::from_utf8_lossy(text).replace(&format!("{}/", self.worker().seen_as.display()), "")
    }
}

impl Drop for Run<'_> {
    fn drop(&mut self) {
        lock(&self.sandbox.idle).extend(self.worker.take());
    }
}

impl Limits {
    /// The cap on stdout.
    pub fn output_cap(&self) -> Size {
        self.output.unwrap_or(Size::mib(256))
    }

    /// Debug prints on stderr should not cost a mark, however little is expected on stdout.
    pub fn stderr_cap(&self) -> Size {
        self.output_cap().max(Size::mib(128))
    }

    /// One limit in words, such as "2 s of CPU time".
    pub fn describe(&self, limit: Limit) -> String {
        match limit {
            Limit::Cpu => format!("{} of CPU time", self.cpu),
            Limit::Wall => format!("{} on the clock", self.wall),
            Limit::Memory => format!("{} of memory", self.memory),
            Limit::Output => format!("{} of output", self.output_cap()),
            Limit::Processes => format!("{} processes and threads", self.processes),
            Limit::Disk => format!("{} of written files", self.disk),
            Limit::Files => format!("{} files", self.files),
        }
    }
}
