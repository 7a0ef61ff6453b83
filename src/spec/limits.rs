//! Limits as a spec writes them: each optional, an inner table overriding an outer one.

use super::work::WorkLimit;
use crate::sandbox::Limits;
use crate::support::units::{Size, Time};
use schemars::JsonSchema;
use serde::Deserialize;
use std::num::NonZeroU32;

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Limits")]
pub struct LimitsTable {
    /// CPU time, over all of the program's processes. The default is 5s.
    cpu: Option<Time>,
    /// Time on the clock, less any spent waiting for a free core. The default is twice `cpu` and
    /// one second more.
    wall: Option<Time>,
    /// Resident memory, over all of the program's processes. The default is 512MiB.
    memory: Option<Size>,
    /// Bytes printed on each stream. The default scales with what is expected.
    output: Option<Size>,
    /// Processes and threads at one time. The default is 64.
    processes: Option<NonZeroU32>,
    /// Bytes written to the work folder. The default is 64MiB.
    disk: Option<Size>,
    /// Files and folders made in the work folder. The default is 1000.
    files: Option<NonZeroU32>,
    /// Steps of the student's code: basic blocks in C, C++ and Rust, and lines in Python. The count
    /// is the same on every run. By default there is no limit.
    pub(super) work: Option<WorkLimit>,
}

impl LimitsTable {
    /// These limits, with those of `outer` where they are silent.
    pub fn within(self, outer: LimitsTable) -> LimitsTable {
        LimitsTable {
            cpu: self.cpu.or(outer.cpu),
            wall: self.wall.or(outer.wall),
            memory: self.memory.or(outer.memory),
            output: self.output.or(outer.output),
            processes: self.processes.or(outer.processes),
            disk: self.disk.or(outer.disk),
            files: self.files.or(outer.files),
            work: self.work.or(outer.work),
        }
    }

    /// These limits, with the `defaults` where they are silent. That on work is left out, since it
    /// may rest on the reference.
    pub fn or(self, defaults: Limits) -> Limits {
        let default_wall = match self.cpu {
            Some(cpu) => Time(cpu.0 * 2 + Time::secs(1).0),
            None => defaults.wall,
        };
        Limits {
            cpu: self.cpu.unwrap_or(defaults.cpu),
            wall: self.wall.unwrap_or(default_wall),
            memory: self.memory.unwrap_or(defaults.memory),
            output: self.output.or(defaults.output),
            processes: self.processes.map_or(defaults.processes, u32::from),
            disk: self.disk.unwrap_or(defaults.disk),
            files: self.files.map_or(defaults.files, u32::from),
            work: None,
        }
    }
}
