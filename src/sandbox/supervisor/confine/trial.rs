//! Tries something in a process of its own, which may confine itself without harm to the
//! supervisor.

use crate::sandbox::supervisor::sys;
use rustix::process::{WaitOptions, waitpid};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::io::{self, Read};

pub fn in_child<T: Serialize + DeserializeOwned>(
    trial: impl FnOnce() -> io::Result<T>,
) -> io::Result<T> {
    let (mut reader, writer) = io::pipe()?;
    let Some(child) = sys::fork()? else {
        let outcome = trial().map_err(|error| error.to_string());
        let _ = serde_json::to_writer(&writer, &outcome);
        sys::exit_now(0);
    };

    drop(writer);
    let mut answer = Vec::new();
    reader.read_to_end(&mut answer)?;
    waitpid(Some(child), WaitOptions::empty())?;

    let outcome: Result<T, String> = serde_json::from_slice(&answer)?;
    outcome.map_err(io::Error::other)
}
