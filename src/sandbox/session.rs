//! The sandbox as one job sees it: its runs stop when the job must, and it knows which layers held.

use super::disk;
use super::layers::{Gaps, Layer, can_keep_warm, isolates_files};
use super::limits::End;
use super::pool::Pool;
use super::protocol::{OUTPUTS, Reply, Stream};
use super::run::{Invocation, Remains, Run};
use super::warm::Warm;
use super::wiring::Wiring;
use super::worker::Worker;
use crate::store::{Blob, Digest, Scratch};
use crate::support::error::{Error, Result};
use crate::support::parallel::lock;
use crate::support::stop::Stop;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, Mutex};

/// All the arguments of a run go to a forked process in one message.
const MAX_WARM_ARGUMENT_BYTES: usize = 32 << 10;

pub struct Sandbox {
    pool: Arc<Pool>,
    stop: Stop,
    /// The layers that some worker of this job has had to do without.
    gaps: Mutex<Gaps>,
    identity: Digest,
}

impl Sandbox {
    /// Fails at once on a host that the pool refuses.
    pub fn open(pool: Arc<Pool>, stop: Stop) -> Result<Sandbox> {
        let worker = pool.take_any()?;
        let gaps = worker.gaps.clone();
        let identity = Digest::of(&(Vec::from_iter(gaps.keys()), worker.landlock));
        pool.give_back(worker);

        for (layer, why) in &gaps {
            tracing::info!("the sandbox lacks the layer {layer}: {why}");
        }
        Ok(Sandbox {
            pool,
            stop,
            gaps: Mutex::new(gaps),
            identity,
        })
    }

    /// The hash of the layers that this host has. A program may behave otherwise under others.
    pub fn identity(&self) -> Digest {
        self.identity
    }

    pub fn scratch(&self) -> &Scratch {
        &self.pool.scratch
    }

    pub fn stop(&self) -> &Stop {
        &self.stop
    }

    pub fn gaps(&self) -> Gaps {
        lock(&self.gaps).clone()
    }

    /// The names of the layers that have held for every run so far.
    pub fn layers(&self) -> Vec<String> {
        let gaps = self.gaps();
        let held = Layer::EACH.iter().filter(|layer| !gaps.contains_key(layer));
        let mut names: Vec<String> = held.map(Layer::to_string).collect();
        names.push("limits".into());
        names
    }

    pub fn isolates_files(&self) -> bool {
        isolates_files(&lock(&self.gaps))
    }

    pub fn takes_shortcuts(&self) -> bool {
        self.pool.takes_shortcuts()
    }

    /// An error is never the program's fault: whatever the program does is an [`End`].
    pub fn run(&self, invocation: &Invocation) -> Result<Run> {
        self.stop.check()?;
        let warm = self.warm_for(invocation);
        let mut worker = self.pool.take(invocation.tools, warm.map(Warm::key))?;
        lock(&self.gaps).extend(worker.gaps.clone());

        // After an error the worker is dropped, which ends all that it was running.
        let Reply {
            end,
            usage,
            lengths,
            waits,
            ..
        } = self.run_on(&mut worker, invocation, warm)?;
        let remains = BorrowedWorker {
            worker: Some(worker),
            lengths,
            pool: Arc::clone(&self.pool),
        };
        let mut run = Run::new(end, usage, remains);
        run.waits = waits;
        Ok(run)
    }

    fn warm_for<'a>(&self, invocation: &Invocation<'a>) -> Option<&'a Warm> {
        if !self.takes_shortcuts() || !can_keep_warm(&lock(&self.gaps)) {
            return None;
        }
        invocation
            .warm
            .filter(|warm| can_stand_in(warm, invocation))
    }

    fn run_on(
        &self,
        worker: &mut Worker,
        invocation: &Invocation,
        warm: Option<&Warm>,
    ) -> Result<Reply> {
        let is_partner = matches!(
            invocation.wiring,
            Wiring::Pipes {
                is_partner: true,
                ..
            }
        );
        let turn = (!is_partner)
            .then(|| self.pool.turns.shared(&self.stop))
            .transpose()?;
        let mut reply = worker.run(invocation, warm, &self.stop)?;
        drop(turn);

        // A kill may have come from a kernel that ran out of memory.
        if !reply.was_starved && reply.end != End::Signalled(libc::SIGKILL) {
            return Ok(reply);
        }

        if !matches!(invocation.wiring, Wiring::Pipes { .. }) {
            tracing::info!(
                "running it again alone, since other work may have starved or killed it"
            );
            let _turn = self.pool.turns.alone(&self.stop)?;
            reply = worker.run(invocation, warm, &self.stop)?;
        }
        if reply.was_starved && reply.usage.wall < invocation.limits.wall.0 {
            let fault = "the machine is too busy to time a program. Grade again when it is quieter";
            return Err(Error::Grader(fault.into()));
        }
        Ok(reply)
    }
}

/// A worker whose last run is still being read. It goes back to its pool afterwards.
struct BorrowedWorker {
    worker: Option<Worker>,
    lengths: [u64; OUTPUTS.len()],
    pool: Arc<Pool>,
}

impl BorrowedWorker {
    fn worker(&self) -> &Worker {
        self.worker
            .as_ref()
            .expect("the worker is here until this is dropped")
    }
}

impl Remains for BorrowedWorker {
    fn len(&self, stream: Stream) -> u64 {
        self.lengths[stream as usize]
    }

    fn read(&self, stream: Stream, from: u64) -> Box<dyn Read + '_> {
        Box::new(self.worker().read(stream, from..self.len(stream)))
    }

    fn open(&self, name: &str) -> Option<Box<dyn Read + '_>> {
        let file = disk::open_plain(&self.worker().work_folder(), name)?;
        Some(Box::new(file))
    }

    fn file_names(&self) -> Vec<String> {
        disk::plain_files(&self.worker().work_folder())
    }

    fn folder(&self) -> &Path {
        &self.worker().seen_as
    }

    fn keep(&self, contents: &mut dyn Read) -> io::Result<Blob> {
        Blob::from_stream(contents, &self.pool.scratch)
    }
}

impl Drop for BorrowedWorker {
    fn drop(&mut self) {
        if let Some(worker) = self.worker.take() {
            self.pool.give_back(worker);
        }
    }
}

/// An interpreter looks at the kind of its streams as it starts, so those must be the usual.
fn can_stand_in(warm: &Warm, run: &Invocation) -> bool {
    let bytes: usize = run.command.iter().map(|word| word.len() + 1).sum();
    matches!(run.wiring, Wiring::Files)
        && run.tally.is_none()
        && run.env == warm.env
        && run.command.starts_with(&warm.command)
        && bytes <= MAX_WARM_ARGUMENT_BYTES
        && !run.command.iter().any(|word| word.contains('\0'))
        && !run
            .files
            .keys()
            .any(|name| name.starts_with(warm.read_at_start))
}
