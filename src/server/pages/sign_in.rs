//! Signing in and out, in a browser.

use crate::course::OpenId;
use crate::server::handle::{holder_of_link, wrong_try};
use crate::server::openid::Pending;
use crate::server::reply::{Answer, Failure, Reply};
use crate::server::visit::{SESSION_COOKIE, Visit};
use crate::service::{CredentialKind, Lifetime};
use crate::support::error::Error;
use crate::support::text::clip;
use crate::support::units::Time;
use askama::Template;
use axum::http::StatusCode;

const PENDING_COOKIE: &str = "openid";
const AT_PROVIDER: Time = Time::secs(900);

#[derive(Template)]
#[template(path = "server/sign_in.html")]
struct SignInPage<'a> {
    visit: &'a Visit,
    /// The name of the one whose link was opened.
    holder: Option<String>,
}

pub fn page(visit: &Visit) -> Answer {
    Reply::page(&SignInPage {
        visit,
        holder: None,
    })
}

/// It only offers a button, since mail scanners open links.
pub fn link_page(visit: &Visit) -> Answer {
    let holder = Some(visit.name_of(&holder_of_link(visit, visit.named("secret"))?));
    Reply::page(&SignInPage { visit, holder })
}

pub fn by_link(visit: &Visit) -> Answer {
    start_session(visit, &holder_of_link(visit, visit.named("secret"))?)
}

fn start_session(visit: &Visit, id: &str) -> Answer {
    let secret = visit
        .office()
        .grant(id, CredentialKind::Browser, Lifetime::BROWSER)?;
    tracing::info!("{id} signed in");
    let home = if visit.setup.enrolment.is_staff(id) {
        "/staff"
    } else {
        "/"
    };
    Ok(Reply::redirect(home).with_cookie(&visit.new_cookie(
        SESSION_COOKIE,
        &secret,
        Lifetime::BROWSER,
    )))
}

pub fn sign_out(visit: &Visit) -> Answer {
    match &visit.user {
        Some(user) if visit.form.is_ticked("everywhere") => {
            _ = visit.office().revoke_all_of(&user.id, &user.id)?
        }
        Some(user) => visit
            .office()
            .database
            .write(|tables| tables.revoke(&user.secret))?,
        None => {}
    }
    Ok(Reply::redirect("/sign-in").with_cookie(&visit.new_cookie(
        SESSION_COOKIE,
        "",
        Time::default(),
    )))
}

fn settings(visit: &Visit) -> Result<&OpenId, Failure> {
    visit
        .setup
        .term
        .server
        .openid
        .as_ref()
        .ok_or(Failure::not_found())
}

pub fn to_provider(visit: &Visit) -> Answer {
    let started = visit
        .site
        .provider
        .start(settings(visit)?, &visit.site.address(&visit.setup));
    let (address, pending) = started.map_err(told)?;
    Ok(Reply::redirect(&address).with_cookie(&visit.new_cookie(
        PENDING_COOKIE,
        &pending.to_cookie(),
        AT_PROVIDER,
    )))
}

pub fn from_provider(visit: &Visit) -> Answer {
    let settings = settings(visit)?;
    let pending = visit
        .cookie(PENDING_COOKIE)
        .and_then(|it| Pending::of_cookie(&it));
    let Some(pending) =
        pending.filter(|it| !it.state.is_empty() && it.state == visit.asked("state"))
    else {
        return Err(wrong_try(
            visit,
            "that sign-in was not started in this browser, or took too long. Start again",
        ));
    };
    if !visit.asked("error").is_empty() {
        let why = clip(visit.asked("error"), 60);
        return Err(Failure::new(
            StatusCode::UNAUTHORIZED,
            format!("the provider did not sign you in: {why}"),
        ));
    }

    let address = visit.site.address(&visit.setup);
    let claim = visit
        .site
        .provider
        .finish(settings, &address, pending, visit.asked("code"))
        .map_err(told)?;
    let Some(id) = visit.setup.enrolment.with_just_this_id(&claim) else {
        let message = format!(
            "you are signed in as {}, who is not on this course's roster. Tell the course staff",
            clip(claim, 100)
        );
        return Err(Failure::new(StatusCode::FORBIDDEN, message));
    };
    Ok(start_session(visit, &id)?.with_cookie(&visit.new_cookie(
        PENDING_COOKIE,
        "",
        Time::default(),
    )))
}

fn told(error: Error) -> Failure {
    if let Error::Usage(message) = error {
        return Failure::new(StatusCode::FORBIDDEN, message);
    }
    tracing::warn!("{error}");
    let message = "signing in through the provider did not work. Try again, or ask the course \
                   staff for a personal link";
    Failure::new(StatusCode::BAD_GATEWAY, message)
}
