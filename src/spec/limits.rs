//! Limits as a spec writes them: each optional, an inner table overriding an outer one.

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
        }
    }

    /// These limits, with the `defaults` where they are silent.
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
        }
    }
}
