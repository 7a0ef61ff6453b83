//! A supervisor's main loop: it takes orders until the harness goes.

use super::descriptors::{ANSWERS_FD, REQUESTS_FD, TALLY_FD};
use super::runs::Supervisor;
use super::sys;
use crate::sandbox::protocol::{self, Order, SUPERVISOR, Setup};
use crate::sandbox::wiring::Receiver;
use rustix::fs::Mode;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::net::Shutdown;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;

/// Acts as a supervisor, and never returns, if this process was started as one.
pub fn serve_if_asked() {
    if std::env::args_os()
        .next()
        .is_some_and(|name| name == SUPERVISOR)
    {
        std::process::exit(i32::from(serve().is_err()));
    }
}

#[cfg(test)]
sys::call_before_main!(serve_if_asked);

fn serve() -> io::Result<()> {
    sys::shed_inheritance();
    rustix::process::umask(Mode::from_raw_mode(0o022));
    // Outside the terminal's session, Ctrl-C cannot cut a sweep short.
    let _ = rustix::process::setsid();
    // Holding these keeps every other descriptor off the numbers that a program gets.
    let _reserved = [REQUESTS_FD, ANSWERS_FD, TALLY_FD].map(|_| File::open("/dev/null"));

    let channel = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let mut from_harness = BufReader::new(Receiver {
        socket: &channel,
        descriptors: Vec::new(),
    });
    let setup: Setup = receive(&mut from_harness)?;
    let supervisor = Supervisor::new(&setup, &channel);
    protocol::send(&channel, &supervisor.as_ref().map(Supervisor::ready))?;
    let Ok(supervisor) = supervisor else {
        return Ok(());
    };

    follow_orders(&supervisor, &channel, &mut from_harness);
    let emptied = crate::store::empty_folder(supervisor.work_folder());
    channel.shutdown(Shutdown::Both).and(emptied)
}

/// Returns once the harness has gone, and any warm interpreter has been ended.
fn follow_orders(
    supervisor: &Supervisor,
    channel: &UnixStream,
    from_harness: &mut BufReader<Receiver>,
) {
    let mut interpreter = None;
    while let Ok(order) = receive(from_harness) {
        let descriptors = std::mem::take(&mut from_harness.get_mut().descriptors);
        // Only its own forks are kept from an interpreter, so it never lives beside another program.
        if !matches!(order, Order::Fork(_)) {
            interpreter = None;
        }

        let sent = match order {
            Order::Run(request) => answer(channel, supervisor.run(&request, descriptors)),
            Order::Fork(request) => answer(
                channel,
                supervisor.run_by_fork(&request, interpreter.as_ref()),
            ),
            Order::KeepWarm { command, env } => {
                interpreter = supervisor.keep_warm(&command, &env).ok();
                protocol::send(channel, &interpreter.is_some())
            }
        };
        if sent.is_err() {
            break;
        }
    }
}

fn answer(channel: &UnixStream, outcome: io::Result<impl Serialize>) -> io::Result<()> {
    protocol::send(channel, &outcome.map_err(|error| error.to_string()))
}

fn receive<T: DeserializeOwned>(from: &mut impl BufRead) -> io::Result<T> {
    let mut line = Vec::new();
    from.read_until(b'\n', &mut line)?;
    Ok(serde_json::from_slice(&line)?)
}
