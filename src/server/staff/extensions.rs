//! The list of an assignment's extensions.

use super::tabs::Tabs;
use super::team::{give_extension, team_named};
use crate::server::paths;
use crate::server::reply::{Answer, Reply};
use crate::server::visit::Visit;
use crate::service::Assigned;
use askama::Template;

#[derive(Template)]
#[template(path = "server/staff/extensions.html")]
struct ExtensionsPage<'a> {
    visit: &'a Visit,
    tabs: Tabs,
    assigned: &'a Assigned,
}

pub fn page(visit: &Visit) -> Answer {
    let assigned = visit.assigned()?;
    let tabs = Tabs::of(visit, assigned, "/extensions")?;
    Reply::page(&ExtensionsPage {
        visit,
        tabs,
        assigned,
    })
}

pub fn extend(visit: &Visit) -> Answer {
    visit.or_again(extend_named(visit), page)
}

fn extend_named(visit: &Visit) -> Answer {
    let assigned = visit.assigned()?;
    give_extension(
        visit,
        assigned,
        &team_named(visit, assigned, visit.form.text("id").trim())?,
    )?;
    Ok(Reply::redirect(&format!(
        "{}/extensions",
        paths::class(&assigned.name)
    )))
}
