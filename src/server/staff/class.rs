//! The class page, which keeps itself up to date.

use super::tabs::Tabs;
use crate::report::class_part;
use crate::server::paths;
use crate::server::reply::{Answer, Reply};
use crate::server::visit::Visit;
use crate::support::error::Result;
use crate::support::text::count;
use askama::Template;

#[derive(Template)]
#[template(path = "server/staff/class.html")]
struct ClassPage<'a> {
    visit: &'a Visit,
    tabs: Tabs,
    queued: usize,
    /// Each student whom the roster has moved, with the team that they handed in with.
    strays: Vec<(String, String)>,
    /// `None` until somebody has handed in.
    html: Option<String>,
}

pub fn page(visit: &Visit) -> Answer {
    let assigned = visit.assigned()?;
    let (name, tabs) = (&assigned.name, Tabs::of(visit, assigned, "")?);
    if visit.books(|books| books.tables.state(name))?.is_none() {
        return Ok(Reply::redirect(&format!("{}/regrade", tabs.base)));
    }

    let html = visit.whole_class(|| -> Result<_> {
        let results = visit.books(|books| books.class(assigned))?;
        let is_empty = results.submissions.iter().all(|own| own.is_absent());
        (!is_empty)
            .then(|| class_part(&results, &|id| paths::team(name, id)))
            .transpose()
    })?;
    let entries = visit.service().queue.entries();
    Reply::page(&ClassPage {
        visit,
        tabs,
        queued: entries
            .iter()
            .filter(|it| it.ticket.assignment == *name)
            .count(),
        strays: visit.books(|books| books.strays(assigned))?,
        html,
    })
}
