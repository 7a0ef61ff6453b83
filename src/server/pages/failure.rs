//! The answer to a request that was refused, or has failed.

use crate::server::reply::{Answer, Failure, Reply};
use crate::server::visit::{Visit, sentence};
use crate::support::error::Error;
use crate::workflow::remote::wire::Problem;
use askama::Template;
use axum::http::StatusCode;

#[derive(Template)]
#[template(path = "server/failure.html")]
struct FailurePage<'a> {
    visit: &'a Visit,
    title: &'a str,
    message: String,
    offers_sign_in: bool,
}

const FOR_STUDENTS: &str =
    "the server could not do that. Try again, and tell the course staff if it goes on";

pub fn failure(visit: &Visit, failure: Failure) -> Reply {
    let (status, message) = match failure {
        Failure::Refused(status, message) => (status, message),
        Failure::Fault(Error::Usage(message)) if visit.is_staff() => {
            (StatusCode::UNPROCESSABLE_ENTITY, message)
        }
        Failure::Fault(error) => {
            tracing::error!("{error}");
            let message = if visit.is_staff() {
                error.to_string()
            } else {
                FOR_STUDENTS.into()
            };
            (StatusCode::INTERNAL_SERVER_ERROR, message)
        }
    };
    draw(visit, status, &message)
        .unwrap_or_else(|_| Reply::text(&message))
        .with_status(status)
}

fn draw(visit: &Visit, status: StatusCode, message: &str) -> Answer {
    if visit.is_api {
        return Reply::json(&Problem {
            error: message.into(),
        });
    }
    let title = match status {
        StatusCode::UNAUTHORIZED => "Sign in",
        StatusCode::FORBIDDEN => "Not allowed",
        StatusCode::NOT_FOUND => "Not found",
        StatusCode::INTERNAL_SERVER_ERROR => "Something went wrong",
        _ => "That was not done",
    };
    Reply::page(&FailurePage {
        visit,
        title,
        message: sentence(message),
        offers_sign_in: status == StatusCode::UNAUTHORIZED,
    })
}
