//! One limit of a run, with its amount.

use crate::support::units::{Size, Time};
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Allowance {
    Cpu(Time),
    Wall(Time),
    Memory(Size),
    Output(Size),
    Stderr(Size),
    Processes(u32),
    Disk(Size),
    Files(u32),
}

/// Such as "2 s of CPU time".
impl Display for Allowance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Allowance::Cpu(time) => write!(f, "{time} of CPU time"),
            Allowance::Wall(time) => write!(f, "{time} on the clock"),
            Allowance::Memory(size) => write!(f, "{size} of memory"),
            Allowance::Output(size) => write!(f, "{size} of output"),
            Allowance::Stderr(size) => write!(f, "{size} on stderr"),
            Allowance::Processes(count) => write!(f, "{count} processes and threads"),
            Allowance::Disk(size) => write!(f, "{size} of written files"),
            Allowance::Files(count) => write!(f, "{count} files"),
        }
    }
}
