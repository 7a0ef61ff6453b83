//! Runs share the machine, except that one which was starved is tried again alone.
//!
//! This is a readers-writer lock for which a thread stops waiting when its job is stopped.

use crate::support::parallel::lock;
use crate::support::stop::{Stop, Stopped};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

#[derive(Default)]
pub struct Turns {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    sharing: usize,
    /// A run has the machine to itself, or is waiting for those that share it to end.
    is_reserved: bool,
}

/// The right to run, until it is dropped.
pub struct Turn<'a> {
    turns: &'a Turns,
    is_alone: bool,
}

impl Turns {
    pub fn shared(&self, stop: &Stop) -> Result<Turn<'_>, Stopped> {
        self.wait_until(stop, |state| !state.is_reserved)?.sharing += 1;
        Ok(Turn {
            turns: self,
            is_alone: false,
        })
    }

    pub fn alone(&self, stop: &Stop) -> Result<Turn<'_>, Stopped> {
        self.wait_until(stop, |state| !state.is_reserved)?
            .is_reserved = true;
        let turn = Turn {
            turns: self,
            is_alone: true,
        };

        drop(self.wait_until(stop, |state| state.sharing == 0)?);
        Ok(turn)
    }

    fn wait_until(
        &self,
        stop: &Stop,
        is_ready: fn(&State) -> bool,
    ) -> Result<MutexGuard<'_, State>, Stopped> {
        let mut state = lock(&self.state);
        while !is_ready(&state) {
            stop.check()?;
            (state, _) = self
                .changed
                .wait_timeout(state, Stop::POLL)
                .unwrap_or_else(PoisonError::into_inner);
        }
        Ok(state)
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        let mut state = lock(&self.turns.state);
        if self.is_alone {
            state.is_reserved = false;
        } else {
            state.sharing -= 1;
        }
        self.turns.changed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stopped_job_gives_up_its_wait_and_leaves_no_reservation() {
        let turns = Turns::default();
        let cancelled = Stop::without_deadline();
        cancelled.cancel();

        let shared = turns.shared(&cancelled).unwrap();
        assert!(turns.alone(&cancelled).is_err());
        assert!(turns.shared(&cancelled).is_ok());

        drop(shared);
        let _alone = turns.alone(&cancelled).unwrap();
        assert!(turns.shared(&cancelled).is_err());
    }
}
