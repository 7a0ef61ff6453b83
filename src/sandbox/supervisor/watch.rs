//! Watches one running program: drains its pipes, holds it to its limits, and sweeps up after it.

use super::family::{DISK_TICKS, Family, TICK};
use super::meter::Meter;
use super::sink::{Sink, poll};
use super::typist::Typist;
use crate::sandbox::disk::WorkFolder;
use crate::sandbox::limits::{End, Limit, Limits};
use crate::sandbox::protocol::{OUTPUTS, Reply, Request, Stream};
use std::io;
use std::os::fd::BorrowedFd;
use std::time::{Duration, Instant};

/// How much CPU time children get to finish printing, after the program has exited without them.
const LINGER_CPU: Duration = Duration::from_millis(100);

/// The same on the clock, for a busy machine.
const LINGER_WALL: Duration = Duration::from_secs(3);

/// How often a terminal is looked at.
const GLANCE: Duration = Duration::from_millis(2);

pub struct Watch<'a> {
    family: Box<dyn Family>,
    /// In the order of `OUTPUTS`. Only a probe has the third.
    sinks: Vec<Sink<'a>>,
    folder: &'a WorkFolder<'a>,
    limits: &'a Limits,
    meter: Meter,
    laps_left: u32,
    /// In a run with laps: how much it had answered when the last lap began.
    answered: Option<u64>,
    buffer: Vec<u8>,
    /// Set if the program is on a terminal.
    typist: Option<Typist<'a>>,
}

