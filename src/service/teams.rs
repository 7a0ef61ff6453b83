//! Who hands in with whom. The roster says so until a team's first attempt, and from then on the
//! database does, so that next month's groups change nobody's mark.

use super::books::Books;
use super::database::Tables;
use super::office::{BY_EDITING, Office};
use super::setup::{Assigned, Setup};
use crate::course::Team;
use crate::support::error::Result;
use jiff::Timestamp;

impl Office {
    pub(super) fn admit_newcomers(&self, setup: &Setup, tables: &Tables) -> Result<()> {
        let books = Books::new(self, setup, tables);
        for assigned in &setup.assignments {
            books.admit_newcomers(assigned)?;
        }
        Ok(())
    }
}

impl Books<'_> {
    /// The id of the team that the roster puts someone in today.
    pub fn team_by_roster(&self, assigned: &Assigned, person: &str) -> String {
        let student = self.setup.enrolment.student(person);
        match student.and_then(|own| own.group.as_ref()) {
            Some(group) if assigned.files.has_groups => group.clone(),
            _ => person.to_owned(),
        }
    }

    pub fn team_of(&self, assigned: &Assigned, person: &str) -> Result<Team> {
        self.team(assigned, &self.id_of_team(assigned, person)?)
    }

    /// One whose group has handed in without them is on their own.
    fn id_of_team(&self, assigned: &Assigned, person: &str) -> Result<String> {
        if let Some(kept) = self.tables.team_of(&assigned.name, person)? {
            return Ok(kept);
        }
        let by_roster = self.team_by_roster(assigned, person);
        if self.tables.members(&assigned.name, &by_roster)?.is_empty() {
            return Ok(by_roster);
        }
        Ok(person.to_owned())
    }

    pub fn team(&self, assigned: &Assigned, id: &str) -> Result<Team> {
        let enrolment = &self.setup.enrolment;
        let mut members = self.tables.members(&assigned.name, id)?;
        if members.is_empty() {
            for person in enrolment
                .members_of(id)
                .iter()
                .map(String::as_str)
                .chain([id])
            {
                if enrolment.has(person) && self.id_of_team(assigned, person)? == id {
                    members.push(person.to_owned());
                }
            }
        }
        members.sort();
        Ok(Team {
            id: id.to_owned(),
            members,
        })
    }

    /// Each student with no attempt whom the roster puts in a group that has one, and that group.
    fn newcomers(&self, assigned: &Assigned) -> Result<Vec<(String, String)>> {
        let mut newcomers = Vec::new();
        for group in self.tables.teams(&assigned.name)? {
            for person in self.setup.enrolment.members_of(&group) {
                if assigned.files.has_groups
                    && self.tables.team_of(&assigned.name, person)?.is_none()
                {
                    newcomers.push((person.clone(), group.clone()));
                }
            }
        }
        Ok(newcomers)
    }

    /// Until the deadline, a group takes in whomever the roster adds to it. Later, staff decide.
    fn admit_newcomers(&self, assigned: &Assigned) -> Result<()> {
        let (name, now) = (&assigned.name, Timestamp::now());
        for (person, group) in self.newcomers(assigned)? {
            let mut team = self.team(assigned, &group)?;
            let is_over = assigned
                .rules
                .of(&team)
                .deadline()
                .is_some_and(|it| it < now);
            if is_over || self.is_published(assigned, &team, now)? {
                continue;
            }
            self.tables
                .record(BY_EDITING, name, &group, &format!("added {person}"))?;
            team.members.push(person);
            self.tables.keep_together(name, &team)?;
        }
        Ok(())
    }

    /// Each student who is in another team than the roster now gives them, and that team's id.
    pub fn strays(&self, assigned: &Assigned) -> Result<Vec<(String, String)>> {
        let mut strays = self.tables.all_members(&assigned.name)?;
        strays.retain(|(person, team)| self.is_stray(assigned, person, team));
        for (person, _) in self.newcomers(assigned)? {
            strays.push((person.clone(), person));
        }
        Ok(strays)
    }

    pub fn is_stray(&self, assigned: &Assigned, person: &str, team: &str) -> bool {
        let enrolment = &self.setup.enrolment;
        let by_roster = self.team_by_roster(assigned, person);
        let is_former_id = by_roster == person
            && enrolment.student(team).is_none()
            && enrolment.members_of(team).is_empty()
            && enrolment.with_just_this_id(team).as_deref() == Some(person);
        enrolment.student(person).is_some() && by_roster != team && !is_former_id
    }
}
