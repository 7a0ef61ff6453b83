//! The kernel's own limits on a program. They back up the watching, which is what gives the
//! verdict.

use crate::sandbox::limits::Limits;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use std::io;
use std::time::Duration;

const STACK_BYTES: u64 = 8 << 20;

pub fn apply(limits: &Limits, cpu_in_all: Duration) -> io::Result<()> {
    // The kernel counts this one in ticks, which on a busy machine can be far more than the truth.
    lower(Resource::Cpu, cpu_in_all.as_secs() * 2 + 10)?;
    lower(Resource::Fsize, limits.disk.0 + 1)?;
    lower(Resource::Core, 0)?;
    lower(Resource::Nofile, 1024)?;

    // The usual stack, whatever the instructor's shell has. Compilers raise it for themselves.
    let maximum = getrlimit(Resource::Stack).maximum;
    let current = at_most(maximum, STACK_BYTES);
    Ok(setrlimit(Resource::Stack, Rlimit { current, maximum })?)
}

/// Sets a limit that the program cannot raise again, unless it is lower already.
pub fn lower(resource: Resource, value: u64) -> io::Result<()> {
    let limit = at_most(getrlimit(resource).maximum, value);
    Ok(setrlimit(
        resource,
        Rlimit {
            current: limit,
            maximum: limit,
        },
    )?)
}

/// `None` stands for no limit.
fn at_most(limit: Option<u64>, value: u64) -> Option<u64> {
    Some(limit.map_or(value, |limit| limit.min(value)))
}
