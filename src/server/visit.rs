//! One request, as a handler and its page see it.

use super::form::Form;
use super::memory::{Message, Peer};
use super::reply::{Answer, Failure, Reply};
use super::site::Site;
use crate::service::{Assigned, Attempt, Books, CredentialKind, Office, Service, Setup};
use crate::store::Digest;
use crate::support::error::{Error, Result};
use crate::support::parallel::lock;
use crate::support::text::{escape, suggest};
use crate::support::units::Time;
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use cookie::{Cookie, SameSite};
use jiff::Timestamp;
use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

pub const SESSION_COOKIE: &str = "session";

/// The field of each form that shows it to come from one of the server's own pages.
pub const GUARD_FIELD: &str = "guard";

pub struct Visit {
    pub site: Arc<Site>,
    pub setup: Arc<Setup>,
    pub peer: Peer,
    headers: HeaderMap,
    /// The parts of the path that the route names.
    named: HashMap<String, String>,
    query: HashMap<String, String>,
    /// It is under `/api`, where a credential comes in a header, and answers are JSON.
    pub is_api: bool,
    pub user: Option<User>,
    pub form: Form,
    /// When the last of the request came.
    pub arrived: Timestamp,
    problems: RefCell<Vec<Message>>,
}

pub struct User {
    pub id: String,
    pub is_staff: bool,
    pub secret: String,
}

impl Visit {
    /// Of a stranger, with no form yet.
    pub fn of(site: Arc<Site>, peer: Peer, head: Parts, named: HashMap<String, String>) -> Visit {
        let query = head.uri.query().unwrap_or_default().as_bytes();
        Visit {
            setup: site.service.office.setup(),
            site,
            peer,
            named,
            query: url::form_urlencoded::parse(query).into_owned().collect(),
            is_api: head.uri.path().starts_with("/api/"),
            headers: head.headers,
            user: None,
            form: Form::default(),
            arrived: Timestamp::now(),
            problems: RefCell::default(),
        }
    }

    pub fn service(&self) -> &Service {
        &self.site.service
    }

    pub fn office(&self) -> &Office {
        &self.site.service.office
    }

    pub fn books<T>(&self, look: impl FnOnce(&Books) -> Result<T>) -> Result<T> {
        self.office().books(&self.setup, look)
    }

    /// For work that reads every result of a class. Such requests take turns.
    pub fn whole_class<T>(&self, work: impl FnOnce() -> T) -> T {
        let _turn = lock(&self.site.memory.whole_class);
        work()
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub fn named(&self, name: &str) -> &str {
        self.named.get(name).map_or("", String::as_str)
    }

    pub fn asked(&self, name: &str) -> &str {
        self.query.get(name).map_or("", String::as_str)
    }

    /// Finds who is signed in, if anybody is.
    pub fn identify(&mut self) -> Result<(), Failure> {
        let (secret, kind) = if self.is_api {
            let bearer = self
                .header("authorization")
                .and_then(|it| it.strip_prefix("Bearer "));
            (bearer.map(String::from), CredentialKind::Terminal)
        } else {
            (self.cookie(SESSION_COOKIE), CredentialKind::Browser)
        };

        if let Some(secret) = secret
            && let Some(id) = self.office().holder(&self.setup, &secret, kind)?
        {
            if !self.site.memory.admits(&self.peer, &id) {
                let message = "you have too many connections open. Try again in a moment";
                return Err(Failure::new(StatusCode::TOO_MANY_REQUESTS, message));
            }
            let is_staff = self.setup.enrolment.is_staff(&id);
            self.user = Some(User {
                id,
                is_staff,
                secret,
            });
        }
        Ok(())
    }

    /// Empty for a stranger, whom only the routes for anyone let in.
    pub fn id(&self) -> &str {
        self.user.as_ref().map_or("", |user| &user.id)
    }

    pub fn is_staff(&self) -> bool {
        self.user.as_ref().is_some_and(|user| user.is_staff)
    }

    /// The one that the path names.
    pub fn assigned(&self) -> Result<&Assigned, Failure> {
        let (name, all) = (self.named("assignment"), &self.setup.assignments);
        all.iter().find(|own| own.name == name).ok_or_else(|| {
            let help = suggest(name, all.iter().map(|own| &own.name));
            Failure::new(
                StatusCode::NOT_FOUND,
                format!("there is no assignment `{}`: {help}", escape(name)),
            )
        })
    }

    /// The one that the path names, and its assignment.
    pub fn attempt(&self) -> Result<(&Assigned, Attempt), Failure> {
        let receipt = self
            .named("receipt")
            .parse()
            .or(Err(Failure::not_found()))?;
        let attempt = self
            .books(|books| books.tables.attempt(receipt))?
            .ok_or(Failure::not_found())?;
        let assigned = self
            .setup
            .assignment(&attempt.assignment)
            .or(Err(Failure::not_found()))?;
        Ok((assigned, attempt))
    }

    /// A browser does not keep cookies apart by port, so each address has names of its own.
    fn cookie_name(&self, name: &str) -> String {
        let address = self.site.address(&self.setup);
        let prefix = if address.has_tls() { "__Host-" } else { "" };
        format!(
            "{prefix}fairmark-{name}-{:.8}",
            Digest::of(&address.to_string()).to_string()
        )
    }

    pub fn cookie(&self, name: &str) -> Option<String> {
        let name = self.cookie_name(name);
        let lines = self.headers.get_all(header::COOKIE).iter();
        let mut cookies =
            lines.flat_map(|line| Cookie::split_parse(String::from_utf8_lossy(line.as_bytes())));
        let found = cookies.find_map(|it| it.ok().filter(|it| it.name() == name));
        found.map(|cookie| cookie.value().to_owned())
    }

    /// With no `lifetime`, it removes the cookie.
    pub fn new_cookie(&self, name: &str, value: &str, lifetime: Time) -> Cookie<'static> {
        Cookie::build((self.cookie_name(name), value.to_owned()))
            .path("/")
            .http_only(true)
            .same_site(SameSite::Lax)
            .secure(self.site.address(&self.setup).has_tls())
            .max_age(cookie::time::Duration::seconds(lifetime.0.as_secs() as i64))
            .build()
    }

