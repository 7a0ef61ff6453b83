//! Who may sign in to a course's server, and who hands in with whom.

use super::headings::Layout;
use super::people::{Directory, Match, authors, labelled};
use super::roster::Roster;
use super::term::{LateDays, Term};
use crate::results::{Person, PersonId, Submission};
use crate::support::error::{Error, Result};
use crate::support::text::escape;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

pub struct Student {
    /// Their first id on the roster, or else their name.
    pub id: String,
    pub person: Person,
    /// The id of their group's team.
    pub group: Option<String>,
    /// For the whole term.
    pub late_days: u32,
}

/// One student, or the members of a group, who share their attempts at an assignment.
#[derive(Clone, Debug, PartialEq)]
pub struct Team {
    pub id: String,
    /// Their ids, in order.
    pub members: Vec<String>,
}

pub struct Enrolment {
    pub(super) roster: Arc<Roster>,
    pub students: Vec<Student>,
    /// Their ids, in the order of `course.toml`.
    pub staff: Vec<String>,
    pub warnings: Vec<String>,
    /// For each person of the roster, their place among the students, unless they are struck out.
    places: Vec<Option<usize>>,
    by_id: HashMap<String, usize>,
    by_group: HashMap<String, Vec<String>>,
}

impl Enrolment {
    pub fn load(term: &Term) -> Result<Enrolment> {
        let Some(path) = &term.roster else {
            let problem = "a server needs to know the class. Add `roster = \"roster.csv\"`";
            return Err(Error::in_file(&term.path, problem));
        };
        let roster = Arc::new(Roster::load(path)?);
        let mut enrolment = Enrolment {
            roster: Arc::clone(&roster),
            students: Vec::new(),
            staff: Vec::new(),
            warnings: Vec::new(),
            places: vec![None; roster.people.len()],
            by_id: HashMap::new(),
            by_group: HashMap::new(),
        };

        let budgets = LateDays::budgets(term, &roster.people, &mut enrolment.warnings);
        for (row, late_days) in budgets.into_iter().enumerate() {
            if !roster.may_be_struck_out(row) {
                enrolment.enrol(row, late_days)?;
            }
        }
        // In a Moodle worksheet, a group is more often a whole tutorial than a team.
        if roster.headings.layout == Layout::Plain {
            enrolment.form_groups();
        }

        for name in term
            .staff
            .iter()
            .map(|name| name.trim())
            .filter(|name| !name.is_empty())
        {
            let id = enrolment.with_just_this_id(name);
            enrolment.staff.push(id.unwrap_or_else(|| escape(name)));
        }
        Ok(enrolment)
    }

    fn enrol(&mut self, row: usize, late_days: u32) -> Result<()> {
        let person = self.roster.people[row].person.clone();
        let id = person.label().unwrap_or_default();
        if self.by_id.insert(id.clone(), self.students.len()).is_some() {
            let problem = format!("two students are called {id}. Give each an id of their own");
            return Err(Error::in_file(&self.roster.sheet.path, problem));
        }

        self.places[row] = Some(self.students.len());
        self.students.push(Student {
            id,
            person,
            group: None,
            late_days,
        });
        Ok(())
    }

    /// A group is known by its first spelling, whatever the letter case of the others.
    fn form_groups(&mut self) {
        let mut spellings: HashMap<String, String> = HashMap::new();
        for (listed, place) in self.roster.people.iter().zip(&self.places) {
            let (Some(group), Some(place)) = (listed.groups.first(), place) else {
                continue;
            };
            // A dash, or the like, stands for no group.
            if !group.name.contains(char::is_alphanumeric) || is_word_for_none(&group.name) {
                continue;
            }

            let mut name = Vec::from_iter(group.name.split_whitespace()).join(" ");
            if self.by_id.contains_key(&name) {
                name += " (group)";
            }
            let name = spellings.entry(name.to_lowercase()).or_insert(name).clone();
            let student = &mut self.students[*place];
            self.by_group
                .entry(name.clone())
                .or_default()
                .push(student.id.clone());
            student.group = Some(name);
        }
    }

