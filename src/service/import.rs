//! Takes the hand-ins of an LMS's download in as attempts.

use super::hand_in::Upload;
use super::running::Service;
use super::setup::{Assigned, Setup};
use crate::course::Course;
use crate::intake::{self, Clues, HandIn};
use crate::results::{Mark, Received};
use crate::support::error::Result;
use crate::support::text::count;
use jiff::Timestamp;
use std::collections::HashMap;
use std::path::Path;

enum Taken {
    New { has_time: bool },
    Known,
    Not(String),
}

impl Service {
    /// Gives lines that say what was taken, and why anything was not. To take the same download in
    /// again adds nothing.
    pub fn import(
        &self,
        setup: &Setup,
        assigned: &Assigned,
        download: &Path,
        sender: &str,
    ) -> Result<Vec<String>> {
        let edition = self.office.books(setup, |books| books.edition(assigned))?;
        let course = Course::as_read(&setup.enrolment, &assigned.rules, HashMap::new());
        let clues = Clues {
            tracks: &edition.expected.tracks,
            ask_roster: &course.settler(),
        };
        let class = intake::read_class_with(download, &clues)?;
        let stubs = Vec::from_iter(class.hand_ins.iter().map(|it| it.submission(Mark::Absent)));

        let mut lines = Vec::from_iter(class.notes.iter().map(ToString::to_string));
        let (mut new, mut untimed, mut known) = (0, 0, 0);
        for (hand_in, authors) in class
            .hand_ins
            .iter()
            .zip(setup.enrolment.authors_of(&stubs))
        {
            if authors.is_empty() {
                lines.push(format!(
                    "{} is not taken: it matches nobody on the roster, or several",
                    hand_in.id
                ));
            }
            for owner in self.one_of_each_team(setup, assigned, authors)? {
                match self.import_one(setup, assigned, hand_in, &owner, sender)? {
                    Taken::New { has_time } => {
                        (new, untimed) = (new + 1, untimed + usize::from(!has_time))
                    }
                    Taken::Known => known += 1,
                    Taken::Not(why) => lines.push(format!("{} is not taken: {why}", hand_in.id)),
                }
            }
        }

        let mut summary = format!("Took in {}.", count(new, "hand-in"));
        if known > 0 {
            summary += &format!(" {known} had been taken in before.");
        }
        if untimed > 0 {
            summary += &format!(
                " The download gives no time for {untimed}, so each of those is now that \
                 student's newest attempt."
            );
        }
        lines.insert(0, summary);
        Ok(lines)
    }

    fn one_of_each_team(
        &self,
        setup: &Setup,
        assigned: &Assigned,
        people: Vec<String>,
    ) -> Result<Vec<String>> {
        self.office.books(setup, |books| {
            let mut by_team = HashMap::new();
            for person in people {
                by_team.insert(books.team_of(assigned, &person)?.id, person);
            }
            Ok(by_team.into_values().collect())
        })
    }

    fn import_one(
        &self,
        setup: &Setup,
        assigned: &Assigned,
        hand_in: &HandIn,
        owner: &str,
        sender: &str,
    ) -> Result<Taken> {
        let files = match intake::files_as_sent(hand_in) {
            Ok(files) => files,
            Err(why) => return Ok(Taken::Not(why)),
        };
        let received = Received {
            receipt: None,
            ..hand_in
                .submission(Mark::Absent)
                .received
                .unwrap_or_default()
        };

        let listed = files
            .iter()
            .map(|(name, blob)| (name.clone(), blob.digest))
            .collect();
        let is_known = self.office.books(setup, |books| {
            let team = books.team_of(assigned, owner)?;
            for attempt in books.tables.attempts_of(&assigned.name, &team.id)? {
                let is_as_timely =
                    (&attempt.received.at, attempt.received.late) == (&received.at, received.late);
                if is_as_timely && books.tables.upload(attempt.receipt)? == listed {
                    return Ok(true);
                }
            }
            Ok(false)
        })?;
        if is_known {
            return Ok(Taken::Known);
        }

        let time = assigned.rules.time_of(&received);
        let upload = Upload {
            owner,
            sender,
            is_by_staff: true,
            files,
            at: time.unwrap_or_else(Timestamp::now),
            received,
            anyway: true,
        };
        Ok(match self.hand_in(setup, assigned, &upload)? {
            Ok(_) => Taken::New {
                has_time: time.is_some(),
            },
            Err(refused) => Taken::Not(refused.to_string()),
        })
    }
}
