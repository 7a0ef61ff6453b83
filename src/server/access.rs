//! Who may use a route. No handler is called for anybody else.

use super::reply::Failure;
use super::visit::{GUARD_FIELD, Visit};
use crate::store::Digest;
use crate::support::http::Origin;
use axum::http::StatusCode;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rule {
    Anyone,
    /// Anyone on the roster or the staff who is signed in.
    Member,
    /// A member, once the assignment in the path is open. Staff may try it before its time.
    Open,
    /// A member of the team whose attempt is in the path.
    Owner,
    Staff,
}

impl Rule {
    pub fn admit(self, visit: &Visit) -> Result<(), Failure> {
        match self {
            Rule::Anyone => Ok(()),
            _ if visit.user.is_none() => Err(Failure::new(
                StatusCode::UNAUTHORIZED,
                "you are not signed in, or no longer",
            )),
            Rule::Member => Ok(()),
            Rule::Staff if visit.is_staff() => Ok(()),
            Rule::Staff => Err(Failure::new(
                StatusCode::FORBIDDEN,
                "this page is for the course's staff",
            )),
            Rule::Open => admit_to_assignment(visit),
            Rule::Owner => admit_to_attempt(visit),
        }
    }
}

fn admit_to_assignment(visit: &Visit) -> Result<(), Failure> {
    let assigned = visit.assigned()?;
    if visit.is_staff() || visit.books(|books| books.is_open(assigned, visit.arrived))? {
        return Ok(());
    }
    Err(Failure::new(
        StatusCode::FORBIDDEN,
        format!("{} is not open yet", assigned.name),
    ))
}

/// Another's attempt cannot be told from one that does not exist.
fn admit_to_attempt(visit: &Visit) -> Result<(), Failure> {
    let (assigned, attempt) = visit.attempt()?;
    let (team, is_open) = visit.books(|books| {
        Ok((
            books.team_of(assigned, visit.id())?,
            books.is_open(assigned, visit.arrived)?,
        ))
    })?;
    if team.id == attempt.team && (is_open || visit.is_staff()) {
        return Ok(());
    }
    Err(Failure::not_found())
}

/// Refuses a form that a page of another site has sent. A form that acts for someone who is signed
/// in must also have their guard.
pub fn check_sender(visit: &Visit, rule: Rule) -> Result<(), Failure> {
    let is_own = match (visit.header("sec-fetch-site"), visit.header("origin")) {
        (Some(site), _) => ["same-origin", "none"].contains(&site),
        (None, Some(origin)) => {
            let host = origin.split_once("://").map(|(_, host)| host);
            Origin::of(origin) == Some(visit.site.address(&visit.setup))
                || (host.is_some() && host == visit.header("host"))
        }
        (None, None) => true,
    };
    // Hashes are compared in constant time.
    let has_guard = Digest::of(&visit.form.text(GUARD_FIELD)) == Digest::of(&visit.guard());

    if is_own && (has_guard || visit.is_api || rule == Rule::Anyone) {
        return Ok(());
    }
    let message = "that form is out of date, or is not this server's. Load the page again";
    Err(Failure::new(StatusCode::FORBIDDEN, message))
}
