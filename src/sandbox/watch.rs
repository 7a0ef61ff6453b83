//! Watches one running program: drains its pipes, holds it to its limits, and sweeps up after it.

use super::disk::Folder;
use super::protocol::{End, Limit, Limits, PATIENCE, Reply, Usage};
use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, PipeReader, Read};
use std::os::fd::{AsRawFd, BorrowedFd, RawFd};
use std::os::unix::fs::FileExt;
use std::time::{Duration, Instant};

/// How often the program's processes are measured.
pub const TICK: Duration = Duration::from_millis(10);

/// The disk is measured once in this many ticks.
pub const DISK_TICKS: u32 = 5;

/// How much CPU time children get to finish printing, after the program has exited without waiting for them.
const LINGER: Duration = Duration::from_millis(100);

/// How much is kept of a stream of which only the end matters.
pub const TAIL: usize = 64 << 10;

/// What a program and its descendants use, now or in all.
#[derive(Clone, Copy, Default)]
pub struct Sample {
    pub cpu: Duration,
    pub memory: u64,
    /// Processes and threads.
    pub tasks: u32,
    /// Some task is computing, or would be if it had a core.
    pub runnable: bool,
    /// Bytes in files that are open but have no name, which a look at the folder misses.
    pub nameless: u64,
}

/// A program and all that it starts, as far as this kind of host can follow them.
pub trait Family {
    /// A descriptor that becomes readable when the program ends, if the host has such a thing.
    fn end_fd(&self) -> Option<RawFd>;
    /// How the program itself ended. Without [`Family::end_fd`], this waits up to `patience` for it.
    fn ended(&mut self, patience: Duration) -> io::Result<Option<End>>;
    fn sample(&mut self, limits: &Limits) -> Sample;
    /// Kills and reaps whatever is left, and gives the totals.
    fn sweep(&mut self) -> io::Result<Sample>;
}

/// One of the program's output pipes, and the file that it goes to.
pub struct Sink<'a> {
    pipe: Option<PipeReader>,
    file: &'a File,
    seen: u64,
    cap: u64,
    tail: Option<VecDeque<u8>>,
}

impl<'a> Sink<'a> {
    pub fn new(pipe: PipeReader, file: &'a File, cap: u64, only_tail: bool) -> Sink<'a> {
        Sink {
            pipe: Some(pipe),
            file,
            seen: 0,
            cap,
            tail: only_tail.then(VecDeque::new),
        }
    }

    /// Takes what is waiting, and says how much that was.
    fn pump(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.pipe.as_mut().map_or(Ok(0), |pipe| pipe.read(buffer))?;
        match &mut self.tail {
            _ if count == 0 => self.pipe = None,
            Some(tail) => {
                tail.extend(&buffer[..count]);
                tail.drain(..tail.len().saturating_sub(TAIL));
            }
            None if self.seen < self.cap => self.file.write_all_at(&buffer[..count], self.seen)?,
            None => {}
        }
        self.seen += count as u64;
        Ok(count)
    }

    fn is_over(&self) -> bool {
        self.seen > self.cap
    }

    fn poll_fd(&self) -> RawFd {
        self.pipe.as_ref().map_or(-1, AsRawFd::as_raw_fd)
    }

    /// Takes what has been written, without waiting for more.
    fn drain(&mut self, buffer: &mut [u8]) -> io::Result<()> {
        while self.pipe.is_some() && !self.is_over() && poll([self.poll_fd()], Duration::ZERO)[0] {
            self.pump(buffer)?;
        }
        Ok(())
    }

    /// Takes the rest, and gives the length of what was kept.
    fn finish(&mut self, buffer: &mut [u8]) -> io::Result<u64> {
        self.drain(buffer)?;
        match &mut self.tail {
            Some(tail) => self
                .file
                .write_all_at(tail.make_contiguous(), 0)
                .map(|()| tail.len() as u64),
            None => Ok(self.seen.min(self.cap)),
        }
    }
}

/// Which descriptors are readable or closed. A descriptor of -1 never is.
fn poll<const N: usize>(fds: [RawFd; N], timeout: Duration) -> [bool; N] {
    let mut fds = fds.map(|fd| libc::pollfd {
        fd,
        events: libc::POLLIN,
        revents: 0,
    });
    // SAFETY: the pointer and the count describe `fds`. An interrupted call reports nothing ready, which is harmless.
    unsafe {
        libc::poll(
            fds.as_mut_ptr(),
            N as libc::nfds_t,
            timeout.as_micros().div_ceil(1000) as i32,
        )
    };
    fds.map(|fd| fd.revents != 0)
}

/// The running totals of one run.
struct Meter {
    start: Instant,
    last: Instant,
    ticks: u32,
    /// For how long some task wanted a core. What it did not get as CPU time, it was starved of.
    wanted: Duration,
    peak: Sample,
}

impl Meter {
    fn add(&mut self, sample: Sample) {
        let now = Instant::now();
        self.wanted += if sample.runnable {
            now - self.last
        } else {
            Duration::ZERO
        };
        self.last = now;
        self.ticks += 1;
        self.peak.cpu = self.peak.cpu.max(sample.cpu);
        self.peak.memory = self.peak.memory.max(sample.memory);
        self.peak.tasks = self.peak.tasks.max(sample.tasks);
    }

