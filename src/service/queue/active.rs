//! A job that has been started, and the time that it has had.

use super::ticket::Ticket;
use crate::support::stop::Stop;
use std::time::{Duration, Instant};

pub struct Active {
    pub number: u64,
    pub ticket: Ticket,
    pub state: Turn,
    pub stop: Option<Stop>,
    /// Its time before `since`.
    used: Duration,
    since: Instant,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Turn {
    Running,
    /// It keeps its place until the end of the check that it is in.
    ToPause,
    /// It has lost its place already, and is cancelled at this time unless it has paused.
    Yielding(Instant),
    Paused,
    Cancelled,
}

impl Active {
    pub fn new(number: u64, ticket: Ticket, now: Instant) -> Active {
        Active {
            number,
            ticket,
            state: Turn::Running,
            stop: None,
            used: Duration::ZERO,
            since: now,
        }
    }

    pub fn used_by(&self, now: Instant) -> Duration {
        match self.state {
            Turn::Paused => self.used,
            _ => self.used + now.saturating_duration_since(self.since),
        }
    }

    pub fn has_a_place(&self) -> bool {
        matches!(self.state, Turn::Running | Turn::ToPause)
    }

    pub fn pause(&mut self, now: Instant) {
        self.used = self.used_by(now);
        self.state = Turn::Paused;
    }

    pub fn resume(&mut self, now: Instant) {
        self.since = now;
        self.state = Turn::Running;
    }

    pub fn cancel(&mut self) {
        self.state = Turn::Cancelled;
        if let Some(stop) = &self.stop {
            stop.cancel();
        }
    }
}
