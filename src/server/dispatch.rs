//! Takes each request through the same steps: who asks, whether they may, what they sent, the
//! route's handler, and a line in the log.

use super::access::{Rule, check_sender};
use super::form::{Form, too_large};
use super::memory::Peer;
use super::pages::failure;
use super::reply::{Answer, Failure, Reply};
use super::routes::{ROUTES, Route, Takes, UNKNOWN};
use super::site::Site;
use super::visit::Visit;
use crate::support::units::Size;
use axum::body::{Body, HttpBody};
use axum::extract::{FromRequestParts, Path, Request};
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Extension, Router};
use jiff::Timestamp;
use std::collections::HashMap;
use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::task::{JoinError, spawn_blocking};

const STRANGERS_FORM: Size = Size(16 << 10);
const STUDENTS_FORM: Size = Size(128 << 10);
const STAFFS_FORM: Size = Size(4 << 20);
const STAFFS_UPLOAD: Size = Size(1 << 30);

/// A client that is still sending reads no answer, so what it sends is thrown away for so long.
const DRAIN_TIME: Duration = Duration::from_secs(3);

struct Answered {
    reply: Reply,
    /// Empty for a stranger.
    who: String,
}

pub fn router(site: &Arc<Site>) -> Router {
    let handler = |route: &'static Route| {
        let site = Arc::clone(site);
        move |Extension(peer), request| serve(Arc::clone(&site), route, peer, request)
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

async fn serve(site: Arc<Site>, route: &'static Route, peer: Peer, request: Request) -> Response {
    let (started, method) = (Instant::now(), request.method().clone());
    let Ok(Answered { reply, who }) = answer(site, route, peer, request).await else {
        return Reply::text("fairmark itself failed")
            .with_status(StatusCode::INTERNAL_SERVER_ERROR)
            .0;
    };

    // The route's own pattern is logged, since a path or a query may hold a secret.
    let (status, millis) = (reply.0.status().as_u16(), started.elapsed().as_millis());
    if route.takes == Takes::Nothing && status < 400 {
        tracing::debug!("{method} {} {status} {millis} ms {who}", route.path);
    } else {
        tracing::info!("{method} {} {status} {millis} ms {who}", route.path);
    }
    reply.0
}

/// It fails if a handler panics.
async fn answer(
    site: Arc<Site>,
    route: &'static Route,
    peer: Peer,
    request: Request,
) -> Result<Answered, JoinError> {
    let (mut head, body) = request.into_parts();
    let named = Path::<HashMap<String, String>>::from_request_parts(&mut head, &()).await;
    let named = named.map(|it| it.0).unwrap_or_default();

    let (their_site, their_head) = (Arc::clone(&site), head.clone());
    let begin = move || {
        let mut visit = Visit::of(their_site, peer, their_head, named);
        let admitted = visit.identify().and_then(|()| route.rule.admit(&visit));
        (visit, admitted)
    };
    if route.takes == Takes::Nothing {
        let work = move || {
            let (visit, admitted) = begin();
            finish(&visit, admitted.and_then(|()| (route.handler)(&visit)))
        };
        return in_turn(&site, work).await;
    }

    let (mut visit, admitted) = spawn_blocking(begin).await?;
    let (limit, incoming) = (limit_of(route, &visit), visit.office().data.incoming());
    let form = match admitted.and_then(|()| check_size(&body, limit)) {
        Ok(()) => Form::read(Request::from_parts(head, body), limit, &incoming).await,
        Err(failure) => {
            tokio::spawn(tokio::time::timeout(DRAIN_TIME, drain(body)));
            Err(failure)
        }
    };

    visit.arrived = Timestamp::now();
    in_turn(&site, move || {
        let answer = form.and_then(|form| act(route, &mut visit, form));
        finish(&visit, answer)
    })
    .await
}

/// The turn lasts as long as the work, even if the client leaves.
async fn in_turn(
    site: &Site,
    work: impl FnOnce() -> Answered + Send + 'static,
) -> Result<Answered, JoinError> {
    let turn = Arc::clone(&site.turns).acquire_owned().await;
    spawn_blocking(move || {
        let _turn = turn;
        work()
    })
    .await
}

/// An upload may have taken minutes, so the course and the sender are looked at again.
fn act(route: &Route, visit: &mut Visit, form: Form) -> Answer {
    (visit.form, visit.setup, visit.user) = (form, visit.office().setup(), None);
    visit.identify()?;
    route.rule.admit(visit)?;
    check_sender(visit, route.rule)?;
    (route.handler)(visit)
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
    while let Some(Ok(_)) = poll_fn(|context| Pin::new(&mut body).poll_frame(context)).await {}
}

fn finish(visit: &Visit, answer: Answer) -> Answered {
    Answered {
        reply: answer.unwrap_or_else(|failed| failure(visit, failed)),
        who: visit.id().to_owned(),
    }
}
