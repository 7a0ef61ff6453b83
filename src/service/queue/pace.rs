//! How long jobs usually take, and so when one is slow.

use super::ticket::{Ticket, Urgency};
use std::collections::{HashMap, VecDeque};
use std::time::Duration;

/// A job is slow once it has taken so many times the median of the last few like it.
const SLOW_FACTOR: u32 = 3;
const REMEMBERED: usize = 15;
const SLOW_AT_LEAST: Duration = Duration::from_secs(1);
const SLOW_IF_FIRST: Duration = Duration::from_secs(5);

/// The times of the last few jobs, by their edition and their urgency.
#[derive(Default)]
pub struct Pace(HashMap<(String, Urgency), VecDeque<Duration>>);

fn kind_of(ticket: &Ticket) -> (String, Urgency) {
    (ticket.edition.clone(), ticket.step.urgency())
}

impl Pace {
    pub fn note(&mut self, ticket: &Ticket, took: Duration) {
        let times = self.0.entry(kind_of(ticket)).or_default();
        times.push_front(took);
        times.truncate(REMEMBERED);
    }

    pub fn slow_after(&self, ticket: &Ticket) -> Duration {
        let mut times = Vec::from_iter(self.0.get(&kind_of(ticket)).into_iter().flatten());
        times.sort();
        match times.get(times.len().saturating_sub(1) / 2) {
            Some(&&median) => SLOW_AT_LEAST.max(median * SLOW_FACTOR),
            None => SLOW_IF_FIRST,
        }
    }
}
