//! The staff's pages on the whole course: its assignments, the queue and the history.

use crate::server::paths;
use crate::server::reply::{Answer, Reply};
use crate::server::visit::Visit;
use crate::service::{Assigned, Books, Change, QueueEntry, QueueState, SpecState};
use crate::support::error::Result;
use crate::support::text::count;
use askama::Template;
use jiff::Timestamp;

const MOST_ROWS: usize = 200;

#[derive(Template)]
#[template(path = "server/staff/overview.html")]
struct OverviewPage<'a> {
    visit: &'a Visit,
    rows: Vec<Row<'a>>,
    warnings: Vec<String>,
}

struct Row<'a> {
    assigned: &'a Assigned,
    stage: Stage,
    spec: SpecState,
    has_regrade: bool,
    /// How many students have an attempt.
    handed_in: usize,
    to_mark: usize,
    requests: usize,
}

enum Stage {
    NotReady,
    Opens(Timestamp),
    Open,
    Published,
}

#[derive(Template)]
#[template(path = "server/staff/queue.html")]
struct QueuePage<'a> {
    visit: &'a Visit,
    total: usize,
    entries: Vec<QueueEntry>,
}

#[derive(Template)]
#[template(path = "server/staff/history.html")]
struct HistoryPage<'a> {
    visit: &'a Visit,
    changes: Vec<Change>,
    /// The id below which the next page starts, if there may be one.
    older: Option<u64>,
}

pub fn overview(visit: &Visit) -> Answer {
    let setup = &visit.setup;
    let mut page = OverviewPage {
        visit,
        rows: Vec::new(),
        warnings: setup.enrolment.warnings.clone(),
    };
    visit.books(|books| {
        for assigned in &setup.assignments {
            page.rows.push(row(visit, books, assigned)?);
        }
        for name in books.tables.assignments_with_attempts()? {
            if setup.assignment(&name).is_err() {
                page.warnings.push(format!(
                    "the attempts at {name} are kept, but no spec of the course has that name now"
                ));
            }
        }
        Ok(())
    })?;
    Reply::page(&page)
}

fn row<'a>(visit: &Visit, books: &Books, assigned: &'a Assigned) -> Result<Row<'a>> {
    let name = &assigned.name;
    let state = books.tables.state(name)?;
    let stage = match (&state, assigned.rules.opens()) {
        (None, _) => Stage::NotReady,
        (Some(state), _) if state.published.is_some() => Stage::Published,
        (_, Some(opens)) if opens > visit.arrived => Stage::Opens(opens),
        _ => Stage::Open,
    };

    let has_manual_test =
        state.is_some() && books.edition(assigned)?.tests.iter().any(|it| it.manual);
    let marking = if has_manual_test {
        books.to_mark(assigned)?
    } else {
        Vec::new()
    };
    let members = books.tables.all_members(name)?;
    Ok(Row {
        assigned,
        stage,
        spec: visit.service().spec_state(assigned),
        has_regrade: state.is_some_and(|it| it.proposed.is_some()),
        handed_in: members
            .iter()
            .filter(|(id, _)| visit.setup.enrolment.student(id).is_some())
            .count(),
        to_mark: marking.iter().filter(|it| !it.is_done()).count(),
        requests: books
            .tables
            .questions(name, None)?
            .iter()
            .filter(|it| it.answer.is_none())
            .count(),
    })
}

pub fn queue(visit: &Visit) -> Answer {
    let mut entries = visit.service().queue.entries();
    let total = entries.len();
    entries.truncate(MOST_ROWS);
    Reply::page(&QueuePage {
        visit,
        total,
        entries,
    })
}

pub fn grade_faulty_again(visit: &Visit) -> Answer {
    let results = count(visit.service().grade_faulty_again()?, "result");
    visit.tell("done", &format!("Put {results} back in the queue"));
    Ok(Reply::redirect("/staff/queue"))
}

pub fn history(visit: &Visit) -> Answer {
    let before = visit.asked("before").parse().unwrap_or(i64::MAX);
    let changes = visit.books(|books| books.tables.history(None, before, MOST_ROWS))?;
    let older = changes.get(MOST_ROWS - 1).map(|last| last.id);
    Reply::page(&HistoryPage {
        visit,
        changes,
        older,
    })
}