impl<'a> Watch<'a> {
    pub fn new(
        family: Box<dyn Family>,
        sinks: Vec<Sink<'a>>,
        folder: &'a WorkFolder<'a>,
        request: &'a Request,
        typist: Option<Typist<'a>>,
    ) -> Watch<'a> {
        let has_laps = request.laps > 0;
        let meter = if has_laps {
            Meter::start_with_laps()
        } else {
            Meter::start()
        };
        Watch {
            family,
            sinks,
            folder,
            limits: &request.limits,
            meter,
            laps_left: request.laps,
            answered: has_laps.then_some(0),
            buffer: vec![0; 1 << 16],
            typist,
        }
    }

    /// Returns once nothing of the program is left. If `harness` closes first, that is an error.
    pub fn until_end(mut self, harness: BorrowedFd) -> io::Result<Reply> {
        // The sweep must happen after an error too.
        let end = self.follow(harness);
        self.meter.add(self.family.sweep()?);

        let mut lengths = [0; OUTPUTS.len()];
        for (sink, length) in self.sinks.iter_mut().zip(&mut lengths) {
            *length = sink.finish(&mut self.buffer)?;
        }

        let end = self.final_end(end?);
        if let (End::Over(_), Some(answered)) = (end, self.answered) {
            // It may have got further before it was stopped, but the limit was passed here.
            let length = &mut lengths[Stream::Answers as usize];
            *length = answered.min(*length);
        }

        let was_starved = end == End::Over(Limit::Wall)
            && self.meter.starved_for() > self.meter.started.elapsed() / 4;
        Ok(Reply {
            end,
            usage: self.meter.usage(),
            was_starved,
            lengths,
            waits: self.typist.map(Typist::into_waits).unwrap_or_default(),
        })
    }

    /// Drains the pipes until the program ends or passes a limit.
    fn follow(&mut self, harness: BorrowedFd) -> io::Result<End> {
        let mut rounds = 0u32;
        loop {
            // With no descriptor left to wake us, the waiting is done in `Family::ended`.
            let has_nothing_to_poll = self.family.end_fd().is_none() && self.pipes_are_closed();
            let until_tick = TICK.saturating_sub(self.meter.last_sampled.elapsed());
            let (poll_time, wait_time) = if has_nothing_to_poll {
                (Duration::ZERO, until_tick)
            } else if self.typist.is_some() {
                (until_tick.min(GLANCE), Duration::ZERO)
            } else {
                (until_tick, Duration::ZERO)
            };

            let [stdout, stderr, answers] =
                [0, 1, 2].map(|index| self.sinks.get(index).and_then(Sink::fd));
            let [has_output @ .., harness_has_gone, has_ended] = poll(
                [stdout, stderr, answers, Some(harness), self.family.end_fd()],
                poll_time,
            );
            if harness_has_gone {
                return Err(io::Error::other("the harness has gone"));
            }

            let bytes_read = self.read_from(has_output)?;
            if self.printed_too_much() {
                return Ok(End::Over(Limit::Output));
            }

            if let Some(limit) = self.end_lap_if_answered() {
                return Ok(End::Over(limit));
            }

            let is_tick = self.meter.last_sampled.elapsed() >= TICK;
            if (has_ended || is_tick || has_nothing_to_poll)
                && let Some(end) = self.family.ended(wait_time)?
            {
                if let End::Exited(_) = end {
                    self.let_children_finish()?;
                }
                return Ok(end);
            }
            if is_tick && let Some(limit) = self.measure() {
                return Ok(End::Over(limit));
            }

            if (bytes_read == 0 || is_tick) && self.type_if_waited_for()? {
                return Ok(End::Signalled(libc::SIGHUP));
            }

            // A program that writes a line at a time would wake us for each. Let the pipe fill.
            rounds += 1;
            if rounds > 16 && (1..4096).contains(&bytes_read) {
                poll([self.family.end_fd()], Duration::from_millis(1));
            }
        }
    }

    /// Says whether the program has read all that there is to type.
    fn type_if_waited_for(&mut self) -> io::Result<bool> {
        let Some(typist) = &mut self.typist else {
            return Ok(false);
        };
        if typist.is_done() {
            return Ok(true);
        }
        if typist.is_waited_for(self.family.as_mut(), self.limits) {
            let screen = &mut self.sinks[Stream::Stdout as usize];
            screen.drain(&mut self.buffer)?;
            typist.type_next(screen.bytes_seen())?;
        }
        Ok(false)
    }

    fn read_from(&mut self, has_output: [bool; 3]) -> io::Result<usize> {
        let mut bytes_read = 0;
        for (sink, has_output) in self.sinks.iter_mut().zip(has_output) {
            if has_output {
                bytes_read += sink.read_once(&mut self.buffer)?;
            }
        }
        Ok(bytes_read)
    }

    /// Starts the next lap after an answer. Gives the limit that the last lap passed, if it did.
    fn end_lap_if_answered(&mut self) -> Option<Limit> {
        let seen = self.sinks.get(Stream::Answers as usize)?.bytes_seen();
        if seen == self.answered? {
            return None;
        }

        self.meter.add(self.family.sample(self.limits));
        if let Some(limit) = self.meter.over(self.limits) {
            return Some(limit);
        }
        self.answered = Some(seen);
        if self.laps_left > 0 {
            self.laps_left -= 1;
            self.meter.start_next_lap();
        }
        None
    }

    /// Takes a sample, and gives the limit for which the program must be stopped, if any.
    fn measure(&mut self) -> Option<Limit> {
        let sample = self.family.sample(self.limits);
        self.meter.add(sample);

        match self.meter.over(self.limits) {
            Some(Limit::Cpu) if self.meter.is_worth_watching(self.limits) => {}
            Some(limit) => return Some(limit),
            None => {}
        }
        if self.meter.samples.is_multiple_of(DISK_TICKS)
            && let Some(limit) = self.folder.over(sample.nameless_bytes)
        {
            return Some(limit);
        }
        self.meter
            .is_out_of_time(self.limits)
            .then_some(Limit::Wall)
    }

    /// Without this wait, whether a child's last output is kept would depend on who ran first. A
    /// child that sleeps is not waited for.
    fn let_children_finish(&mut self) -> io::Result<()> {
        let started = Instant::now();
        let mut cpu_at_start = None;
        let mut idle_looks = 0;

        loop {
            for sink in &mut self.sinks {
                sink.drain(&mut self.buffer)?;
            }
            if self.pipes_are_closed() || self.printed_too_much() {
                return Ok(());
            }

            let sample = self.family.sample(self.limits);
            self.meter.add(sample);
            let cpu_at_start = *cpu_at_start.get_or_insert(sample.cpu);
            let is_late =
                sample.cpu >= cpu_at_start + LINGER_CPU || started.elapsed() > LINGER_WALL;

            // One look can miss a child that another has just woken, so it takes two in a row.
            idle_looks = if sample.is_runnable {
                0
            } else {
                idle_looks + 1
            };
            if idle_looks == 2 || is_late || self.meter.over(self.limits).is_some() {
                return Ok(());
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// A limit that was passed between two ticks counts too, so that a verdict does not depend on
    /// when we looked.
    fn final_end(&self, end: End) -> End {
        match end {
            End::Over(_) => return end,
            End::Signalled(libc::SIGXFSZ) => return End::Over(Limit::Disk),
            End::Exited(_) | End::Signalled(_) => {}
        }

        if let Some(limit) = self.meter.over(self.limits) {
            return End::Over(limit);
        }
        if self.printed_too_much() {
            return End::Over(Limit::Output);
        }
        self.folder.over(0).map_or(end, End::Over)
    }

    fn pipes_are_closed(&self) -> bool {
        self.sinks.iter().all(Sink::is_closed)
    }

    fn printed_too_much(&self) -> bool {
        self.sinks.iter().any(Sink::is_over_cap)
    }
}
