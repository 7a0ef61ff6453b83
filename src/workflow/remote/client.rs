//! Asks a course's server.

use super::wire::{AttemptDetails, Details, Overview, Problem};
use crate::support::error::{Error, Result};
use crate::support::http::{self, Origin, segment};
use crate::support::text::clip;
use serde::de::DeserializeOwned;
use std::time::Duration;
use ureq::http::{Response, StatusCode};
use ureq::unversioned::multipart::Form;
use ureq::{Agent, Body, RequestBuilder};

const TIMEOUT: Duration = Duration::from_secs(600);
const MAX_ANSWER: u64 = 1 << 30;

pub struct Client {
    pub origin: Origin,
    agent: Agent,
    secret: Option<String>,
}

impl Client {
    pub(super) fn new(origin: Origin, secret: Option<String>) -> Client {
        Client {
            agent: http::agent(&origin.to_string(), TIMEOUT),
            origin,
            secret,
        }
    }

    pub fn overview(&self) -> Result<Overview> {
        self.json(&self.get("/api/course")?)
    }

    pub fn details(&self, assignment: &str) -> Result<Details> {
        self.json(&self.get(&format!("/api/assignments/{}", segment(assignment)))?)
    }

    pub fn attempt(&self, receipt: u64) -> Result<AttemptDetails> {
        self.json(&self.get(&format!("/api/attempts/{receipt}"))?)
    }

    pub fn ask_for_token(&self, receipt: u64) -> Result<AttemptDetails> {
        self.post(&format!("/api/attempts/{receipt}/token"), Form::new())
    }

    pub fn ask_for_regrade(&self, assignment: &str, text: &str) -> Result<Details> {
        let path = format!("/api/assignments/{}/requests", segment(assignment));
        self.post(&path, Form::new().text("text", text))
    }

    pub(super) fn get(&self, path: &str) -> Result<Vec<u8>> {
        self.bytes(
            self.signed(self.agent.get(format!("{}{path}", self.origin)))
                .call(),
        )
    }

    pub(super) fn post<T: DeserializeOwned>(&self, path: &str, form: Form) -> Result<T> {
        // A form needs at least one field.
        let form = form.text("client", env!("CARGO_PKG_VERSION"));
        let request = self.signed(self.agent.post(format!("{}{path}", self.origin)));
        self.json(&self.bytes(request.send(form))?)
    }

    fn signed<B>(&self, request: RequestBuilder<B>) -> RequestBuilder<B> {
        match &self.secret {
            Some(secret) => request.header("Authorization", format!("Bearer {secret}")),
            None => request,
        }
    }

    fn bytes(&self, answer: Result<Response<Body>, ureq::Error>) -> Result<Vec<u8>> {
        let origin = &self.origin;
        let unreachable = |why| {
            Error::Grader(format!(
                "no answer from {origin}: {why}. Check the address, or try again later"
            ))
        };
        let mut response = answer.map_err(unreachable)?;
        let bytes = response
            .body_mut()
            .with_config()
            .limit(MAX_ANSWER)
            .read_to_vec()
            .map_err(unreachable)?;

        let status = response.status();
        if status.is_success() {
            return Ok(bytes);
        }
        let message = match serde_json::from_slice(&bytes) {
            Ok(Problem { error }) => clip(error, 2000),
            Err(_) => {
                format!("{origin} answers \"{status}\". Check that this is the course's address")
            }
        };
        Err(match status {
            StatusCode::UNAUTHORIZED if self.secret.is_some() => Error::Usage(format!(
                "{message}. Run `fairmark login LINK` with your personal link"
            )),
            _ if status.is_server_error() => Error::Grader(message),
            _ => Error::Usage(message),
        })
    }

    fn json<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T> {
        serde_json::from_slice(bytes).map_err(|why| {
            let origin = &self.origin;
            Error::Grader(format!(
                "{origin} does not answer as a fairmark server does ({why}). Check the address"
            ))
        })
    }
}
