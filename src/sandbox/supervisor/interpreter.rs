//! An interpreter that is kept warm. It is confined as any program is, and its forks inherit that.
//!
//! It has two sockets. On descriptor 3 it sends a byte once it is ready. For each byte that it reads
//! there, it forks an orphan, and sends that one's id and a byte. The orphan reads one message on
//! descriptor 4, with its limits, its arguments and its descriptors. It sends a byte back once it
//! holds itself to those limits, which a supervisor under another uid may not set for it.

use super::confine::Confinement;
use super::descriptors::{ANSWERS_FD, Descriptors, REQUESTS_FD, nameless_file};
use super::family::Family;
use super::rlimits::{self, KernelsLimits};
use super::sys;
use crate::sandbox::protocol::Request;
use crate::sandbox::wiring::send_descriptors;
use rustix::net::{AddressFamily, SocketFlags, SocketType, socketpair};
use rustix::process::{Pid, PidfdFlags, Signal, pidfd_open, pidfd_send_signal};
use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(20);

pub struct Interpreter {
    confinement: Arc<Confinement>,
    id: Pid,
    /// Its id may go to another process once a run has killed it, but this stays its own.
    handle: OwnedFd,
    orders: UnixStream,
    runs: UnixStream,
    /// How many words of a run's command it was started with.
    words: usize,
}

impl Interpreter {
    pub fn start(confinement: &Arc<Confinement>, mut command: Command) -> io::Result<Interpreter> {
        let (orders, their_orders) = sockets(SocketType::STREAM)?;
        let (runs, their_runs) = sockets(SocketType::SEQPACKET)?;
        command
            .stdin(nameless_file()?)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command.process_group(0);

        let (numbered, layers) = (
            vec![(their_orders, REQUESTS_FD), (their_runs, ANSWERS_FD)],
            Arc::clone(confinement),
        );
        sys::before_exec(&mut command, numbered, move || {
            rlimits::apply(&[])?;
            layers.enter_to_stay()
        });
        let (mut child, words) = (command.spawn()?, 1 + command.get_args().len());
        drop(command);

        let id = Pid::from_child(&child);
        let handle = pidfd_open(id, PidfdFlags::empty())
            .inspect_err(|_| _ = child.kill().and(child.wait()))?;
        let interpreter = Interpreter {
            confinement: Arc::clone(confinement),
            id,
            handle,
            orders,
            runs,
            words,
        };
        (&interpreter.orders).read_exact(&mut [0])?;
        Ok(interpreter)
    }

    /// After an error, it is of no more use.
    pub fn fork(&self, request: &Request, descriptors: Descriptors) -> io::Result<Box<dyn Family>> {
        // The last run may have stopped it.
        pidfd_send_signal(&self.handle, Signal::CONT)?;
        (&self.orders).write_all(b".")?;
        let (mut id, mut done) = ([0; 4], [0]);
        (&self.orders).read_exact(&mut id)?;
        (&self.orders).read_exact(&mut done)?;

        let id = Pid::from_raw(i32::from_le_bytes(id)).ok_or(io::ErrorKind::InvalidData)?;
        let mut fields = vec![in_numbers(&self.confinement.kernels_limits(request))];
        fields.extend_from_slice(&request.command[self.words..]);
        let mut all = Vec::from(descriptors.standard);
        all.extend(descriptors.of_probe.into_iter().flatten());
        send_descriptors(&self.runs, fields.join("\0").as_bytes(), &all)?;
        (&self.runs).read_exact(&mut done)?;

        let mut tree = self.confinement.tree(id, request.input_bytes());
        tree.spared = Some(self.id);
        Ok(Box::new(tree))
    }
}

impl Drop for Interpreter {
    /// Leaves no process behind, which the next run would be charged for.
    fn drop(&mut self) {
        let _ = self.confinement.tree(self.id, 0).sweep();
    }
}

/// For each, the resource, the soft limit and the hard one. No limit is -1.
fn in_numbers(limits: &KernelsLimits) -> String {
    let mut numbers = String::new();
    for (resource, limit) in limits {
        let [soft, hard] = [limit.current, limit.maximum].map(|it| it.map_or(-1, i128::from));
        numbers += &format!("{} {soft} {hard}\n", *resource as u32);
    }
    numbers
}

/// Ours, and the interpreter's.
fn sockets(kind: SocketType) -> io::Result<(UnixStream, OwnedFd)> {
    let (ours, theirs) = socketpair(AddressFamily::UNIX, kind, SocketFlags::CLOEXEC, None)?;
    let ours = UnixStream::from(ours);
    ours.set_read_timeout(Some(PATIENCE))?;
    Ok((ours, theirs))
}
