//! The course's plain files, as they were when they were last all good.

use super::watched::Watched;
use crate::course::{Desk, Enrolment, RESULTS, Rules, Term, TermAssignment};
use crate::results::Submission;
use crate::spec::Source;
use crate::support::error::{Error, Result};
use crate::support::text::{escape, suggest};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Setup {
    pub term: Term,
    pub enrolment: Enrolment,
    pub assignments: Vec<Assigned>,
    /// The one in which times are shown: the first that a policy names, or else the machine's.
    pub zone: TimeZone,
    /// The text of each file that sets a deadline, to record how it changes.
    pub(super) texts: Vec<(PathBuf, String)>,
}

/// One assignment of the course.
pub struct Assigned {
    pub place: usize,
    pub name: String,
    pub files: TermAssignment,
    pub rules: Rules,
    pub(super) hand_marks: Watched<Desk>,
    elsewhere: Watched<Vec<Elsewhere>>,
}

/// A mark in the assignment's folder that `grade` gave, as before the course had a server.
#[derive(Clone)]
pub struct Elsewhere {
    pub authors: Vec<String>,
    pub submission: Submission,
}

impl Setup {
    pub(super) fn load(course_file: &Path) -> Result<Setup> {
        let term = Term::load(course_file)?;
        let enrolment = Enrolment::load(&term)?;

        let mut assignments = Vec::new();
        for (place, files) in term.assignments.iter().enumerate() {
            assignments.push(Assigned {
                place,
                name: files.name.clone(),
                rules: Rules::load(files.policy.as_deref(), &enrolment)?,
                files: files.clone(),
                hand_marks: Watched::new(),
                elsewhere: Watched::new(),
            });
        }

        let mut texts = Vec::new();
        let policies = term.assignments.iter().filter_map(|own| own.policy.clone());
        for path in policies.chain([course_file.to_owned()]) {
            let text = Source::read(&path)?.text().to_owned();
            texts.push((path, text));
        }

        let zone = assignments.iter().find_map(|own| own.rules.zone().cloned());
        Ok(Setup {
            zone: zone.unwrap_or_else(TimeZone::system),
            term,
            enrolment,
            assignments,
            texts,
        })
    }

    /// The files that it was read from.
    pub(super) fn paths(&self) -> Vec<PathBuf> {
        let mut paths = Vec::from_iter(self.texts.iter().map(|(path, _)| path.clone()));
        paths.extend(self.term.roster.clone());
        paths.extend(self.term.assignments.iter().map(|own| own.spec.clone()));
        paths
    }

    pub fn assignment(&self, name: &str) -> Result<&Assigned> {
        let found = self.assignments.iter().find(|own| own.name == name);
        found.ok_or_else(|| {
            let help = suggest(name, self.assignments.iter().map(|own| &own.name));
            let problem = format!("there is no assignment `{}`: {help}", escape(name));
            Error::in_file(&self.term.path, problem)
        })
    }

    /// Such as `Tue 4 Mar 2031, 23:59 PST`.
    pub fn in_words(&self, time: Timestamp) -> String {
        let time = time.to_zoned_datetime(self.zone.clone());
        time.strftime("%a %-d %b %Y, %H:%M %Z").to_string()
    }

    /// The same for a receipt, where a second may matter.
    pub fn to_the_second(&self, time: Timestamp) -> String {
        let time = time.to_zoned_datetime(self.zone.clone());
        time.strftime("%a %-d %b %Y, %H:%M:%S %Z").to_string()
    }
}

impl Assigned {
    pub fn desk(&self) -> Result<Arc<Desk>> {
        let folder = &self.files.marks;
        self.hand_marks
            .get(&Desk::record_in(folder), || Desk::of_record(folder))
    }

    pub(super) fn elsewhere(&self, enrolment: &Enrolment) -> Result<Arc<Vec<Elsewhere>>> {
        self.elsewhere.get(&self.files.marks.join(RESULTS), || {
            let mut submissions = self.files.results()?.unwrap_or_default().submissions;
            submissions.retain(|own| own.receipt().is_none() && !own.is_absent());

            let each = enrolment
                .authors_of(&submissions)
                .into_iter()
                .zip(submissions);
            Ok(each
                .map(|(authors, submission)| Elsewhere {
                    authors,
                    submission,
                })
                .collect())
        })
    }
}
