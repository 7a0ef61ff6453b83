//! The routes that a student's terminal uses.

use super::handle;
use super::reply::{Answer, Reply};
use super::visit::Visit;
use crate::service::{Assigned, Attempt, CredentialKind, Lifetime};
use crate::workflow::remote::wire::Session;

pub fn sign_in(visit: &Visit) -> Answer {
    let id = handle::holder_of_link(visit, visit.form.text("link"))?;
    Reply::json(&Session {
        course: visit.setup.term.name.clone(),
        secret: visit
            .office()
            .grant(&id, CredentialKind::Terminal, Lifetime::TERMINAL)?,
        id,
    })
}

pub fn sign_out(visit: &Visit) -> Answer {
    if let Some(user) = &visit.user {
        visit
            .office()
            .database
            .write(|tables| tables.revoke(&user.secret))?;
    }
    Reply::json(&serde_json::json!({}))
}

pub fn course(visit: &Visit) -> Answer {
    Reply::json(&visit.books(|books| books.overview(visit.id()))?)
}

pub fn assignment(visit: &Visit) -> Answer {
    let assigned = visit.assigned()?;
    Reply::json(&visit.books(|books| books.details(assigned, visit.id()))?.0)
}

pub fn hand_in(visit: &Visit) -> Answer {
    let attempt = handle::hand_in(visit, visit.id(), visit.arrived)?;
    details_of(visit, visit.assigned()?, &attempt)
}

pub fn ask_for_regrade(visit: &Visit) -> Answer {
    handle::ask_for_regrade(visit)?;
    assignment(visit)
}

pub fn attempt(visit: &Visit) -> Answer {
    let (assigned, attempt) = visit.attempt()?;
    details_of(visit, assigned, &attempt)
}

pub fn ask_for_token(visit: &Visit) -> Answer {
    handle::ask_for_token(visit)?;
    attempt(visit)
}

fn details_of(visit: &Visit, assigned: &Assigned, attempt: &Attempt) -> Answer {
    let queue = &visit.service().queue;
    Reply::json(
        &visit
            .books(|books| books.attempt_details(assigned, attempt, queue))?
            .0,
    )
}
