//! The bundle that Gradescope takes as an autograder.

use super::archive::RUN_AUTOGRADER;
use super::packages::system_packages;
use crate::build::before_sanitizer;
use crate::engine::frozen::Expected;
use crate::store::{Blob, Files, Scratch};
use crate::support::error::{Error, Result};
use crate::support::text::count;
use crate::support::units::{Size, Time};
use crate::workflow::listener::Listener;
use std::time::Duration;

const SETUP_SCRIPT: &str = include_str!("../../../templates/pack/setup.sh");
const RUN_SCRIPT: &str = include_str!("../../../templates/pack/run_autograder");

/// It puts the dependencies beside the bundle, where student code can read them. If anything is
/// missing, the image is not built.
const FETCH: &str = r#""$here/fairmark" doctor "$here" --fetch --cache-dir "$(dirname "$here")""#;

/// What the harness, the supervisor and the platform's own processes are left of the memory.
const RESERVE: u64 = 128 << 20;

/// The limits that the assignment has on the platform.
pub struct Platform {
    pub timeout: Time,
    pub memory: Size,
}

/// Those of a new assignment there.
impl Default for Platform {
    fn default() -> Platform {
        Platform {
            timeout: Time::secs(600),
            memory: Size(768_000_000),
        }
    }
}

/// All its files but the binary.
pub fn bundle(
    expected: &Expected,
    platform: &Platform,
    scratch: &Scratch,
    listener: &dyn Listener,
) -> Result<Files> {
    if platform.memory.0 < 2 * RESERVE {
        return Err(Error::Usage("--memory must be 256MiB or more".into()));
    }

    let mut expected = expected.clone();
    let lowered = fit_in_memory(&mut expected, Size(platform.memory.0 - RESERVE));
    if lowered > 0 {
        listener.warn(&format!(
            "the memory limit of {} is lowered, to fit in {}. \
             To keep it, raise that on Gradescope and give --memory",
            count(lowered, "check"),
            platform.memory
        ));
    }

    // A tenth of the time is left for starting and for writing the results.
    let within = Time(platform.timeout.0 * 9 / 10);
    let longest = longest_on_half_a_cpu(&expected);
    if longest > within {
        listener.warn(&format!(
            "a hand-in that uses all its CPU limits would take {longest} on half a CPU. \
             After {within} its mark is withheld; --timeout raises that"
        ));
    }

    let setup = SETUP_SCRIPT.replace("@NEEDS@", &install_lines(&expected).join("\n"));
    let run = RUN_SCRIPT.replace("@WITHIN@", &String::from(within));

    let mut files = expected.to_files(scratch)?;
    files.insert("setup.sh".into(), Blob::new(setup));
    files.insert(RUN_AUTOGRADER.into(), Blob::new(run));
    Ok(files)
}

/// Lowers each memory limit that is above `room`, and gives the number of checks that this touches.
fn fit_in_memory(expected: &mut Expected, room: Size) -> usize {
    expected.build_limits.memory = expected.build_limits.memory.min(room);

    let mut lowered = 0;
    for task in expected.tasks_mut() {
        let procedure = &mut task.procedure;
        let most = if procedure.sanitize {
            before_sanitizer(room)
        } else {
            room
        };
        if procedure.limits.memory > most {
            procedure.limits.memory = most;
            lowered += task.checks.len();
        }
    }
    lowered
}

fn longest_on_half_a_cpu(expected: &Expected) -> Time {
    let mut longest = Duration::ZERO;
    for track in &expected.tracks {
        let tasks = expected.tasks_in(&track.language);
        let each = tasks.map(|task| task.procedure.limits.cpu.0 * 2 * task.checks.len() as u32);
        longest = longest.max(each.sum());
    }
    Time(longest)
}

/// The lines of `setup.sh` that install the toolchains, the frameworks and the dependencies.
fn install_lines(expected: &Expected) -> Vec<String> {
    let mut lines = Vec::new();
    let mut has_needs = false;
    for track in &expected.tracks {
        let toolchain = match track.language.built_in() {
            Some(built_in) => built_in.install_on_gradescope,
            None => "# Add here what the spec's own commands need.",
        };
        lines.push(toolchain.to_owned());
        if track
            .programs
            .values()
            .any(|program| program.build.is_some())
        {
            lines.push("need make make make".into());
        }

        let packages = system_packages(expected, track);
        if !packages.is_empty() {
            lines.push(format!("need_packages {packages}"));
        }
        has_needs |= !packages.is_empty() || track.dependencies.need_fetching();
    }

    if has_needs {
        lines.push(FETCH.into());
    }
    lines
}
