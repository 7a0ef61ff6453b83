//! Finds the submission that each extension, time of hand-in and adjustment of a policy is for.

use super::file::{Adjustment, Policy, StudentTime};
use crate::course::people::{Directory, people_of};
use crate::results::Submission;
use crate::support::error::{Error, Result};
use crate::support::text::{count, escape};
use jiff::{Timestamp, ZonedDateTime};
use std::path::Path;

/// What the policy says of one submission in particular.
#[derive(Clone, Default)]
pub struct Exceptions<'a> {
    pub extension: Option<ZonedDateTime>,
    pub received: Option<Timestamp>,
    pub adjustments: Vec<&'a Adjustment>,
}

impl Policy {
    /// One for each submission.
    pub(super) fn exceptions(
        &self,
        submissions: &[Submission],
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Exceptions<'_>>> {
        let (people, places) = people_of(submissions);
        let mut finder = Finder {
            policy_file: &self.path,
            submissions,
            directory: Directory::new(&people),
            places,
            warnings,
        };

        let extensions = finder.times("extension", &self.extensions)?;
        let received = finder.times("received", &self.received)?;
        let mut all = Vec::new();
        for (extension, received) in extensions.into_iter().zip(received) {
            all.push(Exceptions {
                extension,
                received,
                adjustments: Vec::new(),
            });
        }

        for adjustment in &self.adjustments {
            if let Some(found) = finder.find("adjustment", &adjustment.student) {
                all[found.place].adjustments.push(adjustment);
            }
        }
        Ok(all)
    }
}

/// Finds the submission of a student whom the policy names.
struct Finder<'a> {
    policy_file: &'a Path,
    submissions: &'a [Submission],
    directory: Directory<'a>,
    /// For each person in the directory, the place of their submission.
    places: Vec<usize>,
    warnings: &'a mut Vec<String>,
}

struct Found {
    /// The submission's.
    place: usize,
    /// The places in the directory of those who go by the name.
    people: Vec<usize>,
}

impl Finder<'_> {
    /// A time for each submission that `table` names. Of the times of a group's members the latest
    /// counts, but one student cannot have two.
    fn times<T: Clone + Ord>(
        &mut self,
        table: &str,
        entries: &[StudentTime<T>],
    ) -> Result<Vec<Option<T>>> {
        let mut times = vec![None; self.submissions.len()];
        let mut seen: Vec<(Found, &StudentTime<T>)> = Vec::new();
        for entry in entries {
            let Some(found) = self.find(table, &entry.student) else {
                continue;
            };

            for (earlier, other) in &seen {
                if self.is_one_student(earlier, &found) && other.time != entry.time {
                    let (a, b) = (escape(&other.student), escape(&entry.student));
                    let problem = format!(
                        "[{table}] has two times for one student, as `{a}` and as `{b}`. Remove one"
                    );
                    return Err(Error::in_file(self.policy_file, problem));
                }
            }

            let time = &mut times[found.place];
            *time = time.take().max(Some(entry.time.clone()));
            seen.push((found, entry));
        }
        Ok(times)
    }

    fn is_one_student(&self, a: &Found, b: &Found) -> bool {
        let has_one_author = self.submissions[a.place].people.len() <= 1;
        let share_a_person = a.people.iter().any(|person| b.people.contains(person));
        a.place == b.place && (has_one_author || share_a_person)
    }

    fn find(&mut self, table: &str, student: &str) -> Option<Found> {
        let (people, places) = self.directory.submissions_of(student, &self.places);

        // Of several, the one is meant whose id is just what the policy has.
        let mut exact = places.clone();
        exact.retain(|&place| self.submissions[place].id == student);
        if let ([place], _) | (_, [place]) = (&places[..], &exact[..]) {
            let place = *place;
            return Some(Found { place, people });
        }

        self.warnings.push(format!(
            "the policy names {}, which matches {}, so that entry of [{table}] is not applied",
            escape(student),
            count(places.len(), "hand-in")
        ));
        None
    }
}
