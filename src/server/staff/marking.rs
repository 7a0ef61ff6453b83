//! Marking by hand: the list of hand-ins, saving one, and the way to the next.

use super::marking_page::{draw, typed_in};
use super::tabs::Tabs;
use super::team::in_path;
use crate::server::paths;
use crate::server::reply::{Answer, Reply};
use crate::server::visit::Visit;
use crate::service::{Assigned, ToMark};
use crate::support::error::Result;
use crate::support::files::read_bounded;
use crate::support::sheet::{self, Sheet};
use askama::Template;
use std::collections::HashMap;
use std::path::Path;

#[derive(Template)]
#[template(path = "server/staff/marking_list.html")]
struct ListPage<'a> {
    visit: &'a Visit,
    tabs: Tabs,
    has_manual_test: bool,
    rows: Vec<ToMark>,
    first_unmarked: Option<String>,
    others: HashMap<String, String>,
}

impl ListPage<'_> {
    fn done(&self) -> usize {
        self.rows.iter().filter(|row| row.is_done()).count()
    }
}

pub fn list(visit: &Visit) -> Answer {
    let assigned = visit.assigned()?;
    let (rows, edition) =
        visit.books(|books| Ok((books.to_mark(assigned)?, books.edition(assigned)?)))?;
    let others = visit.site.memory.other_markers(visit.id(), &assigned.name);
    Reply::page(&ListPage {
        visit,
        tabs: Tabs::of(visit, assigned, "/marking")?,
        has_manual_test: edition.tests.iter().any(|terms| terms.manual),
        first_unmarked: next_unmarked(&rows, "", &others).map(|it| it.id.clone()),
        rows,
        others,
    })
}

/// The first after `current`, going round, that no other marker is at.
fn next_unmarked<'a>(
    rows: &'a [ToMark],
    current: &str,
    others: &HashMap<String, String>,
) -> Option<&'a ToMark> {
    let start = rows
        .iter()
        .position(|it| it.id == current)
        .map_or(0, |place| place + 1);
    let mut round = rows[start..].iter().chain(&rows[..start]);
    round.find(|it| !it.is_done() && it.id != current && !others.contains_key(&it.id))
}

pub fn take_sheet(visit: &Visit) -> Answer {
    visit.or_again(visit.whole_class(|| read_sheet(visit)), list)
}

fn read_sheet(visit: &Visit) -> Answer {
    let (assigned, file) = (visit.assigned()?, visit.form.only_file()?);
    let bytes =
        read_bounded(&file.path, sheet::MAX_BYTES).map_err(|error| file.named_in_error(error))?;
    let sheet = Sheet::parse(Path::new(&file.shown_name()), &bytes)?;
    visit.tell_all(&visit.office().take_marking_sheet(
        &visit.setup,
        assigned,
        sheet,
        visit.id(),
    )?);
    Ok(Reply::redirect(&format!(
        "{}/marking",
        paths::class(&assigned.name)
    )))
}

pub fn page(visit: &Visit) -> Answer {
    let (assigned, team) = in_path(visit)?;
    visit
        .site
        .memory
        .note_marker(visit.id(), &assigned.name, &team.id);
    draw(visit, assigned, team)
}

pub fn save(visit: &Visit) -> Answer {
    visit.or_again(save_and_go_on(visit), page)
}

fn save_and_go_on(visit: &Visit) -> Answer {
    let ((assigned, team), version) = (in_path(visit)?, visit.form.text("version"));
    let typed = typed_in(&visit.form);
    let remarks = visit.office().enter_marks(
        &visit.setup,
        assigned,
        &team.id,
        version,
        &typed,
        visit.id(),
    )?;

    // A marker stays where something of theirs was not taken as it was typed.
    if !remarks.is_empty() {
        remarks
            .iter()
            .for_each(|remark| visit.tell("doubt", remark));
        return Ok(Reply::redirect(&paths::marking(&assigned.name, &team.id)));
    }
    visit.tell("done", &format!("Saved {}", team.id));
    Ok(Reply::redirect(&destination(visit, assigned, &team.id)?))
}

fn destination(visit: &Visit, assigned: &Assigned, current: &str) -> Result<String> {
    let (name, then) = (&assigned.name, visit.form.text("then"));
    if !["unmarked", "next", "previous"].contains(&then) {
        return Ok(paths::marking(name, current));
    }

    let rows = visit.books(|books| books.to_mark(assigned))?;
    let place = rows.iter().position(|it| it.id == current);
    let next = match then {
        "next" => place.and_then(|place| rows.get(place + 1)),
        "previous" => place.and_then(|place| rows.get(place.checked_sub(1)?)),
        _ => next_unmarked(
            &rows,
            current,
            &visit.site.memory.other_markers(visit.id(), name),
        ),
    };
    Ok(match next {
        Some(next) => {
            visit.site.memory.note_marker(visit.id(), name, &next.id);
            paths::marking(name, &next.id)
        }
        None => format!("{}/marking", paths::class(name)),
    })
}
