//! Students' requests for a regrade.

use super::tabs::Tabs;
use crate::server::paths;
use crate::server::reply::{Answer, Failure, Reply};
use crate::server::visit::Visit;
use crate::service::Question;
use askama::Template;

#[derive(Template)]
#[template(path = "server/staff/requests.html")]
struct RequestsPage<'a> {
    visit: &'a Visit,
    tabs: Tabs,
    /// Those with no answer come first.
    questions: Vec<Question>,
}

pub fn page(visit: &Visit) -> Answer {
    let assigned = visit.assigned()?;
    let mut questions = visit.books(|books| books.tables.questions(&assigned.name, None))?;
    questions.sort_by_key(|question| question.answer.is_some());
    let tabs = Tabs::of(visit, assigned, "/requests")?;
    Reply::page(&RequestsPage {
        visit,
        tabs,
        questions,
    })
}

pub fn answer(visit: &Visit) -> Answer {
    let (assigned, id) = (
        visit.assigned()?,
        visit.form.text("id").parse().unwrap_or(0),
    );
    let answered = visit
        .office()
        .answer_request(assigned, id, visit.form.text("text"), visit.id());
    let back = Reply::redirect(&format!("{}/requests", paths::class(&assigned.name)));
    visit.or_again(answered.map(|()| back).map_err(Failure::from), page)
}
