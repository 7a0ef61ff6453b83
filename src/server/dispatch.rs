//! Takes each request through the same steps: who asks, whether they may, what they sent, the
//! route's handler, and a line in the log.

use super::access::{Rule, check_sender};
use super::form::{Form, too_large};
use super::pages::failure;
use super::reply::{Answer, Failure, Reply};
use super::routes::{ROUTES, Route, Takes, UNKNOWN};
use super::site::Site;
use super::visit::Visit;
use crate::support::error::Error;
use crate::support::units::Size;
use axum::Router;
use axum::body::{Body, HttpBody};
use axum::extract::{FromRequestParts, Path, Request};
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::{get, post};
use jiff::Timestamp;
use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr};
use std::pin::Pin;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::task::spawn_blocking;

const STRANGERS_FORM: Size = Size(16 << 10);
const STUDENTS_FORM: Size = Size(128 << 10);
const STAFFS_FORM: Size = Size(4 << 20);
const STAFFS_UPLOAD: Size = Size(1 << 30);

/// A client that is still sending reads no answer, so what it sends is thrown away for so long.
const DRAIN_TIME: Duration = Duration::from_secs(3);

#[derive(Clone, Copy)]
pub struct Peer(pub IpAddr);

pub fn router(site: &Arc<Site>) -> Router {
    let handler = |route: &'static Route| {
        let site = Arc::clone(site);
        move |request: Request| serve(Arc::clone(&site), route, request)
    };

    let mut router = Router::new();
    for route in ROUTES {
        router = router.route(
            route.path,
            match route.takes {
                Takes::Nothing => get(handler(route)),
                Takes::Fields | Takes::HandIn | Takes::StaffsFile => post(handler(route)),
            },
        );
    }
    router
        .fallback(handler(&UNKNOWN))
        .method_not_allowed_fallback(handler(&UNKNOWN))
}

async fn serve(site: Arc<Site>, route: &'static Route, request: Request) -> Response {
    let started = Instant::now();
    let method = request.method().clone();
    let (reply, who) = answer(site, route, request).await.unwrap_or_else(|_| {
        let reply = Reply::text("fairmark itself failed");
        (
            reply.with_status(StatusCode::INTERNAL_SERVER_ERROR),
            String::new(),
        )
    });

    // The route's own pattern is logged, since a path or a query may hold a secret.
    let (status, millis) = (reply.0.status().as_u16(), started.elapsed().as_millis());
    if route.takes == Takes::Nothing && status < 400 {
        tracing::debug!("{method} {} {status} {millis} ms {who}", route.path);
    } else {
        tracing::info!("{method} {} {status} {millis} ms {who}", route.path);
    }
    reply.0
}

/// With the id of whoever asked. It fails if a handler panics.
async fn answer(
    site: Arc<Site>,
    route: &'static Route,
    request: Request,
) -> Result<(Reply, String), tokio::task::JoinError> {
    let (mut head, body) = request.into_parts();
    let named = Path::<HashMap<String, String>>::from_request_parts(&mut head, &()).await;
    let named = named.map(|it| it.0).unwrap_or_default();

    let their_head = head.clone();
    let (mut visit, admitted) =
        match spawn_blocking(move || begin(site, route, their_head, named)).await? {
            Begun::Done(reply, who) => return Ok((reply, who)),
            Begun::ToRead(visit, admitted) => (visit, admitted),
        };

    let (limit, incoming) = (limit_of(route, &visit), visit.office().data.incoming());
    let place = visit.site.memory.place_for_upload(visit.id());
    let checked = admitted
        .and(check_size(&body, limit))
        .and(match (&place, route.rule) {
            (None, Rule::Anyone) | (Some(_), _) => Ok(()),
            (None, _) => Err(Failure::new(
                StatusCode::TOO_MANY_REQUESTS,
                "you have too many uploads under way",
            )),
        });
    let form = match checked {
        Ok(()) => Form::read(Request::from_parts(head, body), limit, &incoming).await,
        Err(failure) => {
            tokio::spawn(tokio::time::timeout(DRAIN_TIME, drain(body)));
            Err(failure)
        }
    };

    visit.arrived = Timestamp::now();
    spawn_blocking(move || {
        let answer = form.and_then(|form| {
            visit.form = form;
            visit.setup = visit.office().setup();
            check_sender(&visit, route.rule)?;
            (route.handler)(&visit)
        });
        drop(place);
        finish(&visit, answer)
    })
    .await
}

enum Begun {
    Done(Reply, String),
    /// The body is yet to be read, if the visit was admitted.
    ToRead(Box<Visit>, Result<(), Failure>),
}

fn begin(
    site: Arc<Site>,
    route: &Route,
    head: axum::http::request::Parts,
    named: HashMap<String, String>,
) -> Begun {
    let query = head.uri.query().unwrap_or_default().as_bytes();
    let mut visit = Visit {
        setup: site.service.office.setup(),
        site,
        peer: head
            .extensions
            .get::<Peer>()
            .map_or(Ipv4Addr::UNSPECIFIED.into(), |it| it.0),
        named,
        query: url::form_urlencoded::parse(query).into_owned().collect(),
        is_api: head.uri.path().starts_with("/api/"),
        headers: head.headers,
        user: None,
        form: Form::default(),
        arrived: Timestamp::now(),
        problems: Default::default(),
    };

    let admitted = visit
        .identify()
        .map_err(Failure::from)
        .and_then(|()| route.rule.admit(&visit));
    if route.takes != Takes::Nothing {
        return Begun::ToRead(Box::new(visit), admitted);
    }
    let (reply, who) = finish(&visit, admitted.and_then(|()| (route.handler)(&visit)));
    Begun::Done(reply, who)
}

fn limit_of(route: &Route, visit: &Visit) -> Size {
    match (route.takes, route.rule) {
        (Takes::HandIn, _) => visit.setup.term.server.max_upload,
        (Takes::StaffsFile, _) => STAFFS_UPLOAD,
        (_, Rule::Anyone) => STRANGERS_FORM,
        (_, Rule::Staff) => STAFFS_FORM,
        _ => STUDENTS_FORM,
    }
}

fn check_size(body: &Body, limit: Size) -> Result<(), Failure> {
    if body.size_hint().lower() > limit.0 {
        Err(too_large(limit))
    } else {
        Ok(())
    }
}

async fn drain(mut body: Body) {
    while let Some(Ok(_)) =
        std::future::poll_fn(|context| Pin::new(&mut body).poll_frame(context)).await
    {}
}

fn finish(visit: &Visit, answer: Answer) -> (Reply, String) {
    let reply = answer.unwrap_or_else(|failed| {
        let (status, message) = match failed {
            Failure::Refused(status, message) => (status, message),
            Failure::Fault(Error::Usage(message)) if visit.is_staff() => (StatusCode::UNPROCESSABLE_ENTITY, message),
            Failure::Fault(error) => {
                tracing::error!("{error}");
                let general = "the server could not do that, and nothing was stored. Try again, and tell the course staff if it goes on";
                let message = if visit.is_staff() { error.to_string() } else { general.into() };
                (StatusCode::INTERNAL_SERVER_ERROR, message)
            }
        };
        let reply = failure(visit, status, &message).unwrap_or_else(|_| Reply::text(&message));
        reply.with_status(status)
    });
    (reply, visit.id().to_owned())
}
