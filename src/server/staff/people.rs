//! The page on which staff make and revoke personal links.

use crate::server::reply::{Answer, Reply};
use crate::server::visit::Visit;
use crate::service::Lifetime;
use crate::support::text::count;
use askama::Template;
use std::collections::HashSet;

#[derive(Template)]
#[template(path = "server/staff/people.html")]
struct PeoplePage<'a> {
    visit: &'a Visit,
    signed_in: HashSet<String>,
    /// Whose was just made, and the link.
    link: Option<(String, String)>,
}

pub fn page(visit: &Visit) -> Answer {
    page_with(visit, None)
}

fn page_with(visit: &Visit, link: Option<(String, String)>) -> Answer {
    let signed_in = visit
        .books(|books| books.tables.people_signed_in())?
        .into_iter()
        .collect();
    Reply::page(&PeoplePage {
        visit,
        signed_in,
        link,
    })
}

pub fn make_link(visit: &Visit) -> Answer {
    let id = visit.setup.person(visit.form.text("id"))?;
    let link = visit.office().link(&visit.setup, &id, Lifetime::LINK)?;
    visit
        .office()
        .database
        .write(|tables| tables.record(visit.id(), "", &id, "made a sign-in link"))?;
    page_with(visit, Some((id, link)))
}

pub fn make_all_links(visit: &Visit) -> Answer {
    let sheet = visit
        .office()
        .sheet_of_links(&visit.setup, Lifetime::LINK)?;
    visit.office().database.write(|tables| {
        tables.record(visit.id(), "", "", "made a sign-in link for each student")
    })?;
    Ok(Reply::download("links.csv", sheet))
}

pub fn revoke(visit: &Visit) -> Answer {
    let id = visit.setup.person(visit.form.text("id"))?;
    let revoked = count(visit.office().revoke_all_of(&id, visit.id())?, "credential");
    visit.tell("done", &format!("Revoked {revoked} of {id}"));
    Ok(Reply::redirect("/staff/people"))
}
