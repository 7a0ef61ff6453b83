//! The page on the spec: whether its reference passes, and what a change of it would do.

use super::tabs::Tabs;
use crate::course::read_results;
use crate::server::paths;
use crate::server::reply::{Answer, Failure, Reply};
use crate::server::visit::Visit;
use crate::service::{Regrade, SpecState};
use crate::support::text::count;
use askama::Template;

#[derive(Template)]
#[template(path = "server/staff/regrade.html")]
struct RegradePage<'a> {
    visit: &'a Visit,
    tabs: Tabs,
    spec: SpecState,
    has_edition: bool,
    regrade: Option<Regrade>,
}

pub fn page(visit: &Visit) -> Answer {
    let assigned = visit.assigned()?;
    let has_edition = visit
        .books(|books| books.tables.state(&assigned.name))?
        .is_some();
    let regrade = match has_edition {
        true => visit.whole_class(|| visit.books(|books| books.regrade(assigned)))?,
        false => None,
    };
    Reply::page(&RegradePage {
        visit,
        tabs: Tabs::of(visit, assigned, "/regrade")?,
        spec: visit.service().spec_state(assigned),
        has_edition,
        regrade,
    })
}

fn back(visit: &Visit) -> Answer {
    Ok(Reply::redirect(&format!(
        "{}/regrade",
        paths::class(&visit.assigned()?.name)
    )))
}

pub fn accept(visit: &Visit) -> Answer {
    let (assigned, key) = (visit.assigned()?, visit.form.text("edition"));
    let accepted = visit.whole_class(|| {
        visit
            .office()
            .accept_regrade(&visit.setup, assigned, key, visit.id())
    });
    let answer = accepted.map_err(Failure::from).and_then(|changes| {
        visit.service().queue.refill(visit.office())?;
        visit.tell(
            "done",
            &format!(
                "The changed spec counts now, and has changed {}",
                count(changes.len(), "mark")
            ),
        );
        back(visit)
    });
    visit.or_again(answer, page)
}

pub fn try_spec(visit: &Visit) -> Answer {
    visit.service().try_spec_soon(visit.assigned()?);
    back(visit)
}

pub fn take_results(visit: &Visit) -> Answer {
    visit.or_again(visit.whole_class(|| take_file(visit)), page)
}

fn take_file(visit: &Visit) -> Answer {
    let file = visit.form.only_file()?;
    let results = read_results(&file.path).map_err(|error| file.named_in_error(error))?;
    let taken =
        visit
            .office()
            .take_regrade(&visit.setup, visit.assigned()?, results, visit.id())?;
    visit.tell("done", &format!("Took in {}", count(taken, "result")));
    back(visit)
}