    fn starved(&self) -> Duration {
        self.wanted.saturating_sub(self.peak.cpu)
    }

    fn usage(&self) -> Usage {
        Usage {
            cpu: self.peak.cpu,
            wall: (self.last - self.start).saturating_sub(self.starved()),
            memory: self.peak.memory,
        }
    }

    fn over(&self, limits: &Limits) -> Option<Limit> {
        [
            (self.peak.tasks > limits.processes, Limit::Processes),
            (self.peak.memory > limits.memory.0, Limit::Memory),
            (self.peak.cpu > limits.cpu.0, Limit::Cpu),
        ]
        .into_iter()
        .find_map(|(over, limit)| over.then_some(limit))
    }

    /// An endless allocation can reach the limits on CPU and memory at about one time, and which came first would vary.
    /// So one that holds much memory gets a second more to show itself. It is over a limit either way.
    fn may_be_allocating(&self, limits: &Limits) -> bool {
        let has_time =
            self.peak.cpu < limits.cpu.0 + Duration::from_secs(1) && !self.out_of_time(limits);
        has_time && self.peak.memory > limits.memory.0 / 4
    }

    fn out_of_time(&self, limits: &Limits) -> bool {
        self.usage().wall >= limits.wall.0 || self.start.elapsed() >= limits.wall.0 * PATIENCE
    }
}

/// Returns once nothing of the program is left. If `harness` closes first, that is an error.
pub fn watch(
    family: &mut dyn Family,
    mut sinks: Vec<Sink>,
    folder: &Folder,
    limits: &Limits,
    harness: BorrowedFd,
) -> io::Result<Reply> {
    let start = Instant::now();
    let mut meter = Meter {
        start,
        last: start,
        ticks: 0,
        wanted: Duration::ZERO,
        peak: Sample::default(),
    };
    let mut buffer = [0; 1 << 16];
    let end = follow(
        family,
        &mut sinks,
        folder,
        limits,
        harness,
        &mut meter,
        &mut buffer,
    )
    .and_then(|end| match end {
        End::Exited(_) => linger(family, &mut sinks, limits, &mut meter, &mut buffer).map(|()| end),
        _ => Ok(end),
    });
    meter.add(family.sweep()?);
    let mut lengths = [0; 3];
    for (sink, length) in sinks.iter_mut().zip(&mut lengths) {
        *length = sink.finish(&mut buffer)?;
    }
    // A limit that was passed between two ticks counts too, so that a verdict does not depend on when we looked.
    let end = match end? {
        End::Over(limit) => End::Over(limit),
        End::Signalled(libc::SIGXFSZ) => End::Over(Limit::Disk),
        end => {
            let output = sinks.iter().any(Sink::is_over).then_some(Limit::Output);
            meter
                .over(limits)
                .or(output)
                .or_else(|| folder.over(0))
                .map_or(end, End::Over)
        }
    };
    let starved = end == End::Over(Limit::Wall) && meter.starved() > start.elapsed() / 4;
    Ok(Reply {
        end,
        usage: meter.usage(),
        starved,
        lengths,
    })
}

/// Whether a child's last words were heard would otherwise depend on who ran first. One that sleeps is not waited for.
fn linger(
    family: &mut dyn Family,
    sinks: &mut [Sink],
    limits: &Limits,
    meter: &mut Meter,
    buffer: &mut [u8],
) -> io::Result<()> {
    let (start, mut cpu_at_start, mut idle) = (Instant::now(), None, 0);
    loop {
        sinks.iter_mut().try_for_each(|sink| sink.drain(buffer))?;
        if sinks.iter().all(|sink| sink.pipe.is_none()) || sinks.iter().any(Sink::is_over) {
            return Ok(());
        }
        let sample = family.sample(limits);
        meter.add(sample);
        // One look can miss a child that another has just woken.
        idle = if sample.runnable { 0 } else { idle + 1 };
        let is_late = sample.cpu >= *cpu_at_start.get_or_insert(sample.cpu) + LINGER
            || start.elapsed() > 30 * LINGER;
        if idle == 2 || is_late || meter.over(limits).is_some() {
            return Ok(());
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}

fn follow(
    family: &mut dyn Family,
    sinks: &mut [Sink],
    folder: &Folder,
    limits: &Limits,
    harness: BorrowedFd,
    meter: &mut Meter,
    buffer: &mut [u8],
) -> io::Result<End> {
    let (end_fd, mut reads) = (family.end_fd(), 0u32);
    loop {
        let pipe = |index: usize| sinks.get(index).map_or(-1, Sink::poll_fd);
        let until_tick = TICK.saturating_sub(meter.last.elapsed());
        let only_waiting = end_fd.is_none() && sinks.iter().all(|sink| sink.pipe.is_none());
        let fds = [
            pipe(0),
            pipe(1),
            pipe(2),
            harness.as_raw_fd(),
            end_fd.unwrap_or(-1),
        ];
        let ready = poll(
            fds,
            if only_waiting {
                Duration::ZERO
            } else {
                until_tick
            },
        );
        if ready[3] {
            return Err(io::Error::other("the harness has gone"));
        }
        let mut taken = 0;
        for (sink, _) in sinks.iter_mut().zip(ready).filter(|&(_, ready)| ready) {
            taken += sink.pump(buffer)?;
        }
        if sinks.iter().any(Sink::is_over) {
            return Ok(End::Over(Limit::Output));
        }
        let is_tick = meter.last.elapsed() >= TICK;
        if (ready[4] || is_tick || only_waiting)
            && let Some(end) = family.ended(if only_waiting {
                until_tick
            } else {
                Duration::ZERO
            })?
        {
            return Ok(end);
        }
        if is_tick {
            let sample = family.sample(limits);
            meter.add(sample);
            let disk = || {
                meter
                    .ticks
                    .is_multiple_of(DISK_TICKS)
                    .then(|| folder.over(sample.nameless))
                    .flatten()
            };
            let over = meter
                .over(limits)
                .filter(|limit| *limit != Limit::Cpu || !meter.may_be_allocating(limits));
            if let Some(limit) = over
                .or_else(disk)
                .or(meter.out_of_time(limits).then_some(Limit::Wall))
            {
                return Ok(End::Over(limit));
            }
        }
        // A program that writes a line at a time would wake us for each. Let the pipe fill instead.
        reads += 1;
        if reads > 16 && (1..4096).contains(&taken) {
            poll([end_fd.unwrap_or(-1)], Duration::from_millis(1));
        }
    }
}
