//! The zip that Gradescope takes as an autograder.

use super::BINARY;
use crate::engine::frozen::Expected;
use crate::store::{Blob, Files, Scratch};
use crate::support::error::{Error, Result};
use crate::support::units::{Size, Time};
use std::time::Duration;

/// What the harness, the supervisor and the platform's own processes are left of the memory.
const RESERVE: u64 = 128 << 20;

/// The limits that the assignment has on the platform.
pub struct Platform {
    pub timeout: Time,
    pub memory: Size,
}

/// The files, and warnings.
pub fn for_gradescope(
    mut expected: Expected,
    platform: &Platform,
    binary: Blob,
    scratch: &Scratch,
) -> Result<(Files, Vec<String>)> {
    let room = platform
        .memory
        .0
        .checked_sub(RESERVE)
        .filter(|&room| room >= RESERVE)
        .ok_or_else(|| Error::Usage("--memory must be 256MiB or more".into()))?;
    let mut warnings = Vec::new();
    let mut lowered = 0;
    expected.build_limits.memory = expected.build_limits.memory.min(Size(room));
    for task in expected
        .tests
        .iter_mut()
        .flat_map(|test| &mut test.checks)
        .map(|check| &mut check.task)
    {
        let most = if task.sanitize {
            crate::build::before_sanitizer(Size(room))
        } else {
            Size(room)
        };
        lowered += usize::from(task.limits.memory > most);
        task.limits.memory = task.limits.memory.min(most);
    }
    if lowered > 0 {
        let checks = crate::support::text::count(lowered, "check");
        warnings.push(format!("the memory limit of {checks} is lowered, to fit in {}. To keep it, raise that on Gradescope and give --memory", platform.memory));
    }
    // A tenth of the time is left for starting and for writing the results.
    let within = Time(platform.timeout.0 * 9 / 10);
    let worst = expected
        .languages
        .iter()
        .map(|language| {
            expected
                .checks_for(&language.language.to_string())
                .map(|check| check.task.limits.cpu.0 * 2)
                .sum::<Duration>()
        })
        .max();
    if let Some(worst) = worst.filter(|&worst| worst > within.0) {
        warnings.push(format!("a hand-in that uses all its CPU limits would take {} on half a CPU. After {within} its mark is withheld; --timeout raises that", Time(worst)));
    }
    let needs: Vec<&str> = expected
        .languages
        .iter()
        .flat_map(|language| {
            need(
                &language.language,
                language
                    .programs
                    .values()
                    .any(|program| program.build.is_some()),
            )
        })
        .collect();
    let mut files = expected.freeze(scratch)?;
    files.insert(
        "setup.sh".into(),
        Blob::new(
            include_str!("../../../templates/pack/setup.sh").replace("@NEEDS@", &needs.join("\n")),
        ),
    );
    files.insert(
        "run_autograder".into(),
        Blob::new(
            include_str!("../../../templates/pack/run_autograder")
                .replace("@WITHIN@", &String::from(within)),
        ),
    );
    files.insert(BINARY.into(), binary);
    Ok((files, warnings))
}

fn need(
    language: &crate::language::Language,
    has_own_build: bool,
) -> impl Iterator<Item = &'static str> {
    let compiler = language.built_in().map_or(
        "# Add here what the spec's own commands need.",
        |built_in| built_in.install_on_gradescope,
    );
    [compiler]
        .into_iter()
        .chain(has_own_build.then_some("need make make make"))
}
