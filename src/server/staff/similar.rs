//! The pages of similar hand-ins, for the attempts that count.

use super::tabs::Tabs;
use crate::server::reply::{Answer, Failure, Reply};
use crate::server::visit::Visit;
use crate::similarity::{Comparison, class_part, pair_part};
use crate::support::parallel::lock;
use askama::Template;
use std::sync::Arc;

#[derive(Template)]
#[template(path = "server/staff/similar.html")]
struct SimilarPage<'a> {
    visit: &'a Visit,
    tabs: Tabs,
    /// `None` until there are two hand-ins.
    html: Option<String>,
}

pub fn page(visit: &Visit) -> Answer {
    let tabs = Tabs::of(visit, visit.assigned()?, "/similar")?;
    let link = |number| format!("{}/similar/{number}", tabs.base);
    let html = comparison(visit, true)?
        .map(|it| class_part(&it, &link))
        .transpose()?;
    Reply::page(&SimilarPage { visit, tabs, html })
}

pub fn pair(visit: &Visit) -> Answer {
    let tabs = Tabs::of(visit, visit.assigned()?, "/similar")?;
    let number = visit.named("number").parse().unwrap_or(0);
    let comparison = comparison(visit, false)?.ok_or(Failure::not_found())?;
    let html = Some(pair_part(&comparison, number)?.ok_or(Failure::not_found())?);
    Reply::page(&SimilarPage { visit, tabs, html })
}

/// A pair's number is of the list that was last shown, so only the list `must_be_fresh`.
fn comparison(visit: &Visit, must_be_fresh: bool) -> Result<Option<Arc<Comparison>>, Failure> {
    let assigned = visit.assigned()?;
    let mut kept = lock(&visit.site.memory.comparison);
    let all = visit.books(|books| books.all_work(assigned))?;
    let receipts = Vec::from_iter(
        all.iter()
            .filter_map(|work| Some(work.counted.as_ref()?.receipt)),
    );
    if receipts.len() < 2 {
        return Ok(None);
    }

    if let Some((theirs, comparison)) = &*kept
        && (*theirs == receipts || (!must_be_fresh && comparison.assignment() == assigned.name))
    {
        return Ok(Some(Arc::clone(comparison)));
    }
    *kept = None;
    let fresh = visit.whole_class(|| {
        visit.books(|books| books.comparison(assigned, &all, visit.service().threads()))
    })?;
    Ok(Some(Arc::clone(
        &kept.insert((receipts, Arc::new(fresh))).1,
    )))
}
