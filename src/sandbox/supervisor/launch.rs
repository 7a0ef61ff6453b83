//! Starts a program the plain way: by a fork, the layers, and an exec.

#[cfg(isolation)]
use super::confine::Confinement;
use super::descriptors::{ANSWERS_FD, Descriptors, REQUESTS_FD, TALLY_FD};
use super::family::TICK;
#[cfg(not(isolation))]
use super::unconfined::Confinement;
use super::{rlimits, sys};
use crate::sandbox::protocol::{Request, Streams};
use std::io::{self, ErrorKind};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::sync::Arc;

/// What every program finds, unless its toolchain says otherwise.
const ENVIRONMENT: [(&str, &str); 5] = [
    ("PATH", "/usr/local/bin:/usr/bin:/bin"),
    ("LANG", "C.UTF-8"),
    ("TZ", "UTC"),
    ("USER", "student"),
    ("LOGNAME", "student"),
];

pub fn command(work: &Path, words: &[String], env: &[(String, String)]) -> io::Result<Command> {
    let Some((program, args)) = words.split_first() else {
        return Err(io::Error::other("the command is empty"));
    };
    let mut command = Command::new(program);
    command.args(args).current_dir(work);
    command.env_clear().env("HOME", work).env("TMPDIR", work);
    command.envs(ENVIRONMENT).envs(env.iter().cloned());
    Ok(command)
}

/// Our copies of the program's descriptors are closed once it has started.
pub fn spawn(
    confinement: &Arc<Confinement>,
    request: &Request,
    descriptors: Descriptors,
) -> io::Result<Child> {
    let mut command = command(&confinement.work, &request.command, &request.env)?;
    let [stdin, stdout, stderr] = descriptors.standard;
    command.stdin(stdin).stdout(stdout).stderr(stderr);
    let mut numbered = Vec::from_iter(
        descriptors
            .of_probe
            .into_iter()
            .flatten()
            .zip([REQUESTS_FD, ANSWERS_FD]),
    );
    numbered.extend(descriptors.tally.map(|tally| (tally, TALLY_FD)));

    // It leads a group, as under a shell. On a terminal, it leads a session.
    let is_on_terminal = matches!(request.streams, Streams::Terminal(_));
    if is_on_terminal {
        command.env("TERM", "dumb");
    } else {
        command.process_group(0);
    }

    let (confinement, is_ours) = (Arc::clone(confinement), request.is_ours);
    let limits = confinement.kernels_limits(request);
    sys::before_exec(&mut command, numbered, move || {
        if is_on_terminal {
            rustix::process::setsid()?;
            rustix::process::ioctl_tiocsctty(io::stdin())?;
        }
        rlimits::apply(&limits)?;
        confinement.enter(is_ours)
    });

    // A thread of the harness may have forked while the program's file was open for writing.
    for _ in 0..100 {
        match command.spawn() {
            Err(error) if error.kind() == ErrorKind::ExecutableFileBusy => std::thread::sleep(TICK),
            result => return result,
        }
    }
    command.spawn()
}
