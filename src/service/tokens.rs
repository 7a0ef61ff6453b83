//! Takes a student's request for a release token. The queue answers it.

use super::database::{Attempt, Stage, Tables};
use super::queue::{Step, Ticket};
use super::running::Service;
use crate::course::tokens;
use crate::results::Release;
use crate::support::error::Result;
use jiff::Timestamp;

impl Service {
    /// To ask again while an answer is on its way changes nothing.
    pub fn ask_for_token(&self, attempt: &Attempt, person: &str, at: Timestamp) -> Result<()> {
        let ticket = self
            .office
            .database
            .write(|tables| self.add_request(tables, attempt, person, at))?;
        if let Some(ticket) = ticket {
            self.queue.add(ticket);
        }
        Ok(())
    }

    /// A request that the public checks already refuse is answered here, and needs no ticket.
    fn add_request(
        &self,
        tables: &Tables,
        attempt: &Attempt,
        person: &str,
        at: Timestamp,
    ) -> Result<Option<Ticket>> {
        let last = tables.last_token_request(attempt.receipt)?;
        let (Some(state), false) = (
            tables.state(&attempt.assignment)?,
            last.is_some_and(|it| it.answer.is_none()),
        ) else {
            return Ok(None);
        };
        let id = tables.add_token_request(attempt.receipt, person, at)?;

        let edition = self.office.edition(&state.edition)?;
        let spends = tables.spends(&attempt.assignment, &attempt.team)?;
        let public = tables.result(attempt.receipt, &edition.key, Stage::Public)?;
        match public.and_then(|it| tokens::refusal(&edition.expected.tokens, &spends, &it, at)) {
            Some(refusal) => {
                tables.answer_token_request(id, (refusal, &Release::default()), None)?;
                Ok(None)
            }
            None => Ok(Some(Ticket::new(attempt, &edition.key, Step::Token(id)))),
        }
    }
}
