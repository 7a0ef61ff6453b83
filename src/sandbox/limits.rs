//! What a run may use, what it did use, and how it ended.

use crate::results::Allowance;
use crate::support::units::{Size, Time};
use serde::{Deserialize, Serialize};
use std::time::Duration;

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
    };

    pub const BUILD: Limits = Limits {
        cpu: Time::secs(60),
        wall: Time::secs(121),
        memory: Size::mib(2048),
        output: Some(Size::mib(16)),
        processes: 512,
        disk: Size::mib(512),
        files: 10_000,
    };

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
