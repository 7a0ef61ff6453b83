//! What a run may use, what it did use, and how it ended.

use crate::results::Allowance;
use crate::support::units::{Size, Time};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// A time is near its limit if it is within one part in so many.
const NEAR: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Time,
    pub wall: Time,
    pub memory: Size,
    /// `None` leaves the cap to the check.
    pub output: Option<Size>,
    pub processes: u32,
    pub disk: Size,
    pub files: u32,
    /// The most steps of work. The program's own meter holds it to this, and not the sandbox.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub work: Option<u64>,
}

impl Limits {
    pub const RUN: Limits = Limits {
        cpu: Time::secs(5),
        wall: Time::secs(11),
        memory: Size::mib(512),
        output: None,
        processes: 64,
        disk: Size::mib(64),
        files: 1000,
        work: None,
    };

    pub const BUILD: Limits = Limits {
        cpu: Time::secs(60),
        wall: Time::secs(121),
        memory: Size::mib(2048),
        output: Some(Size::mib(16)),
        processes: 512,
        disk: Size::mib(512),
        files: 10_000,
        work: None,
    };

    /// A run that is still computing after so long would be over its limit on a quiet machine too.
    pub fn far_over_cpu(&self) -> Duration {
        self.cpu.0 + self.cpu.0 / NEAR
    }

    /// Whether another run of the same program could well end on the other side of a limit.
    pub fn are_near(&self, usage: Usage) -> bool {
        let is_near_cpu =
            (self.cpu.0 - self.cpu.0 / NEAR..self.far_over_cpu()).contains(&usage.cpu);
        let is_near_wall = (self.wall.0 - self.wall.0 / NEAR..self.wall.0).contains(&usage.wall);

        // Memory varies far less than time. A run that is over it is stopped at once.
        let is_near_memory =
            (self.memory.0 - self.memory.0 / 20..=self.memory.0).contains(&usage.memory);
        is_near_cpu || is_near_wall || is_near_memory
    }

    pub fn stdout_cap(&self) -> Size {
        self.output.unwrap_or(Size::mib(256))
    }

    /// Debug prints on stderr should not cost a mark, however little is expected on stdout.
    pub fn stderr_cap(&self) -> Size {
        self.stdout_cap().max(Size::mib(128))
    }

    /// One of the limits, with its amount.
    pub fn allowance(&self, limit: Limit) -> Allowance {
        match limit {
            Limit::Cpu => Allowance::Cpu(self.cpu),
            Limit::Wall => Allowance::Wall(self.wall),
            Limit::Memory => Allowance::Memory(self.memory),
            Limit::Output => Allowance::Output(self.stdout_cap()),
            Limit::Processes => Allowance::Processes(self.processes),
            Limit::Disk => Allowance::Disk(self.disk),
            Limit::Files => Allowance::Files(self.files),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Limit {
    Cpu,
    Wall,
    Memory,
    Output,
    Processes,
    Disk,
    Files,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    Exited(i32),
    Signalled(i32),
    Over(Limit),
}

impl End {
    pub const SUCCESS: End = End::Exited(0);
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    /// Time on the clock, less what was spent waiting for a core.
    pub wall: Duration,
    /// The peak, in bytes.
    pub memory: u64,
}

impl Usage {
    pub fn max(self, other: Usage) -> Usage {
        Usage {
            cpu: self.cpu.max(other.cpu),
            wall: self.wall.max(other.wall),
            memory: self.memory.max(other.memory),
        }
    }
}
