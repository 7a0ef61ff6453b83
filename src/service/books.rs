//! Reads how one team stands in an assignment: its attempts, the one that counts, and its late
//! days. It looks at nobody else, so a student's page costs the same in a class of any size.

use super::database::{Attempt, Outcome, Stage, State, Tables};
use super::edition::Edition;
use super::office::Office;
use super::setup::{Assigned, Elsewhere, Setup};
use crate::course::{Counts, Team, Tried};
use crate::results::{Mark, Points, Standing, Submission, Terms, Withheld};
use crate::support::error::{Error, Result};
use jiff::Timestamp;
use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

/// The course at one moment.
pub struct Books<'a> {
    pub office: &'a Office,
    pub setup: &'a Setup,
    pub tables: &'a Tables<'a>,
    /// The name of an assignment that is read as if its proposed edition were in force.
    previewed: Option<String>,
    /// Which attempt is the best tells of the hidden checks, and so do the late days that it costs.
    /// So until a team's marks are published, its latest is taken in the place of its best.
    is_for_student: bool,
    /// The late days that each student has spent, by the assignment's place and their id.
    pub(super) spent: RefCell<HashMap<(usize, String), u32>>,
}

/// One team's work on one assignment.
pub struct Work {
    pub team: Team,
    /// The oldest first.
    pub attempts: Vec<Attempt>,
    pub counted: Option<Attempt>,
    /// How many it may spend here.
    pub late_days: u32,
    /// Its mark from outside the server, if it has no attempt.
    elsewhere: Option<Elsewhere>,
}

impl Work {
    /// It goes by the receipts, so an attempt that staff date back changes no other's number.
    pub fn number_of(&self, attempt: &Attempt) -> usize {
        self.attempts
            .iter()
            .filter(|it| it.receipt <= attempt.receipt)
            .count()
    }
}

impl Office {
    pub fn books<T>(&self, setup: &Setup, look: impl FnOnce(&Books) -> Result<T>) -> Result<T> {
        self.database
            .read(|tables| look(&Books::new(self, setup, tables)))
    }
}

impl<'a> Books<'a> {
    pub(super) fn new(office: &'a Office, setup: &'a Setup, tables: &'a Tables) -> Books<'a> {
        Books {
            office,
            setup,
            tables,
            previewed: None,
            is_for_student: false,
            spent: RefCell::default(),
        }
    }

    pub(super) fn for_student(&self) -> Books<'a> {
        Books {
            is_for_student: true,
            ..Books::new(self.office, self.setup, self.tables)
        }
    }

