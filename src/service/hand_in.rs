//! Takes an upload in as an attempt. The receipt is given only once all of it is on disk.

use super::books::Books;
use super::database::{Attempt, NewAttempt};
use super::edition::Edition;
use super::office::hand_in_of;
use super::queue::{Step, Ticket};
use super::running::Service;
use super::setup::{Assigned, Setup};
use crate::course::Team;
use crate::intake::{self, Work};
use crate::results::{Note, Received};
use crate::store::{Digest, Files};
use crate::support::error::{Error, Result};
use crate::support::text::{escape, first_few, list};
use jiff::{SignedDuration, Timestamp};
use std::fmt::{self, Display};

pub struct Upload<'a> {
    /// One of the team that it is for.
    pub owner: &'a str,
    pub sender: &'a str,
    pub way_in: WayIn,
    pub files: Files,
    pub at: Timestamp,
    pub received: Received,
    /// Take it even if it lacks some of the files, or has no work in them.
    pub anyway: bool,
}

/// Only students are held to a time and to a number of attempts.
#[derive(Clone, Copy, PartialEq)]
pub enum WayIn {
    ByStudent,
    ByStaff,
    Imported,
}

/// Why an upload got no receipt.
pub enum Refused {
    Closed,
    TooMany {
        per_hour: u32,
    },
    Unreadable(String),
    NoWork {
        sent: Vec<String>,
        wanted: String,
    },
    Missing {
        names: Vec<String>,
        unused: Vec<String>,
    },
    /// All of these are empty, or are the starter's.
    Untouched(Vec<String>),
}

impl Display for Refused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Refused::Closed => write!(
                f,
                "the marks are published, so only staff can add an attempt"
            ),
            Refused::TooMany { per_hour } => write!(
                f,
                "you have reached the limit of {per_hour} attempts an hour. Try again later"
            ),
            Refused::Unreadable(why) => f.write_str(why),
            Refused::NoWork { sent, wanted } if sent.is_empty() => {
                write!(f, "no file was sent. The assignment takes {wanted}")
            }
            Refused::NoWork { sent, wanted } => write!(
                f,
                "there is nothing to grade in {}. The assignment takes {wanted}",
                first_few(sent.clone())
            ),
            Refused::Missing { names, unused } => {
                match names.len() {
                    1 => write!(f, "{} is missing", list(names))?,
                    _ => write!(f, "these files are missing: {}", list(names))?,
                }
                if !unused.is_empty() {
                    write!(f, ". You may have to rename {}", first_few(unused.clone()))?;
                }
                Ok(())
            }
            Refused::Untouched(names) => write!(
                f,
                "there is no work of yours in {}, but only the starter or nothing. Check that \
                 you have saved your work, and that you chose the right copy",
                first_few(names.clone())
            ),
        }
    }
}

impl Edition {
    fn open(&self, team: &Team, upload: &Upload) -> Result<Work, Refused> {
        let hand_in = hand_in_of(&team.id, &upload.files, Received::default());
        let work = intake::open(&hand_in, &self.expected.tracks).map_err(Refused::Unreadable)?;
        if work.files.is_empty() {
            return Err(Refused::NoWork {
                sent: upload.files.keys().map(escape).collect(),
                wanted: self.expected.wanted_files(),
            });
        }

        let missing = Vec::from_iter(work.track.lacking(&work.files).map(escape));
        if !missing.is_empty() && !upload.anyway {
            return Err(Refused::Missing {
                names: missing,
                unused: unused_in(&work),
            });
        }
        if work.track.is_untouched(&work.files) && !upload.anyway {
            return Err(Refused::Untouched(work.files.keys().map(escape).collect()));
        }
        Ok(work)
    }
}

fn unused_in(work: &Work) -> Vec<String> {
    let mut unused = Vec::new();
    for note in &work.notes {
        if let Note::NotUsed { paths, .. } = note {
            unused.extend(paths.iter().map(escape));
        }
    }
    unused
}

impl Service {
    pub fn hand_in(
        &self,
        setup: &Setup,
        assigned: &Assigned,
        upload: &Upload,
    ) -> Result<Result<Attempt, Refused>> {
        let opened = self.office.books(setup, |books| {
            let team = books.team_of(assigned, upload.owner)?;
            Ok(match refusal(books, assigned, &team, upload)? {
                Some(refused) => Err(refused),
                None => books.edition(assigned)?.open(&team, upload),
            })
        });
        let work = match opened? {
            Ok(work) => work,
            Err(refused) => return Ok(Err(refused)),
        };

        let new = NewAttempt {
            sender: upload.sender,
            at: upload.at,
            received: upload.received.clone(),
            upload: self.office.files.put_all(&upload.files)?,
            files: Digest::of(&work.files).to_string(),
            names: work.files.keys().map(escape).collect(),
        };
        let stored = self.office.database.write(|tables| {
            // Another upload of the team's may have come in meanwhile.
            let books = Books::new(&self.office, setup, tables);
            let team = books.team_of(assigned, upload.owner)?;
            match refusal(&books, assigned, &team, upload)? {
                Some(refused) => Ok(Err(refused)),
                None => store(&books, assigned, &team, &new, upload.way_in).map(Ok),
            }
        })?;

        Ok(stored.map(|(attempt, tickets)| {
            tracing::info!(
                "receipt {}: {} from {}",
                attempt.receipt,
                assigned.name,
                upload.sender
            );
            self.queue.add_attempt(tickets);
            attempt
        }))
    }
}

fn refusal(
    books: &Books,
    assigned: &Assigned,
    team: &Team,
    upload: &Upload,
) -> Result<Option<Refused>> {
    if upload.way_in != WayIn::ByStudent {
        return Ok(None);
    }
    if books.is_published(assigned, team, upload.at)? {
        return Ok(Some(Refused::Closed));
    }

    let per_hour = books.setup.term.server.attempts_per_hour;
    let hour_ago = upload.at - SignedDuration::from_hours(1);
    let attempts = books.tables.attempts_of(&assigned.name, &team.id)?;
    let recent = attempts
        .iter()
        .filter(|attempt| attempt.at > hour_ago)
        .count();
    Ok((recent >= per_hour as usize).then_some(Refused::TooMany { per_hour }))
}

fn store(
    books: &Books,
    assigned: &Assigned,
    team: &Team,
    new: &NewAttempt,
    way_in: WayIn,
) -> Result<(Attempt, Vec<Ticket>)> {
    let (tables, name) = (books.tables, &assigned.name);
    tables.keep_together(name, team)?;
    let receipt = tables.add_attempt(name, &team.id, new)?;
    let attempt = tables
        .attempt(receipt)?
        .ok_or(Error::Grader("an attempt was not stored".into()))?;
    if !team.members.iter().any(|member| member == new.sender) {
        let how = match way_in {
            WayIn::Imported => "imported their hand-in",
            WayIn::ByStaff | WayIn::ByStudent => "handed in for them",
        };
        let what = format!(
            "{how}, as of {}: receipt {receipt}",
            books.setup.in_words(new.at)
        );
        tables.record(new.sender, name, &team.id, &what)?;
    }

    let (state, edition) = (books.state(assigned)?, books.edition(assigned)?);
    let mut tickets = vec![Ticket::new(&attempt, &edition.key, Step::Public)];
    if edition.expected.has_hidden_checks() {
        tickets.push(Ticket::new(&attempt, &edition.key, Step::Hidden));
    }
    tickets.extend(
        state
            .proposed
            .map(|key| Ticket::new(&attempt, &key, Step::Regrade)),
    );
    Ok((attempt, tickets))
}
