//! A regrade after a change of spec: how far it has come, what it would change, and making it
//! count.

use super::books::Books;
use super::database::Stage;
use super::office::Office;
use super::setup::{Assigned, Setup};
use crate::course::MarksBefore;
use crate::results::Results;
use crate::store::Digest;
use crate::support::error::{Error, Result};
use crate::support::text::count;
use std::collections::HashSet;

pub struct Regrade {
    /// That of the proposed edition.
    pub key: String,
    pub teams: usize,
    /// So many of them have a mark now, and none yet by the changed spec.
    pub waiting: usize,
    /// A line for each mark that would change, of those that are known.
    pub changes: Vec<String>,
}

impl Books<'_> {
    /// `None` unless the spec has changed.
    pub fn regrade(&self, assigned: &Assigned) -> Result<Option<Regrade>> {
        let Some(key) = self.state(assigned)?.proposed else {
            return Ok(None);
        };
        let preview = self.previewing(assigned);

        let all = preview.all_work(assigned)?;
        let (mut unknown, mut waiting) = (HashSet::new(), 0);
        for work in &all {
            if let Some(attempt) = &work.counted
                && preview.outcome(assigned, attempt)?.is_none()
            {
                unknown.insert(&work.team.id);
                waiting += usize::from(self.outcome(assigned, attempt)?.is_some());
            }
        }

        let before = MarksBefore::of(&self.class(assigned)?);
        let mut after = preview.class(assigned)?;
        after.submissions.retain(|own| !unknown.contains(&own.id));
        Ok(Some(Regrade {
            key,
            teams: all.len(),
            waiting,
            changes: before.changes(&after),
        }))
    }
}

impl Office {
    /// `key` is that of the edition whose changes `who` has seen. Gives those changes.
    pub fn accept_regrade(
        &self,
        setup: &Setup,
        assigned: &Assigned,
        key: &str,
        who: &str,
    ) -> Result<Vec<String>> {
        let changed_again =
            || Error::Usage("the spec has changed again. Look at the new changes first".into());
        let regrade = self.books(setup, |books| books.regrade(assigned))?;
        let regrade = regrade
            .filter(|regrade| regrade.key == key)
            .ok_or_else(changed_again)?;
        if regrade.waiting > 0 {
            let hand_ins = count(regrade.waiting, "hand-in");
            return Err(Error::Usage(format!(
                "the regrade has {hand_ins} to go. Wait for it"
            )));
        }

        self.database.write(|tables| {
            let mut state = Books::new(self, setup, tables).state(assigned)?;
            state.edition = state
                .proposed
                .take()
                .filter(|it| it == key)
                .ok_or_else(changed_again)?;
            tables.set_state(&assigned.name, &state)?;

            let mut what = format!(
                "made the changed spec count, which changes {}",
                count(regrade.changes.len(), "mark")
            );
            for change in &regrade.changes {
                what += &format!("\n{change}");
            }
            tables.record(who, &assigned.name, "", &what)
        })?;
        Ok(regrade.changes)
    }

    /// Takes results that other machines made by the changed spec, of a class that `collect` wrote,
    /// as part of its regrade. Gives how many fit.
    pub fn take_regrade(
        &self,
        setup: &Setup,
        assigned: &Assigned,
        results: Results,
        who: &str,
    ) -> Result<usize> {
        let state = self.books(setup, |books| books.state(assigned))?;
        let edition = self.edition(state.proposed.as_ref().unwrap_or(&state.edition))?;
        if results.is_students_copy || results.spec.as_ref() != Some(&edition.version) {
            let problem = "these are not the staff's results by the spec as it is now. Grade the \
                           class with the same spec and the same fairmark as this server";
            return Err(Error::Usage(problem.into()));
        }

        let mut taken = 0;
        for mut submission in results.submissions {
            let Some(receipt) = submission.receipt() else {
                continue;
            };
            let attempt = self.database.read(|tables| tables.attempt(receipt))?;
            let Some(attempt) = attempt.filter(|it| it.assignment == assigned.name) else {
                continue;
            };
            let files = self
                .graded_files(&attempt, &edition)?
                .map(|work| Digest::of(&work.files).to_string());

            let is_whole = submission.spec == results.spec && submission.regrade_failed().is_none();
            submission.keep_only_computed();
            if is_whole && submission.files == files && submission.score().is_some() {
                self.database.write_lightly(|tables| {
                    tables.add_result(receipt, &edition.key, Stage::Public, &submission)?;
                    tables.add_result(receipt, &edition.key, Stage::Whole, &submission)
                })?;
                taken += 1;
            }
        }

        let what = format!("took in {} from another machine", count(taken, "result"));
        self.database
            .write(|tables| tables.record(who, &assigned.name, "", &what))?;
        Ok(taken)
    }
}
