//! What the pages and the API do alike.

use super::reply::{Answer, Failure, Reply};
use super::visit::Visit;
use crate::results::Received;
use crate::service::{Attempt, CredentialKind, Refused, Upload, WayIn};
use crate::support::error::{Context, Error};
use crate::workflow::pack::{write_zip, zip_with_one_more};
use crate::workflow::remote::wire::{SOURCE_FILE, Source};
use axum::http::StatusCode;
use jiff::Timestamp;
use std::fs::File;

/// Whose link this is. A right one always works, so that nobody can lock a class out by trying.
pub fn holder_of_link(visit: &Visit, secret: &str) -> Result<String, Failure> {
    match visit
        .office()
        .holder(&visit.setup, secret, CredentialKind::Link)?
    {
        Some(id) => Ok(id),
        None => Err(wrong_try(
            visit,
            "this link is incomplete, has expired or was revoked. Ask the course staff for a \
             new one",
        )),
    }
}

pub fn wrong_try(visit: &Visit, message: &str) -> Failure {
    if visit.site.memory.is_one_try_too_many(visit.peer.address) {
        return Failure::new(
            StatusCode::TOO_MANY_REQUESTS,
            format!("there were too many wrong tries, and {message}"),
        );
    }
    Failure::new(StatusCode::UNAUTHORIZED, message)
}

/// Takes the form's files in as an attempt of the `owner`'s team, as of this time.
pub fn hand_in(visit: &Visit, owner: &str, at: Timestamp) -> Result<Attempt, Failure> {
    let upload = Upload {
        owner,
        sender: visit.id(),
        way_in: if visit.is_staff() {
            WayIn::ByStaff
        } else {
            WayIn::ByStudent
        },
        files: visit.form.all_files()?,
        at,
        received: Received {
            at: Some(format!("{at:.3}")),
            ..Received::default()
        },
        anyway: visit.form.is_ticked("anyway"),
    };

    visit
        .service()
        .hand_in(&visit.setup, visit.assigned()?, &upload)?
        .map_err(|refused| {
            let (status, way_on) = match refused {
                Refused::Closed => (StatusCode::FORBIDDEN, ""),
                Refused::TooMany { .. } => (StatusCode::TOO_MANY_REQUESTS, ""),
                Refused::Missing { .. } | Refused::Untouched(_) if visit.is_api => (
                    StatusCode::UNPROCESSABLE_ENTITY,
                    ". To hand in what you have, give --anyway",
                ),
                Refused::Missing { .. } | Refused::Untouched(_) => (
                    StatusCode::UNPROCESSABLE_ENTITY,
                    ". To hand in what you have, tick the box \"even if a file is missing\"",
                ),
                Refused::Unreadable(_) | Refused::NoWork { .. } => {
                    (StatusCode::UNPROCESSABLE_ENTITY, "")
                }
            };
            Failure::new(status, format!("Nothing was handed in: {refused}{way_on}"))
        })
}

pub fn ask_for_token(visit: &Visit) -> Result<(), Failure> {
    let (_, attempt) = visit.attempt()?;
    Ok(visit
        .service()
        .ask_for_token(&attempt, visit.id(), visit.arrived)?)
}

pub fn ask_for_regrade(visit: &Visit) -> Result<(), Failure> {
    let asked = visit.office().ask_for_regrade(
        &visit.setup,
        visit.assigned()?,
        visit.id(),
        visit.form.text("text"),
    );
    asked.map_err(|error| match error {
        Error::Usage(message) => Failure::bad(message),
        fault => fault.into(),
    })
}

/// It names this server, so that `submit` needs no `--to`.
pub fn handout(visit: &Visit) -> Answer {
    let assigned = visit.assigned()?;
    let materials = visit.books(|books| books.tables.materials(&books.state(assigned)?.edition))?;
    let found = materials
        .handouts
        .iter()
        .find(|(language, _)| language == visit.named("language"));
    let (_, digest) = found.ok_or(Failure::not_found())?;

    let source = Source {
        format: Source::FORMAT,
        url: visit.site.address(&visit.setup).to_string(),
    };
    let source = serde_json::to_vec(&source).or_grader("pack a handout")?;
    let zip = zip_with_one_more(&visit.office().files.get(*digest)?, SOURCE_FILE, &source);
    Reply::download_file(
        &format!("{}.zip", assigned.name),
        zip.or_grader("pack a handout")?,
    )
}

/// An attempt's files as they came: a lone one as it is, and several in a zip.
pub fn files(visit: &Visit) -> Answer {
    let (_, attempt) = visit.attempt()?;
    let files = visit.office().uploaded_files(attempt.receipt)?;
    if let (1, Some((name, blob))) = (files.len(), files.first_key_value()) {
        return Reply::download_file(name, visit.office().files.open(blob.digest)?);
    }

    let folder = tempfile::tempdir().or_grader("pack an attempt")?;
    let path = folder.path().join("files.zip");
    write_zip(&path, &files)?;
    let name = format!("{}-{}.zip", attempt.assignment, attempt.receipt);
    Reply::download_file(&name, File::open(path).or_grader("pack an attempt")?)
}