    /// It follows from the session's secret, which another site cannot read.
    pub fn guard(&self) -> String {
        let secret = self.user.as_ref().map(|user| &user.secret);
        Digest::of(&(GUARD_FIELD, secret)).to_string()
    }

    pub fn guard_field(&self) -> askama::filters::Safe<String> {
        let guard = self.guard();
        askama::filters::Safe(format!(
            r#"<input type="hidden" name="{GUARD_FIELD}" value="{guard}">"#
        ))
    }

    /// Leaves a line for the session's next page.
    pub fn tell(&self, tone: &'static str, text: &str) {
        let text = sentence(text);
        self.site
            .memory
            .leave_message(&self.guard(), Message { tone, text });
    }

    /// The first says what was done, and the others what to look into.
    pub fn tell_all(&self, lines: &[String]) {
        if let Some((first, others)) = lines.split_first() {
            self.tell("done", first);
            if !others.is_empty() {
                let text = others.join("\n");
                self.site.memory.leave_message(
                    &self.guard(),
                    Message {
                        tone: "doubt",
                        text,
                    },
                );
            }
        }
    }

    /// For the top of the page. A page that refreshes itself leaves them for the next.
    pub fn messages(&self) -> Vec<Message> {
        let mut messages = self.problems.take();
        if self.user.is_some() && self.header("x-refresh").is_none() {
            messages.extend(self.site.memory.take_messages(&self.guard()));
        }
        messages
    }

    /// If what was sent is refused, `page` is drawn again with the reason, and with what was typed.
    pub fn or_again(&self, answer: Answer, page: fn(&Visit) -> Answer) -> Answer {
        let (status, text) = match answer {
            Err(Failure::Refused(status, text)) => (status, text),
            Err(Failure::Fault(Error::Usage(text))) if self.is_staff() => {
                (StatusCode::UNPROCESSABLE_ENTITY, text)
            }
            other => return other,
        };
        let text = sentence(&text);
        self.problems.borrow_mut().push(Message {
            tone: "problem",
            text,
        });
        page(self).map(|reply: Reply| reply.with_status(status))
    }

    pub fn when(&self, time: &Timestamp) -> String {
        self.setup.in_words(*time)
    }

    pub fn name_of(&self, id: &str) -> String {
        self.setup.enrolment.name_of(id)
    }
}

/// A message of the command line's, with a full stop. It may start with a name, whose case stays.
pub fn sentence(text: &str) -> String {
    let needs_stop = !text.contains('\n') && !text.ends_with(['.', '?', '!']);
    format!("{text}{}", if needs_stop { "." } else { "" })
}
