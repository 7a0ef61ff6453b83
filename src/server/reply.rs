//! What a handler answers with.

use crate::support::error::{Context, Error};
use crate::support::http::segment;
use askama::Template;
use axum::body::Body;
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::response::Response;
use serde::Serialize;
use std::fs::File;
use tokio_util::io::ReaderStream;

/// Only the bars of a chart have a style of their own.
const PAGE_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    style-src-attr 'unsafe-inline'; img-src 'self' data:; connect-src 'self'; form-action 'self'; \
    base-uri 'none'; frame-ancestors 'none'";

/// Even a picture that is opened by itself runs nothing, and is of no origin.
const FILE_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; sandbox";

pub type Answer = Result<Reply, Failure>;

pub struct Reply(pub Response);

pub enum Failure {
    /// Whoever asked may read this.
    Refused(StatusCode, String),
    /// Only staff may, since it may name a hidden file or a hidden check.
    Fault(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Fault(error)
    }
}

impl Failure {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Failure {
        Failure::Refused(status, message.into())
    }

    pub fn not_found() -> Failure {
        Failure::new(StatusCode::NOT_FOUND, "there is no such page")
    }

    /// What was sent cannot be taken.
    pub fn bad(message: impl Into<String>) -> Failure {
        Failure::new(StatusCode::UNPROCESSABLE_ENTITY, message)
    }
}

impl Reply {
    fn new(kind: &str, policy: &str, body: impl Into<Body>) -> Reply {
        Reply(Response::new(body.into()))
            .with(header::CONTENT_TYPE, kind)
            .with(header::CONTENT_SECURITY_POLICY, policy)
            .with(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
            .with(header::REFERRER_POLICY, "same-origin")
            .with(header::CACHE_CONTROL, "no-store")
    }

    pub fn page(page: &impl Template) -> Answer {
        let html = page.render().or_grader("draw a page")?;
        Ok(Reply::new("text/html; charset=utf-8", PAGE_POLICY, html))
    }

    pub fn json(value: &impl Serialize) -> Answer {
        let json = serde_json::to_vec(value).or_grader("write an answer")?;
        Ok(Reply::new("application/json", FILE_POLICY, json))
    }

    pub fn text(text: &str) -> Reply {
        Reply::new(
            "text/plain; charset=utf-8",
            FILE_POLICY,
            format!("{text}\n"),
        )
    }

    /// For what the server itself or the course's staff wrote, never for a student's file.
    pub fn inline(kind: &str, bytes: impl Into<Body>) -> Reply {
        Reply::new(kind, FILE_POLICY, bytes)
    }

    pub fn download(name: &str, bytes: impl Into<Body>) -> Reply {
        let name = segment(&name.replace('/', "-"));
        let disposition = format!("attachment; filename=\"{name}\"; filename*=UTF-8''{name}");
        Reply::new("application/octet-stream", FILE_POLICY, bytes)
            .with(header::CONTENT_DISPOSITION, &disposition)
    }

    pub fn download_file(name: &str, file: File) -> Answer {
        let length = file.metadata().or_grader("read a download")?.len();
        let stream = ReaderStream::with_capacity(tokio::fs::File::from_std(file), 64 << 10);
        Ok(Reply::download(name, Body::from_stream(stream))
            .with(header::CONTENT_LENGTH, &length.to_string()))
    }

    pub fn redirect(to: &str) -> Reply {
        Reply::text("")
            .with(header::LOCATION, to)
            .with_status(StatusCode::SEE_OTHER)
    }

    pub fn with_status(mut self, status: StatusCode) -> Reply {
        *self.0.status_mut() = status;
        self
    }

    /// A value that no header can hold is left out.
    pub fn with(mut self, name: HeaderName, value: &str) -> Reply {
        if let Ok(value) = HeaderValue::from_str(value) {
            self.0.headers_mut().insert(name, value);
        }
        self
    }

    pub fn with_cookie(mut self, cookie: &cookie::Cookie) -> Reply {
        if let Ok(value) = HeaderValue::from_str(&cookie.to_string()) {
            self.0.headers_mut().append(header::SET_COOKIE, value);
        }
        self
    }
}
