//! How many late days a student has left, by the attempts that count in earlier assignments.

use super::books::Books;
use super::setup::Assigned;
use crate::support::error::Result;

impl Books<'_> {
    /// As many as the member with the fewest has left, up to the assignment's own limit.
    pub(super) fn late_days_for(&self, assigned: &Assigned, members: &[String]) -> Result<u32> {
        if !assigned.rules.has_penalty() || members.is_empty() {
            return Ok(0);
        }
        let mut days = assigned.files.max_late_days.unwrap_or(u32::MAX);
        for member in members {
            days = days.min(self.late_days_left(member, assigned.place)?);
        }
        Ok(days)
    }

    /// For the whole term.
    pub(super) fn late_days_of(&self, person: &str) -> u32 {
        let student = self.setup.enrolment.student(person);
        student.map_or(self.setup.term.late_days, |own| own.late_days)
    }

    /// After so many of the course's `assignments`.
    pub(super) fn late_days_left(&self, person: &str, assignments: usize) -> Result<u32> {
        let mut left = self.late_days_of(person);
        for earlier in &self.setup.assignments[..assignments] {
            if left > 0 && earlier.rules.has_penalty() {
                left = left.saturating_sub(self.spent(earlier, person)?);
            }
        }
        Ok(left)
    }

    fn spent(&self, assigned: &Assigned, person: &str) -> Result<u32> {
        let key = (assigned.place, person.to_owned());
        if let Some(days) = self.spent.borrow().get(&key) {
            return Ok(*days);
        }

        let standing = self.standing(assigned, &self.work_of(assigned, person)?, None)?;
        let days = standing.map_or(0, |it| it.late_days);
        self.spent.borrow_mut().insert(key, days);
        Ok(days)
    }
}
