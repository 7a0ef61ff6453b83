//! Takes the hand-ins of an LMS's download in as attempts.

use super::hand_in::{Upload, WayIn};
use super::running::Service;
use super::setup::{Assigned, Setup};
use crate::course::Course;
use crate::intake::{self, Clues, HandIn};
use crate::results::{Mark, Received};
use crate::support::error::Result;
use crate::support::text::{count, list};
use jiff::Timestamp;
use std::collections::HashMap;
use std::path::Path;

pub struct Import<'a> {
    pub download: &'a Path,
    pub sender: &'a str,
    /// Take a hand-in with no time even from a team that has handed in on the server.
    pub replaces: bool,
}

enum Taken {
    New {
        has_time: bool,
    },
    Known,
    /// It has no time, and would replace what the team handed in on the server.
    HeldBack,
    Not(String),
}

impl Service {
    /// Gives lines that say what was taken, and why anything was not. To take the same download in
    /// again adds nothing.
    pub fn import(
        &self,
        setup: &Setup,
        assigned: &Assigned,
        import: &Import,
    ) -> Result<Vec<String>> {
        let edition = self.office.books(setup, |books| books.edition(assigned))?;
        let course = Course::as_read(&setup.enrolment, &assigned.rules, HashMap::new());
        let clues = Clues {
            tracks: &edition.expected.tracks,
            ask_roster: &course.settler(),
        };
        let class = intake::read_class_with(import.download, &clues)?;
        let stubs = Vec::from_iter(class.hand_ins.iter().map(|it| it.submission(Mark::Absent)));

        let mut lines = Vec::from_iter(class.notes.iter().map(ToString::to_string));
        let (mut new, mut untimed, mut known) = (0, 0, 0);
        let mut held_back = Vec::new();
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
                match self.import_one(setup, assigned, hand_in, &owner, import)? {
                    Taken::New { has_time } => {
                        (new, untimed) = (new + 1, untimed + usize::from(!has_time))
                    }
                    Taken::Known => known += 1,
                    Taken::HeldBack => held_back.push(owner),
                    Taken::Not(why) => lines.push(format!("{} is not taken: {why}", hand_in.id)),
                }
            }
        }

        if !held_back.is_empty() {
            held_back.sort();
            lines.push(format!(
                "Not taken, since the download gives no time and they have handed in on the \
                 server: {}. To replace their work, take it in again with the box ticked",
                list(held_back)
            ));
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
        import: &Import,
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
        let time = assigned.rules.time_of(&received);
        let obstacle = self.office.books(setup, |books| {
            let team = books.team_of(assigned, owner)?;
            let attempts = books.tables.attempts_of(&assigned.name, &team.id)?;
            for attempt in &attempts {
                let is_as_timely =
                    (&attempt.received.at, attempt.received.late) == (&received.at, received.late);
                if is_as_timely && books.tables.upload(attempt.receipt)? == listed {
                    return Ok(Some(Taken::Known));
                }
            }
            let is_their_own = attempts
                .last()
                .is_some_and(|it| team.members.contains(&it.sender));
            Ok((is_their_own && time.is_none() && !import.replaces).then_some(Taken::HeldBack))
        })?;
        if let Some(obstacle) = obstacle {
            return Ok(obstacle);
        }

        let upload = Upload {
            owner,
            sender: import.sender,
            way_in: WayIn::Imported,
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
