//! The kernel's own limits on a program. They back up the watching, which is what gives the
//! verdict.

use crate::sandbox::protocol::Request;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use std::io;

const STACK_BYTES: u64 = 8 << 20;

pub type KernelsLimits = Vec<(Resource, Rlimit)>;

/// Those that differ from run to run.
pub fn of_run(request: &Request) -> KernelsLimits {
    // The kernel counts this one in ticks, which on a busy machine can be far more than the truth.
    let cpu = request.in_all_laps(request.limits.cpu).as_secs() * 2 + 10;
    vec![
        lowered(Resource::Cpu, cpu),
        lowered(Resource::Fsize, request.limits.disk.0 + 1),
    ]
}

/// Holds this process to these, and to those that every program has.
pub fn apply(of_run: &[(Resource, Rlimit)]) -> io::Result<()> {
    // The usual stack, whatever the instructor's shell has. Compilers raise it for themselves.
    let maximum = getrlimit(Resource::Stack).maximum;
    let current = at_most(maximum, STACK_BYTES);
    let usual = [
        lowered(Resource::Core, 0),
        lowered(Resource::Nofile, 1024),
        (Resource::Stack, Rlimit { current, maximum }),
    ];
    for (resource, limit) in of_run.iter().chain(&usual) {
        setrlimit(*resource, *limit)?;
    }
    Ok(())
}

/// A limit that the program cannot raise again, and no higher than this process's own.
pub fn lowered(resource: Resource, value: u64) -> (Resource, Rlimit) {
    let limit = at_most(getrlimit(resource).maximum, value);
    (
        resource,
        Rlimit {
            current: limit,
            maximum: limit,
        },
    )
}

/// `None` stands for no limit.
fn at_most(limit: Option<u64>, value: u64) -> Option<u64> {
    Some(limit.map_or(value, |limit| limit.min(value)))
}
