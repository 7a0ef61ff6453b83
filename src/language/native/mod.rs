//! Counts the basic blocks of a compiled program, for C, C++ and Rust alike. Their compilers call
//! the meter at the start of each block.

mod chart;

use super::plan::{Meter, Sources, Step, StepKind, words};
use crate::store::{Blob, Files};
use crate::support::error::{Error, Result};
use std::time::Duration;

const SOURCE: &str = "fairmark-meter.c";
pub const METER_OBJECT: &str = "fairmark-meter.o";

pub static METER: Meter = Meter {
    step_time: Duration::from_nanos(60),
    most_over: 300_000_000,
    env: &[],
    chart: chart::chart,
};

/// `compiler` is the command of a C compiler.
pub fn compile_meter(sources: &Sources, compiler: &[String]) -> Result<Step> {
    let is_known_processor = cfg!(any(target_arch = "x86_64", target_arch = "aarch64"));
    if !cfg!(target_os = "linux") || !is_known_processor {
        let problem = "the work of a compiled program can be counted only on Linux, \
                       on x86-64 or arm64";
        return Err(Error::Grader(problem.into()));
    }

    let files = Files::from([(SOURCE.into(), Blob::new(include_str!("meter.c")))]);
    let command = words![
        compiler,
        [
            "-x",
            "c",
            "-O2",
            "-fPIE",
            "-fno-builtin",
            "-fno-omit-frame-pointer"
        ],
        ["-c", SOURCE, "-o", METER_OBJECT]
    ];
    let mut step = sources.step(
        StepKind::Compile,
        command,
        files,
        Vec::new(),
        &[METER_OBJECT],
    );
    step.is_shared = true;
    Ok(step)
}
