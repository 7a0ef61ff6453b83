//! One student's or one group's attempts, and what staff can change for them.

use super::tabs::Tabs;
use crate::course::{Team, shown_files};
use crate::report::{Part, staff_part};
use crate::results::{ShownFile, Submission};
use crate::server::reply::{Answer, Failure, Reply};
use crate::server::visit::Visit;
use crate::server::{handle, paths};
use crate::service::{Assigned, Attempt, Books, Change, Work};
use crate::support::error::Result;
use crate::support::text::count;
use askama::Template;
use jiff::Timestamp;

const MOST_CHANGES: usize = 50;

#[derive(Template)]
#[template(path = "server/staff/team.html")]
struct TeamPage<'a> {
    visit: &'a Visit,
    tabs: Tabs,
    /// Its own address.
    base: String,
    work: Work,
    names: String,
    deadline: Option<Timestamp>,
    extension: Option<Timestamp>,
    rows: Vec<Row>,
    tokens_spent: usize,
    /// Each member whom the roster now puts elsewhere, and where.
    strays: Vec<(String, String)>,
    mark: Option<Part>,
    changes: Vec<Change>,
}

struct Row {
    number: usize,
    attempt: Attempt,
    score: String,
    counts: bool,
    lateness: Option<String>,
}

#[derive(Template)]
#[template(path = "server/staff/attempt.html")]
struct AttemptPage<'a> {
    visit: &'a Visit,
    tabs: Tabs,
    attempt: Attempt,
    results: Part,
}

/// The team with this id, or that of the person who goes by it.
pub fn team_named(visit: &Visit, assigned: &Assigned, label: &str) -> Result<Team> {
    visit.books(|books| {
        let team = books.team(assigned, label)?;
        if !team.members.is_empty() {
            return Ok(team);
        }
        books.team_of(assigned, &visit.setup.person(label)?)
    })
}

/// The assignment and the team that the path names.
pub fn in_path(visit: &Visit) -> Result<(&Assigned, Team), Failure> {
    let assigned = visit.assigned()?;
    Ok((assigned, team_named(visit, assigned, visit.named("id"))?))
}

pub fn code_of(
    books: &Books,
    assigned: &Assigned,
    attempt: &Attempt,
) -> Result<Option<Vec<ShownFile>>> {
    let work = books
        .office
        .graded_files(attempt, &*books.edition(assigned)?)?;
    Ok(work.map(|work| shown_files(&work.track, &work.files)))
}

pub fn find(visit: &Visit) -> Answer {
    let assigned = visit.assigned()?;
    let found = team_named(visit, assigned, visit.asked("id").trim()).map_err(Failure::from);
    visit.or_again(
        found.map(|team| Reply::redirect(&paths::team(&assigned.name, &team.id))),
        super::class::page,
    )
}

pub fn page(visit: &Visit) -> Answer {
    let (assigned, team) = in_path(visit)?;
    let tabs = Tabs::of(visit, assigned, "")?;
    Reply::page(&visit.books(|books| {
        let (name, rules) = (&assigned.name, assigned.rules.of(&team));
        let strays = team
            .members
            .iter()
            .filter(|id| books.is_stray(assigned, id, &team.id));
        let strays = strays
            .map(|id| (id.clone(), books.team_by_roster(assigned, id)))
            .collect();
        let work = match visit.named("id") {
            person if team.members.iter().any(|id| id == person) => {
                books.work_of(assigned, person)?
            }
            _ => books.work(assigned, team)?,
        };

        Ok(TeamPage {
            visit,
            tabs,
            base: paths::team(name, &work.team.id),
            names: books.names(&work.team.members),
            deadline: rules.deadline(),
            extension: rules.extension(),
            rows: rows_of(books, assigned, &work)?,
            tokens_spent: books.tables.spends(name, &work.team.id)?.len(),
            strays,
            mark: mark_of(books, assigned, &work)?,
            changes: books
                .tables
                .history(Some((name, &work.team.id)), i64::MAX, MOST_CHANGES)?,
            work,
        })
    })?)
}

