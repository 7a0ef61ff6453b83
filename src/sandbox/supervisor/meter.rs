//! The running totals of one run, and the limits that they pass.

use super::family::Sample;
use crate::sandbox::limits::{Limit, Limits, Usage};
use crate::sandbox::protocol::{FIRST_LAP_EXTRA, PATIENCE};
use std::time::{Duration, Instant};

pub struct Meter {
    pub started: Instant,
    pub last_sampled: Instant,
    pub samples: u32,
    /// For how long some task wanted a core. What it did not get as CPU time, it was starved of.
    wanted_a_core: Duration,
    peak: Sample,
    /// The limits on time count from here. A run without laps is one lap.
    lap_start: Usage,
    lap_started: Instant,
    longest_lap: Usage,
}

impl Meter {
    pub fn start() -> Meter {
        let now = Instant::now();
        Meter {
            started: now,
            last_sampled: now,
            samples: 0,
            wanted_a_core: Duration::ZERO,
            peak: Sample::default(),
            lap_start: Usage::default(),
            lap_started: now,
            longest_lap: Usage::default(),
        }
    }

    pub fn start_with_laps() -> Meter {
        let lap_start = Usage {
            cpu: FIRST_LAP_EXTRA,
            wall: FIRST_LAP_EXTRA * 2,
            memory: 0,
        };
        Meter {
            lap_start,
            lap_started: Instant::now() + lap_start.wall,
            ..Meter::start()
        }
    }

    pub fn start_next_lap(&mut self) {
        self.longest_lap = self.usage();
        self.lap_start = self.in_all();
        self.lap_started = self.last_sampled;
    }

    pub fn add(&mut self, sample: Sample) {
        let now = Instant::now();
        if sample.is_runnable {
            self.wanted_a_core += now - self.last_sampled;
        }
        self.last_sampled = now;
        self.samples += 1;

        self.peak.cpu = self.peak.cpu.max(sample.cpu);
        self.peak.memory = self.peak.memory.max(sample.memory);
        self.peak.tasks = self.peak.tasks.max(sample.tasks);
    }

    pub fn starved_for(&self) -> Duration {
        self.wanted_a_core.saturating_sub(self.peak.cpu)
    }

    /// The times are those of the longest lap.
    pub fn usage(&self) -> Usage {
        self.longest_lap.max(self.this_lap())
    }

    fn this_lap(&self) -> Usage {
        let in_all = self.in_all();
        Usage {
            cpu: in_all.cpu.saturating_sub(self.lap_start.cpu),
            wall: in_all.wall.saturating_sub(self.lap_start.wall),
            memory: in_all.memory,
        }
    }

    fn in_all(&self) -> Usage {
        Usage {
            cpu: self.peak.cpu,
            wall: (self.last_sampled - self.started).saturating_sub(self.starved_for()),
            memory: self.peak.memory,
        }
    }

    /// The limit on processes, memory or CPU time that was passed, if any.
    pub fn over(&self, limits: &Limits) -> Option<Limit> {
        if self.peak.tasks > limits.processes {
            Some(Limit::Processes)
        } else if self.peak.memory > limits.memory.0 {
            Some(Limit::Memory)
        } else if self.this_lap().cpu > limits.cpu.0 {
            Some(Limit::Cpu)
        } else {
            None
        }
    }

    /// Whether a program that is over its CPU limit is let run on. It is over a limit either way.
    ///
    /// Each gets as long as it takes to show whether it was near. And an endless allocation can
    /// reach the limits on CPU and memory at about one time, so that which came first would vary.
    /// So one that holds much memory gets a second more to show itself.
    pub fn is_worth_watching(&self, limits: &Limits) -> bool {
        let cpu = self.this_lap().cpu;
        let may_be_near = cpu < limits.far_over_cpu();
        let may_be_allocating =
            self.peak.memory > limits.memory.0 / 4 && cpu < limits.cpu.0 + Duration::from_secs(1);
        (may_be_near || may_be_allocating) && !self.is_out_of_time(limits)
    }

    pub fn is_out_of_time(&self, limits: &Limits) -> bool {
        self.this_lap().wall >= limits.wall.0
            || self.lap_started.elapsed() >= limits.wall.0 * PATIENCE
    }
}
