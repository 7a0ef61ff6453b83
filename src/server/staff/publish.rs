//! The page that shows students their marks, and says first what is not settled.

use super::tabs::Tabs;
use crate::results::{Points, Results};
use crate::server::paths;
use crate::server::reply::{Answer, Reply};
use crate::server::visit::Visit;
use crate::service::Assigned;
use crate::support::text::first_few;
use askama::Template;
use jiff::Timestamp;

#[derive(Template)]
#[template(path = "server/staff/publish.html")]
struct PublishPage<'a> {
    visit: &'a Visit,
    tabs: Tabs,
    published: Option<Timestamp>,
    doubts: Vec<String>,
}

pub fn page(visit: &Visit) -> Answer {
    let assigned = visit.assigned()?;
    let tabs = Tabs::of(visit, assigned, "/publish")?;
    let mut doubts = doubts_about_time(visit, assigned);
    if tabs.needs_regrade {
        doubts.push("The spec has changed, and that does not count yet.".into());
    }
    doubts
        .extend(visit.whole_class(|| {
            visit.books(|books| Ok(doubts_about_marks(&books.class(assigned)?)))
        })?);

    let published = visit.books(|books| books.state(assigned))?.published;
    Reply::page(&PublishPage {
        visit,
        tabs,
        published,
        doubts,
    })
}

fn doubts_about_time(visit: &Visit, assigned: &Assigned) -> Vec<String> {
    let mut doubts = Vec::new();
    if let Some(deadline) = assigned.rules.deadline().filter(|it| *it > visit.arrived) {
        doubts.push(format!(
            "The deadline is still to come: {}.",
            visit.when(&deadline)
        ));
    }
    let running = assigned
        .rules
        .extensions()
        .into_iter()
        .filter(|(_, until)| *until > visit.arrived);
    let names = Vec::from_iter(running.map(|(name, _)| name.to_owned()));
    if !names.is_empty() {
        let names = first_few(names);
        doubts.push(format!(
            "These can hand in, and see no mark, until their extension ends: {names}."
        ));
    }
    doubts
}

fn doubts_about_marks(results: &Results) -> Vec<String> {
    let (mut unsettled, mut unmarked, mut flagged) = (Vec::new(), Vec::new(), Vec::new());
    for own in &results.submissions {
        if own.final_score().is_none() {
            unsettled.push(own.id.clone());
        }
        if own.pending() > Some(Points::ZERO) {
            unmarked.push(own.id.clone());
        }
        if own.is_marked_for_other_files() {
            flagged.push(own.id.clone());
        }
    }

    let mut doubts = Vec::new();
    for (words, ids) in [
        ("Waiting to be graded, or withheld", unsettled),
        ("Still to be marked by hand", unmarked),
        ("Marked by hand for other files", flagged),
    ] {
        if !ids.is_empty() {
            doubts.push(format!("{words}: {}.", first_few(ids)));
        }
    }
    doubts
}

pub fn publish(visit: &Visit) -> Answer {
    let (assigned, is_published) = (visit.assigned()?, visit.form.is_ticked("publish"));
    visit
        .office()
        .publish(&visit.setup, assigned, is_published, visit.id())?;
    Ok(Reply::redirect(&format!(
        "{}/publish",
        paths::class(&assigned.name)
    )))
}