fn rows_of(books: &Books, assigned: &Assigned, work: &Work) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for attempt in &work.attempts {
        rows.push(Row {
            number: work.number_of(attempt),
            score: match books.outcome(assigned, attempt)? {
                None => "waiting".into(),
                Some(outcome) => outcome
                    .score
                    .map_or("withheld".into(), |it| it.out_of(outcome.max_score)),
            },
            counts: work
                .counted
                .as_ref()
                .is_some_and(|it| it.receipt == attempt.receipt),
            lateness: assigned
                .rules
                .of(&work.team)
                .lateness(&attempt.received, work.late_days),
            attempt: attempt.clone(),
        });
    }
    Ok(rows)
}

fn mark_of(books: &Books, assigned: &Assigned, work: &Work) -> Result<Option<Part>> {
    let mark: Submission = books.mark(assigned, work)?;
    if mark.is_absent() {
        return Ok(None);
    }
    let code = work
        .counted
        .as_ref()
        .map(|it| code_of(books, assigned, it))
        .transpose()?
        .flatten();
    staff_part(&mark, code.as_deref()).map(Some)
}

pub fn attempt(visit: &Visit) -> Answer {
    let (assigned, attempt) = visit.attempt()?;
    let results = visit.books(|books| {
        let submission =
            books.computed(assigned, &books.team(assigned, &attempt.team)?, &attempt)?;
        staff_part(&submission, code_of(books, assigned, &attempt)?.as_deref())
    })?;
    let tabs = Tabs::of(visit, assigned, "")?;
    Reply::page(&AttemptPage {
        visit,
        tabs,
        attempt,
        results,
    })
}

pub fn choose(visit: &Visit) -> Answer {
    let (assigned, attempt) = visit.attempt()?;
    visit
        .office()
        .choose(&attempt, visit.form.is_ticked("counts"), visit.id())?;
    Ok(Reply::redirect(&paths::team(&assigned.name, &attempt.team)))
}

pub fn hand_in(visit: &Visit) -> Answer {
    visit.or_again(take_files(visit), page)
}

fn take_files(visit: &Visit) -> Answer {
    let (assigned, team) = in_path(visit)?;
    let at = match visit.form.text("at").trim() {
        "" => visit.arrived,
        typed => assigned.rules.typed_time(typed, &visit.setup.zone)?,
    };
    if at > visit.arrived + jiff::SignedDuration::from_mins(1) {
        return Err(Failure::bad(
            "Nothing was handed in: that time is still to come",
        ));
    }

    let owner = team.members.first().ok_or(Failure::not_found())?;
    let attempt = handle::hand_in(visit, owner, at.min(visit.arrived))?;
    visit.tell(
        "done",
        &format!("Handed in for {}: receipt {}", team.id, attempt.receipt),
    );
    Ok(Reply::redirect(&paths::team(&assigned.name, &team.id)))
}

pub fn extend(visit: &Visit) -> Answer {
    let (assigned, team) = in_path(visit)?;
    let done = give_extension(visit, assigned, &team);
    visit.or_again(
        done.map(|()| Reply::redirect(&paths::team(&assigned.name, &team.id))),
        page,
    )
}

pub fn give_extension(visit: &Visit, assigned: &Assigned, team: &Team) -> Result<(), Failure> {
    let until = match (
        visit.form.is_ticked("remove"),
        visit.form.text("until").trim(),
    ) {
        (true, _) => "",
        (false, "") => return Err(Failure::bad("Say until when")),
        (false, typed) => typed,
    };
    let what = visit
        .office()
        .extend(&assigned.name, team, until, visit.id())?;
    visit.tell("done", &format!("{}: {what}", team.id));
    Ok(())
}

pub fn follow_roster(visit: &Visit) -> Answer {
    let assigned = visit.assigned()?;
    let person = visit.setup.person(visit.named("id"))?;
    let team = visit
        .office()
        .follow_roster(&visit.setup, assigned, &person, visit.id())?;
    visit.service().queue.refill(visit.office())?;
    visit.tell("done", &format!("{person} now hands in as {team}"));
    Ok(Reply::redirect(&paths::team(&assigned.name, &team)))
}
