//! A supervisor's process as the harness holds it: started, asked, and in the end reaped.

use super::protocol::{self, SUPERVISOR};
use super::wiring::send_descriptors;
use crate::support::stop::Stop;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::io::{self, BufRead, BufReader, ErrorKind};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use wait_timeout::ChildExt;

/// How long a supervisor may take to sweep up.
const SWEEP_TIME: Duration = Duration::from_secs(10);

pub struct Channel {
    /// `None` only while this is dropped.
    process: Option<Child>,
    socket: BufReader<UnixStream>,
}

impl Channel {
    pub fn to_new_supervisor() -> io::Result<Channel> {
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(Stop::POLL))?;

        let process = Command::new(own_binary()?)
            .arg0(SUPERVISOR)
            .env_clear()
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Channel {
            process: Some(process),
            socket: BufReader::new(ours),
        })
    }

    pub fn is_alive(&mut self) -> bool {
        self.process
            .as_mut()
            .is_some_and(|process| matches!(process.try_wait(), Ok(None)))
    }

    /// Passes descriptors on, for the next request.
    pub fn hand_over(&self, descriptors: Vec<OwnedFd>) -> io::Result<()> {
        if descriptors.is_empty() {
            return Ok(());
        }
        // The next message may start with a space.
        send_descriptors(self.socket.get_ref(), b" ", &descriptors)
    }

    /// Sends a message, and waits for the answer until `patience` is used up or `stop` says so.
    pub fn ask<T: DeserializeOwned>(
        &mut self,
        message: &impl Serialize,
        patience: Duration,
        stop: &Stop,
    ) -> io::Result<T> {
        protocol::send(self.socket.get_ref(), message)?;

        let asked = Instant::now();
        let mut line = Vec::new();
        while let Err(error) = self.socket.read_until(b'\n', &mut line) {
            let is_quiet = matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut);
            if !is_quiet || asked.elapsed() > patience || stop.check().is_err() {
                return Err(error);
            }
        }

        if line.is_empty() {
            return Err(io::Error::other("its supervisor has ended"));
        }
        Ok(serde_json::from_slice(&line)?)
    }

    /// A supervisor sweeps up when our end closes, and then closes its own.
    fn wait_for_sweep(&self) -> io::Result<()> {
        let mut socket = self.socket.get_ref();
        socket.shutdown(Shutdown::Write)?;
        socket.set_read_timeout(Some(SWEEP_TIME))?;
        io::copy(&mut socket, &mut io::sink()).map(drop)
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        let Some(mut process) = self.process.take() else {
            return;
        };
        if self.wait_for_sweep().is_err()
            && !matches!(process.wait_timeout(SWEEP_TIME), Ok(Some(_)))
        {
            let _ = process.kill();
        }

        // The kernel is slow to remove a process's namespaces, so another thread waits for that.
        let reaper = std::thread::Builder::new().stack_size(64 << 10);
        let _ = reaper.spawn(move || process.wait());
    }
}

fn own_binary() -> io::Result<PathBuf> {
    // This link names the running binary even after an upgrade has replaced its file.
    let link = PathBuf::from("/proc/self/exe");
    if link.exists() {
        Ok(link)
    } else {
        std::env::current_exe()
    }
}