    pub fn student(&self, id: &str) -> Option<&Student> {
        Some(&self.students[*self.by_id.get(id)?])
    }

    pub fn is_staff(&self, id: &str) -> bool {
        self.staff.iter().any(|own| own == id)
    }

    pub fn has(&self, id: &str) -> bool {
        self.student(id).is_some() || self.is_staff(id)
    }

    /// Of one who is not on the roster, only the id is known.
    pub fn person(&self, id: &str) -> Person {
        match self.student(id) {
            Some(student) => student.person.clone(),
            None => Person::new(None, [PersonId::parse(id)]),
        }
    }

    /// Their name, or else their id.
    pub fn name_of(&self, id: &str) -> String {
        self.person(id).name.unwrap_or_else(|| id.to_owned())
    }

    pub fn members_of(&self, group: &str) -> &[String] {
        self.by_group.get(group).map_or(&[], Vec::as_slice)
    }

    /// The one person who has this id but for its letter case. No likeness counts here, as that of
    /// an e-mail address to a login would, so it is fit for signing in.
    pub fn with_just_this_id(&self, id: &str) -> Option<String> {
        let id = escape(id.trim());
        let mut found = BTreeSet::new();
        for student in &self.students {
            let mut ids = student.person.ids.iter();
            if ids.any(|own| own.to_string().eq_ignore_ascii_case(&id)) {
                found.insert(&student.id);
            }
        }
        found.extend(
            self.staff
                .iter()
                .filter(|own| own.eq_ignore_ascii_case(&id)),
        );
        (found.len() == 1).then(|| found.into_iter().cloned().collect())
    }

    /// The one person whom staff mean by an id or a name.
    pub fn find(&self, label: &str) -> Option<String> {
        if let Some(id) = self.with_just_this_id(label) {
            return Some(id);
        }
        let (directory, wanted) = (Directory::new(&self.roster.people), labelled(label));
        match &self.ids_of(&directory, &wanted)[..] {
            [only] if !directory.is_group(&wanted) => Some(only.clone()),
            _ => None,
        }
    }

    /// For each submission, the ids of the students who wrote it.
    pub fn authors_of(&self, submissions: &[Submission]) -> Vec<Vec<String>> {
        let directory = Directory::new(&self.roster.people);
        let mut all = Vec::new();
        for submission in submissions {
            let mut ids = BTreeSet::new();
            for author in authors(submission) {
                ids.extend(self.ids_of(&directory, &author));
            }
            all.push(Vec::from_iter(ids));
        }
        all
    }

    /// For each name, the id of the student whom it means, or that of the group's team.
    pub(super) fn meanings<'a>(
        &self,
        labels: impl Iterator<Item = &'a String>,
    ) -> HashMap<String, Vec<String>> {
        let directory = Directory::new(&self.roster.people);
        let mut meanings = HashMap::new();
        for label in labels {
            let wanted = labelled(label);
            let mut ids = self.ids_of(&directory, &wanted);
            if directory.is_group(&wanted) {
                let members = ids.iter().filter_map(|id| self.student(id));
                ids = members.filter_map(|own| own.group.clone()).collect();
            }
            meanings.insert(label.clone(), ids);
        }
        meanings
    }

    fn ids_of(&self, directory: &Directory, wanted: &Person) -> Vec<String> {
        let Match::These(rows) = directory.find(wanted) else {
            return Vec::new();
        };
        let places = rows.into_iter().filter_map(|row| self.places[row]);
        places
            .map(|place| self.students[place].id.clone())
            .collect()
    }
}

fn is_word_for_none(name: &str) -> bool {
    const WORDS: [&str; 7] = ["none", "n/a", "na", "#n/a", "tbd", "no group", "solo"];
    WORDS.contains(&name.to_lowercase().as_str())
}
