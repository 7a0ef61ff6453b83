//! The marks of a whole class, for the attempts that count.

use super::books::{Books, Work};
use super::setup::Assigned;
use crate::course::{Course, Desk, TermSheet};
use crate::results::{Person, Results, Terms};
use crate::similarity::{Comparison, Entrant};
use crate::support::error::Result;
use std::collections::{HashMap, HashSet};

impl Books<'_> {
    /// Of each team that has handed in.
    pub fn all_work(&self, assigned: &Assigned) -> Result<Vec<Work>> {
        let mut all = Vec::new();
        for id in self.teams_of_students(assigned)? {
            all.push(self.work(assigned, self.team(assigned, &id)?)?);
        }
        Ok(all)
    }

    /// The ids of those that have handed in. What staff send to try an assignment is left out.
    pub(super) fn teams_of_students(&self, assigned: &Assigned) -> Result<Vec<String>> {
        let enrolment = &self.setup.enrolment;
        let mut ids = self.tables.teams(&assigned.name)?;
        ids.retain(|id| !enrolment.is_staff(id) || enrolment.student(id).is_some());
        Ok(ids)
    }

    /// Before the roster, the hand marks and the policy are applied. With them comes the number of
    /// late days that each submission may spend, by its id.
    pub(super) fn computed_class(
        &self,
        assigned: &Assigned,
    ) -> Result<(Results, HashMap<String, u32>)> {
        let edition = self.edition(assigned)?;
        let mut results = Results::new(&assigned.name, Vec::new());
        results.spec = Some(edition.version.clone());
        results.tests = edition
            .tests
            .iter()
            .map(|terms| terms.name.clone())
            .collect();
        results.sandbox = self.tables.materials(&edition.key)?.sandbox;
        results.revealed = self.state(assigned)?.published.is_some();

        let (mut late_days, mut have_attempts) = (HashMap::new(), HashSet::new());
        for work in self.all_work(assigned)? {
            if let Some(attempt) = &work.counted {
                results
                    .submissions
                    .push(self.computed(assigned, &work.team, attempt)?);
            }
            late_days.insert(work.team.id, work.late_days);
            have_attempts.extend(work.team.members);
        }

        for other in assigned.elsewhere(&self.setup.enrolment)?.iter() {
            let (mut authors, mut submission) = (other.authors.clone(), other.submission.clone());
            authors.retain(|id| !have_attempts.contains(id));
            if authors.len() < other.authors.len() {
                if authors.is_empty() {
                    continue;
                }
                submission.people = self.people(&authors);
            }
            if late_days.contains_key(&submission.id) {
                submission.id = format!("{} (earlier)", submission.id);
            }
            late_days.insert(
                submission.id.clone(),
                self.late_days_for(assigned, &authors)?,
            );
            results.submissions.push(submission);
        }
        Ok((results, late_days))
    }

    /// What `collect` would write now.
    pub fn class(&self, assigned: &Assigned) -> Result<Results> {
        self.class_by(assigned, &*assigned.desk()?)
    }

    pub(super) fn class_by(&self, assigned: &Assigned, desk: &Desk) -> Result<Results> {
        let tests = &self.edition(assigned)?.tests;
        let (mut results, late_days) = self.computed_class(assigned)?;
        let course = Course::as_read(&self.setup.enrolment, &assigned.rules, late_days);
        course.apply(&mut results, &mut desk.clone(), tests)?;

        for absent in results.submissions.iter_mut().filter(|own| own.is_absent()) {
            absent.max_score = Terms::total(tests.iter());
        }
        Ok(results)
    }

    /// An assignment that nobody has a mark in yet has an empty column.
    pub fn term_sheet(&self) -> Result<TermSheet> {
        let mut all = Vec::new();
        for assigned in &self.setup.assignments {
            if self.tables.state(&assigned.name)?.is_none() {
                all.push(assigned.files.results()?);
                continue;
            }

            let mut results = self.class(assigned)?;
            // The sheet has no use for them, and those of a whole term would fill the memory.
            for test in results
                .submissions
                .iter_mut()
                .flat_map(|own| &mut own.tests)
            {
                test.checks = Vec::new();
            }
            let has_marks = results.submissions.iter().any(|own| !own.is_absent());
            all.push(has_marks.then_some(results));
        }
        TermSheet::of(&self.setup.term, &all)
    }

    pub fn comparison(
        &self,
        assigned: &Assigned,
        all: &[Work],
        threads: usize,
    ) -> Result<Comparison> {
        let edition = self.edition(assigned)?;
        let mut entrants = Vec::new();
        for Work { team, counted, .. } in all {
            if let Some(attempt) = counted
                && let Some(work) = self.office.graded_files(attempt, &edition)?
            {
                entrants.push(Entrant {
                    id: team.id.clone(),
                    names: self.names(&team.members),
                    is_earlier: false,
                    track: work.track,
                    files: work.files,
                });
            }
        }
        entrants.retain(Entrant::has_code);
        Ok(Comparison::of(
            &assigned.name,
            &edition.expected.tracks,
            entrants,
            threads,
        ))
    }

    /// As far as the roster has them.
    pub fn names(&self, members: &[String]) -> String {
        Person::names(&self.people(members))
    }

    pub(super) fn people(&self, ids: &[String]) -> Vec<Person> {
        ids.iter()
            .map(|id| self.setup.enrolment.person(id))
            .collect()
    }
}
