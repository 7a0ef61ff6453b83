//! The answer to a request that was refused, or has failed.

use crate::server::reply::{Answer, Reply};
use crate::server::visit::{Visit, sentence};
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

pub fn failure(visit: &Visit, status: StatusCode, message: &str) -> Answer {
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
