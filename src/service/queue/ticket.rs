//! One piece of grading that is owed.

use crate::service::database::{Attempt, Owed, Tables};
use crate::service::office::Office;
use crate::service::setup::Setup;
use crate::support::error::Result;
use std::time::Instant;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Public,
    /// The answer to the request with this id.
    Token(u64),
    Hidden,
    Regrade,
}

/// The first is done first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Urgency {
    /// A student is waiting for it.
    Awaited,
    Hidden,
    Regrade,
}

impl Step {
    pub fn urgency(self) -> Urgency {
        match self {
            Step::Public | Step::Token(_) => Urgency::Awaited,
            Step::Hidden => Urgency::Hidden,
            Step::Regrade => Urgency::Regrade,
        }
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Step::Public => "public checks",
            Step::Token(_) => "release tests, for a token",
            Step::Hidden => "hidden checks",
            Step::Regrade => "regrade",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Ticket {
    pub receipt: u64,
    pub assignment: String,
    pub team: String,
    pub edition: String,
    pub step: Step,
    /// How many newer attempts the team has.
    pub newer: u32,
    /// It was cancelled for that, and starts again only when no quicker job is left.
    pub was_slow: bool,
    /// How often it has failed, why it last did, and when it may be tried again.
    pub failures: u32,
    pub problem: Option<(String, Instant)>,
}

impl Ticket {
    pub fn new(attempt: &Attempt, edition: &str, step: Step) -> Ticket {
        Ticket {
            receipt: attempt.receipt,
            assignment: attempt.assignment.clone(),
            team: attempt.team.clone(),
            edition: edition.to_owned(),
            step,
            newer: 0,
            was_slow: false,
            failures: 0,
            problem: None,
        }
    }

    fn of(owed: &Owed, assignment: &str, edition: &str, step: Step) -> Ticket {
        Ticket {
            receipt: owed.receipt,
            assignment: assignment.to_owned(),
            team: owed.team.clone(),
            edition: edition.to_owned(),
            step,
            newer: owed.newer,
            was_slow: false,
            failures: 0,
            problem: None,
        }
    }

    pub fn is_ready(&self, now: Instant) -> bool {
        self.problem.as_ref().is_none_or(|(_, again)| *again <= now)
    }

    /// Two tickets with the same key ask for the same work.
    pub fn key(&self) -> (u64, &str, Step) {
        (self.receipt, &self.edition, self.step)
    }

    /// All that the database says is owed.
    pub fn all_owed(office: &Office, setup: &Setup, tables: &Tables) -> Result<Vec<Ticket>> {
        let mut tickets = Vec::new();
        for name in setup.assignments.iter().map(|own| &own.name) {
            let Some(state) = tables.state(name)? else {
                continue;
            };
            for owed in tables.owed(name, &state.edition)? {
                let has_hidden = office.edition(&state.edition)?.expected.has_hidden_checks();
                for step in steps_for(&owed, has_hidden) {
                    tickets.push(Ticket::of(&owed, name, &state.edition, step));
                }
            }
            if let Some(proposed) = &state.proposed {
                for owed in tables.owed(name, proposed)? {
                    tickets.push(Ticket::of(&owed, name, proposed, Step::Regrade));
                }
            }
        }

        for request in tables.unanswered_token_requests()? {
            if let Some(attempt) = tables.attempt(request.receipt)?
                && let Some(state) = tables.state(&attempt.assignment)?
            {
                tickets.push(Ticket::new(
                    &attempt,
                    &state.edition,
                    Step::Token(request.id),
                ));
            }
        }
        Ok(tickets)
    }
}

fn steps_for(owed: &Owed, has_hidden_checks: bool) -> Vec<Step> {
    match owed {
        Owed {
            was_graded: true,
            newer: 1..,
            ..
        } => vec![Step::Regrade],
        Owed {
            has_public: true, ..
        } => vec![Step::Hidden],
        _ if has_hidden_checks => vec![Step::Public, Step::Hidden],
        _ => vec![Step::Public],
    }
}
