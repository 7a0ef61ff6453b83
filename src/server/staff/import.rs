//! The page that takes an LMS's download in.

use super::tabs::Tabs;
use crate::server::paths;
use crate::server::reply::{Answer, Reply};
use crate::server::visit::Visit;
use crate::service::Import;
use askama::Template;

#[derive(Template)]
#[template(path = "server/staff/import.html")]
struct ImportPage<'a> {
    visit: &'a Visit,
    tabs: Tabs,
}

pub fn page(visit: &Visit) -> Answer {
    let tabs = Tabs::of(visit, visit.assigned()?, "/import")?;
    Reply::page(&ImportPage { visit, tabs })
}

pub fn take(visit: &Visit) -> Answer {
    visit.or_again(take_download(visit), page)
}

fn take_download(visit: &Visit) -> Answer {
    let (assigned, download) = (visit.assigned()?, visit.form.only_file()?);
    let import = Import {
        download: &download.path,
        sender: visit.id(),
        replaces: visit.form.is_ticked("replaces"),
    };
    let lines = visit.service().import(&visit.setup, assigned, &import);
    visit.tell_all(&lines.map_err(|error| download.named_in_error(error))?);
    Ok(Reply::redirect(&paths::class(&assigned.name)))
}
