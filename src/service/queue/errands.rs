//! Does what one ticket asks for, and stores the result.

use super::ticket::{Step, Ticket};
use crate::course::tokens::{self, Answer};
use crate::results::{Release, Submission, Visibility};
use crate::service::database::{Attempt, Stage, Tables};
use crate::service::edition::Edition;
use crate::service::grader::{Grader, fault_of_machine};
use crate::service::office::Office;
use crate::support::error::{Error, Result};
use crate::support::stop::Stop;
use jiff::Timestamp;
use std::sync::Arc;

/// After so many faults of the machine, the result is stored with its mark withheld.
const MOST_FAILURES: u32 = 2;

/// How the queue keeps hold of a job.
pub trait Rein: Sync {
    fn set_stop(&self, stop: Option<Stop>);

    /// It returns once the job may go on.
    fn between_checks(&self);
}

struct Errand<'a> {
    office: &'a Office,
    grader: &'a Grader,
    ticket: &'a Ticket,
    rein: &'a dyn Rein,
    attempt: Attempt,
    edition: Arc<Edition>,
}

/// Another process may have done it meanwhile, or its edition may have been dropped.
pub fn run(office: &Office, grader: &Grader, ticket: &Ticket, rein: &dyn Rein) -> Result<()> {
    let (attempt, state) = office.database.read(|tables| {
        Ok((
            tables.attempt(ticket.receipt)?,
            tables.state(&ticket.assignment)?,
        ))
    })?;
    let (Some(attempt), Some(state)) = (attempt, state) else {
        return Ok(());
    };
    let key = match ticket.step {
        Step::Regrade if state.proposed.as_ref() == Some(&ticket.edition) => &ticket.edition,
        _ => &state.edition,
    };

    let errand = Errand {
        edition: office.edition(key)?,
        office,
        grader,
        ticket,
        rein,
        attempt,
    };
    errand.settle(Stage::Public)?;
    match ticket.step {
        Step::Public if errand.edition.expected.has_hidden_checks() => Ok(()),
        Step::Public | Step::Hidden | Step::Regrade => errand.settle(Stage::Whole),
        Step::Token(id) => errand.answer(id),
    }
}

impl Errand<'_> {
    fn grade(&self, known: Visibility) -> Result<Submission> {
        let lent = self.grader.lend(&self.edition, known)?;
        self.rein.set_stop(Some(lent.stop.clone()));
        let attempts = std::slice::from_ref(&self.attempt);
        let graded = lent.grade(self.office, attempts, &|_| self.rein.between_checks());
        self.rein.set_stop(None);

        // A job remembers a failure of the machine, and would give it to the next attempt too.
        let submission = graded?.remove(0);
        if fault_of_machine(&submission).is_none() {
            self.grader.take_back(lent);
        }
        Ok(submission)
    }

    /// Grades the attempt up to this stage, unless that has been done.
    fn settle(&self, stage: Stage) -> Result<()> {
        let (receipt, key, database) = (
            self.attempt.receipt,
            &self.edition.key,
            &self.office.database,
        );
        if database
            .read(|tables| tables.outcome(receipt, key, stage))?
            .is_some()
        {
            return Ok(());
        }

        let (known, stages) = match stage {
            _ if !self.edition.expected.has_hidden_checks() => {
                (Visibility::Secret, vec![Stage::Public, Stage::Whole])
            }
            Stage::Public => (Visibility::Public, vec![stage]),
            Stage::Whole => (Visibility::Secret, vec![stage]),
        };
        let submission = self.grade(known)?;
        let fault = fault_of_machine(&submission);
        if let (Some(fault), true) = (fault, self.ticket.failures < MOST_FAILURES) {
            return Err(Error::Grader(fault.to_string()));
        }

        database.write_lightly(|tables| {
            let mut each = stages.iter();
            each.try_for_each(|&stage| tables.add_result(receipt, key, stage, &submission))
        })
    }

    /// A request that is to be refused runs no release check, and one that is granted runs no
    /// secret one. So the time of the answer tells only what the token has paid for.
    fn answer(&self, id: u64) -> Result<()> {
        let (database, attempt) = (&self.office.database, &self.attempt);
        let at = match database.read(|tables| tables.last_token_request(attempt.receipt))? {
            Some(request) if request.id == id && request.answer.is_none() => request.at,
            _ => return Ok(()),
        };
        if let Some((answer, release)) = database.read(|tables| self.free_answer(tables, at))? {
            return database
                .write(|tables| tables.answer_token_request(id, (answer, &release), None));
        }

        let submission = self.grade(Visibility::Release)?;
        database.write(|tables| {
            let terms = &self.edition.expected.tokens;
            let mut spends = tables.spends(&attempt.assignment, &attempt.team)?;
            let (answer, release) = tokens::request(terms, &mut spends, &submission, at);
            let files = submission.files.as_deref().unwrap_or_default();
            if matches!(answer, Answer::Spent | Answer::AlreadyPaid) {
                tables.note_revealed(id, &self.edition.key, files)?;
            }
            tables.answer_token_request(id, (answer, &release), release.spent.then_some(files))
        })
    }

    /// A refusal, or what a token has revealed before. To run the checks again would give a program
    /// that varies with the clock any number of answers for one token.
    fn free_answer(&self, tables: &Tables, at: Timestamp) -> Result<Option<(Answer, Release)>> {
        let (attempt, key) = (&self.attempt, &self.edition.key);
        let public = tables.result(attempt.receipt, key, Stage::Public)?;
        let public = public.ok_or(Error::Grader(
            "the spec changed during a token's request".into(),
        ))?;
        let files = public.files.as_deref().unwrap_or_default();
        if let Some(release) = tables.revealed(attempt, key, files)? {
            return Ok(Some((Answer::AlreadyPaid, release)));
        }

        let spends = tables.spends(&attempt.assignment, &attempt.team)?;
        let refusal = tokens::refusal(&self.edition.expected.tokens, &spends, &public, at);
        Ok(refusal.map(|refusal| (refusal, Release::default())))
    }
}
