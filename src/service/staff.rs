//! The staff's changes to deadlines, teams and what counts. Each is recorded, with who and when.

use super::books::Books;
use super::database::Attempt;
use super::office::Office;
use super::setup::{Assigned, Setup};
use super::student::prose;
use crate::course::{OutFolder, Team};
use crate::results::Points;
use crate::support::error::{Error, Result};
use jiff::Timestamp;
use std::collections::BTreeMap;

impl Office {
    fn change<T>(&self, setup: &Setup, change: impl FnOnce(&Books) -> Result<T>) -> Result<T> {
        self.database
            .write(|tables| change(&Books::new(self, setup, tables)))
    }

    /// With no time `typed`, it takes the team's extension away. Gives what was done, in words.
    pub fn extend(&self, assignment: &str, team: &Team, typed: &str, who: &str) -> Result<String> {
        let before = self.final_marks(team)?;
        let mut what = self.write_extension(assignment, team, typed, who)?;

        // A late day that comes back may be spent on a later assignment.
        for (whose, now) in self.final_marks(team)? {
            if let Some(before) = before.get(&whose).filter(|before| **before != now) {
                what += &format!("; {whose} goes from {before} to {now}");
            }
        }
        self.database
            .write(|tables| tables.record(who, assignment, &team.id, &what))?;
        Ok(what)
    }

    /// Those that the team's members have in every assignment, by words that say whose each is.
    fn final_marks(&self, team: &Team) -> Result<BTreeMap<String, Points>> {
        let setup = self.setup();
        self.books(&setup, |books| {
            let mut marks = BTreeMap::new();
            for assigned in &setup.assignments {
                if books.tables.state(&assigned.name)?.is_none() {
                    continue;
                }
                for member in &team.members {
                    let work = books.work_of(assigned, member)?;
                    let whose = format!("the mark of {} in {}", work.team.id, assigned.name);
                    marks.extend(
                        books
                            .mark(assigned, &work)?
                            .final_score()
                            .map(|it| (whose, it)),
                    );
                }
            }
            Ok(marks)
        })
    }

    fn write_extension(
        &self,
        assignment: &str,
        team: &Team,
        typed: &str,
        who: &str,
    ) -> Result<String> {
        self.edit_setup(who, |setup| {
            let assigned = setup.assignment(assignment)?;
            let mut others = setup
                .assignments
                .iter()
                .filter(|it| it.place != assigned.place);
            if let Some(other) = others
                .find(|it| it.files.policy.is_some() && it.files.policy == assigned.files.policy)
            {
                return Err(Error::Usage(format!(
                    "{} has the same policy file, so it would be extended too. Give each its own",
                    other.name
                )));
            }

            Ok(match assigned.rules.extend(team, typed, &setup.zone)? {
                Some(until) => format!("extension until {}", setup.in_words(until)),
                None => "no extension".into(),
            })
        })
    }

    pub fn publish(
        &self,
        setup: &Setup,
        assigned: &Assigned,
        is_published: bool,
        who: &str,
    ) -> Result<()> {
        self.change(setup, |books| {
            let mut state = books.state(assigned)?;
            state.published = is_published.then(Timestamp::now);
            books.tables.set_state(&assigned.name, &state)?;

            let what = if is_published {
                "published the marks"
            } else {
                "took the marks back"
            };
            books.tables.record(who, &assigned.name, "", what)
        })
    }

    /// Makes this attempt the one that counts, or leaves that to the policy again.
    pub fn choose(&self, attempt: &Attempt, is_chosen: bool, who: &str) -> Result<()> {
        let Attempt {
            receipt,
            assignment,
            team,
            ..
        } = attempt;
        let what = match is_chosen {
            true => format!("made receipt {receipt} the attempt that counts"),
            false => "left it to the policy which attempt counts".into(),
        };
        self.database.write(|tables| {
            tables.choose(assignment, team, is_chosen.then_some(*receipt))?;
            tables.record(who, assignment, team, &what)
        })
    }

    /// Moves someone to the team that the roster gives them now, and gives its id. A team's last
    /// member takes its attempts, its tokens and its hand marks along.
    pub fn follow_roster(
        &self,
        setup: &Setup,
        assigned: &Assigned,
        person: &str,
        who: &str,
    ) -> Result<String> {
        let name = &assigned.name;
        let (left, id) = self.change(setup, |books| {
            let old = books.team_of(assigned, person)?;
            let new = Team {
                id: books.team_by_roster(assigned, person),
                members: vec![person.to_owned()],
            };
            if old.id == new.id {
                return Ok((None, new.id));
            }

            books.tables.keep_together(name, &new)?;
            for team in [&old.id, &new.id] {
                books.tables.record(
                    who,
                    name,
                    team,
                    &format!("moved {person} from {} to {}", old.id, new.id),
                )?;
            }
            let is_last = old.members == [person];
            if is_last {
                books.tables.move_attempts(name, &old.id, &new.id)?;
            }
            Ok((is_last.then_some(old.id), new.id))
        })?;

        if let Some(former) = left {
            OutFolder::create(&assigned.files.marks)?.change_hand_marks(|desk| {
                desk.rename(&[(former, id.clone())].into());
                Ok(())
            })?;
            assigned.hand_marks.forget();
        }
        Ok(id)
    }

    pub fn answer_request(
        &self,
        assigned: &Assigned,
        id: u64,
        text: &str,
        who: &str,
    ) -> Result<()> {
        let text = prose(text, "write an answer. The student will read it")?;
        self.database.write(|tables| {
            let mut questions = tables.questions(&assigned.name, None)?.into_iter();
            match questions.find(|question| question.id == id) {
                Some(question) if tables.answer_question(id, who, &text)? => tables.record(
                    who,
                    &assigned.name,
                    &question.team,
                    "answered a request for a regrade",
                ),
                _ => Err(Error::Usage(format!(
                    "someone has answered that request meanwhile. Yours was: {text}"
                ))),
            }
        })
    }
}