    pub(super) fn previewing(&self, assigned: &Assigned) -> Books<'a> {
        Books {
            previewed: Some(assigned.name.clone()),
            ..Books::new(self.office, self.setup, self.tables)
        }
    }

    pub fn state(&self, assigned: &Assigned) -> Result<State> {
        self.tables.state(&assigned.name)?.ok_or_else(|| {
            let name = &assigned.name;
            Error::Usage(format!(
                "{name} is not ready, since its reference has not passed yet"
            ))
        })
    }

    pub fn edition(&self, assigned: &Assigned) -> Result<Arc<Edition>> {
        let state = self.state(assigned)?;
        match state.proposed {
            Some(key) if self.previewed.as_ref() == Some(&assigned.name) => {
                self.office.edition(&key)
            }
            _ => self.office.edition(&state.edition),
        }
    }

    /// For students: its time has come, and its reference has passed.
    pub fn is_open(&self, assigned: &Assigned, now: Timestamp) -> Result<bool> {
        let has_come = assigned.rules.opens().is_none_or(|opens| opens <= now);
        Ok(has_come && self.tables.state(&assigned.name)?.is_some())
    }

    /// A team whose extension is still running sees nothing yet, and can still hand in.
    pub fn is_published(&self, assigned: &Assigned, team: &Team, now: Timestamp) -> Result<bool> {
        let published = self
            .tables
            .state(&assigned.name)?
            .and_then(|state| state.published);
        Ok(published.is_some() && !assigned.rules.of(team).is_extended_at(now))
    }

    pub fn work(&self, assigned: &Assigned, team: Team) -> Result<Work> {
        let members = team.members.clone();
        self.work_as_seen_by(assigned, team, &members)
    }

    /// Before there was a server, the members of their team may each have had a mark of their own.
    pub fn work_of(&self, assigned: &Assigned, person: &str) -> Result<Work> {
        let team = self.team_of(assigned, person)?;
        self.work_as_seen_by(assigned, team, &[person.to_owned()])
    }

    fn work_as_seen_by(&self, assigned: &Assigned, team: Team, people: &[String]) -> Result<Work> {
        let attempts = self.tables.attempts_of(&assigned.name, &team.id)?;
        let late_days = self.late_days_for(assigned, &team.members)?;

        let mut elsewhere = None;
        if attempts.is_empty() {
            let all = assigned.elsewhere(&self.setup.enrolment)?;
            let is_theirs = |it: &&Elsewhere| it.authors.iter().any(|id| people.contains(id));
            elsewhere = all.iter().find(is_theirs).cloned();
        }
        Ok(Work {
            counted: self
                .counted(assigned, &team, &attempts, late_days)?
                .cloned(),
            team,
            attempts,
            late_days,
            elsewhere,
        })
    }

    /// Whether a student may be told which of the team's attempts counts.
    pub(super) fn tells_which_counts(&self, assigned: &Assigned, team: &Team) -> Result<bool> {
        Ok(assigned.rules.counts() == Counts::Latest
            || self.is_published(assigned, team, Timestamp::now())?)
    }

    fn counted<'b>(
        &self,
        assigned: &Assigned,
        team: &Team,
        attempts: &'b [Attempt],
        late_days: u32,
    ) -> Result<Option<&'b Attempt>> {
        if let Some(chosen) = attempts.iter().rfind(|attempt| attempt.is_chosen) {
            return Ok(Some(chosen));
        }
        let mut counts = assigned.rules.counts();
        if self.is_for_student && !self.tells_which_counts(assigned, team)? {
            counts = Counts::Latest;
        }

        let mut tried = Vec::new();
        for attempt in attempts {
            let score = match counts {
                Counts::Best => self.automatic_score(assigned, team, attempt)?,
                Counts::Latest => None,
            };
            let (received, files) = (&attempt.received, attempt.files.as_str());
            tried.push(Tried {
                received,
                files,
                score,
            });
        }
        let place = assigned.rules.of(team).counted(&tried, counts, late_days);
        Ok(place.map(|place| &attempts[place]))
    }

    /// `None` while it is waiting, or is withheld with no override to settle it.
    fn automatic_score(
        &self,
        assigned: &Assigned,
        team: &Team,
        attempt: &Attempt,
    ) -> Result<Option<Points>> {
        match self.outcome(assigned, attempt)? {
            None => return Ok(None),
            Some(outcome) if outcome.score.is_some() => return Ok(outcome.score),
            Some(_) => {}
        }

        let mut submission = self.computed(assigned, team, attempt)?;
        submission.tests.retain(|test| !test.terms.manual);
        assigned.desk()?.mark(std::slice::from_mut(&mut submission));
        Ok(submission.score())
    }

    /// That of all the checks. `None` while it is waiting.
    pub fn outcome(&self, assigned: &Assigned, attempt: &Attempt) -> Result<Option<Outcome>> {
        self.tables
            .outcome(attempt.receipt, &self.edition(assigned)?.key, Stage::Whole)
    }

    /// All the checks' results for an attempt, with no hand mark and no policy.
    pub fn computed(
        &self,
        assigned: &Assigned,
        team: &Team,
        attempt: &Attempt,
    ) -> Result<Submission> {
        let edition = self.edition(assigned)?;
        let stored = self
            .tables
            .result(attempt.receipt, &edition.key, Stage::Whole)?;
        let mut submission = stored.unwrap_or_else(|| {
            let waiting = Withheld::Stored("it is waiting to be graded".into());
            Submission {
                max_score: Terms::total(edition.tests.iter()),
                files: Some(attempt.files.clone()),
                ..Submission::new("", Mark::Withheld(waiting))
            }
        });

        submission.id.clone_from(&team.id);
        submission.people = self.people(&team.members);
        submission.received = Some(attempt.received.clone());
        Ok(submission)
    }

    /// The team's mark, with the hand marks and the policy.
    pub fn mark(&self, assigned: &Assigned, work: &Work) -> Result<Submission> {
        let mut submission = match (&work.counted, &work.elsewhere) {
            (Some(attempt), _) => self.computed(assigned, &work.team, attempt)?,
            (None, Some(elsewhere)) => elsewhere.submission.clone(),
            (None, None) => Submission {
                max_score: Terms::total(self.edition(assigned)?.tests.iter()),
                ..Submission::new(&work.team.id, Mark::Absent)
            },
        };
        assigned.desk()?.mark(std::slice::from_mut(&mut submission));

        submission.standing = self.standing(assigned, work, submission.score())?;
        Ok(submission)
    }

    /// What the policy makes of the `raw` score of the work that counts.
    pub(super) fn standing(
        &self,
        assigned: &Assigned,
        work: &Work,
        raw: Option<Points>,
    ) -> Result<Option<Standing>> {
        let Some(Elsewhere {
            authors,
            submission,
        }) = &work.elsewhere
        else {
            let received = work.counted.as_ref().map(|attempt| &attempt.received);
            return Ok(assigned
                .rules
                .of(&work.team)
                .standing(received, raw, work.late_days));
        };

        let team = Team {
            id: submission.id.clone(),
            members: authors.clone(),
        };
        let late_days = self.late_days_for(assigned, authors)?;
        Ok(assigned
            .rules
            .of(&team)
            .standing(submission.received.as_ref(), raw, late_days))
    }
}
