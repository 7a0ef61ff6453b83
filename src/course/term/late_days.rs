//! Keeps count of each student's late days, from one assignment to the next.

use super::file::{Term, TermAssignment};
use crate::course::people::{Directory, Listed, Match, authors, labelled};
use crate::course::results_file::class_results;
use crate::course::roster::Roster;
use crate::results::{Person, Results, Submission};
use crate::support::error::Result;
use crate::support::text::escape;
use std::collections::BTreeMap;

#[derive(Clone)]
pub struct LateDays {
    each: u32,
    extra: BTreeMap<String, u32>,
    /// The most that the assignment at hand may take.
    cap: Option<u32>,
    /// Those on the roster, and then any others who have handed in.
    people: Vec<Listed>,
    spent: Vec<u32>,
}

impl LateDays {
    /// As they stand at the start of the term.
    pub(super) fn new(term: &Term) -> Result<LateDays> {
        let roster = term.roster.as_deref().map(Roster::load).transpose()?;
        let people = roster.map(|roster| roster.people).unwrap_or_default();
        Ok(LateDays::of(term, people))
    }

    fn of(term: &Term, people: Vec<Listed>) -> LateDays {
        LateDays {
            each: term.late_days,
            extra: term.extra_late_days.clone(),
            cap: None,
            spent: vec![0; people.len()],
            people,
        }
    }

    /// For each of these people, how many they have for the whole term.
    pub fn budgets(term: &Term, people: &[Listed], warnings: &mut Vec<String>) -> Vec<u32> {
        LateDays::of(term, people.to_vec()).left(warnings)
    }

    /// What the marks of the earlier assignments leave for this one.
    pub fn before(term: &Term, assignment: &str) -> Result<LateDays> {
        let place = term.place_of(assignment)?;
        let mut days = LateDays::new(term)?;
        for earlier in &term.assignments[..place] {
            if let Some(results) = earlier.results()? {
                days.spend(&results.submissions);
            }
        }
        days.cap = term.assignments[place].max_late_days;
        Ok(days)
    }

    /// Gives, for each person, the places of their submissions.
    pub(super) fn spend(&mut self, submissions: &[Submission]) -> Vec<Vec<usize>> {
        let theirs = self.meet(submissions);
        for (spent, own) in self.spent.iter_mut().zip(&theirs) {
            let standings = own
                .iter()
                .filter_map(|&at| submissions[at].standing.as_ref());
            *spent += standings.map(|it| it.late_days).max().unwrap_or(0);
        }
        theirs
    }

    /// For each submission. A group has as many as its member with the fewest.
    pub fn available(&self, submissions: &[Submission]) -> Vec<u32> {
        let mut days = self.clone();
        let theirs = days.meet(submissions);

        let mut available: Vec<Option<u32>> = vec![None; submissions.len()];
        for (own, left) in theirs.into_iter().zip(days.left(&mut Vec::new())) {
            for at in own {
                available[at] = Some(available[at].map_or(left, |other| other.min(left)));
            }
        }
        let cap = self.cap.unwrap_or(u32::MAX);
        available
            .into_iter()
            .map(|days| days.unwrap_or(0).min(cap))
            .collect()
    }

    pub(super) fn people(&self) -> impl Iterator<Item = &Person> {
        self.people.iter().map(|listed| &listed.person)
    }

    pub(super) fn spent(&self) -> &[u32] {
        &self.spent
    }

    /// For each person.
    pub(super) fn left(&self, warnings: &mut Vec<String>) -> Vec<u32> {
        let mut budgets = vec![self.each; self.people.len()];
        let directory = Directory::new(&self.people);
        for (student, extra) in &self.extra {
            match directory.find(&labelled(student)) {
                Match::These(places) => places.into_iter().for_each(|at| budgets[at] += extra),
                Match::Nobody | Match::Unsure(_) => warnings.push(format!(
                    "[extra_late_days] names {}, which matches no student or several, so that is \
                     not applied",
                    escape(student)
                )),
            }
        }
        let each = budgets.into_iter().zip(&self.spent);
        each.map(|(budget, spent)| budget.saturating_sub(*spent))
            .collect()
    }

    /// Adds the authors who are new. Gives, for each person, the places of their submissions.
    fn meet(&mut self, submissions: &[Submission]) -> Vec<Vec<usize>> {
        let mut theirs = vec![Vec::new(); self.people.len()];
        let mut newcomers = Vec::new();
        let directory = Directory::new(&self.people);
        for (at, submission) in submissions.iter().enumerate() {
            for author in authors(submission) {
                match directory.find(&author) {
                    Match::These(places) => places.into_iter().for_each(|it| theirs[it].push(at)),
                    Match::Nobody | Match::Unsure(_) => {
                        newcomers.push(Listed::from(author));
                        theirs.push(vec![at]);
                    }
                }
            }
        }

        self.people.extend(newcomers);
        self.spent.resize(self.people.len(), 0);
        theirs.iter_mut().for_each(Vec::dedup);
        theirs
    }
}

impl TermAssignment {
    /// `None` until it has been graded.
    pub fn results(&self) -> Result<Option<Results>> {
        class_results(&self.marks, &self.name)
    }
}
