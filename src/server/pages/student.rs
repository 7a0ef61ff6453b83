//! A student's pages. They are drawn from what the API gives too, and from the student's view.

use super::sign_in;
use crate::course::shown_files;
use crate::report::{Part, student_part};
use crate::results::StudentView;
use crate::server::reply::{Answer, Failure, Reply};
use crate::server::visit::Visit;
use crate::server::{handle, markdown, paths};
use crate::service::{Assigned, Attempt, Books};
use crate::support::decoding::decode;
use crate::support::error::Result;
use crate::support::http::segment;
use crate::support::text::count;
use crate::workflow::remote::wire::{
    AttemptDetails, Details, Overview, Phase, Progress, TokenState, Tokens,
};
use askama::Template;

/// A longer text is only offered as a download.
const MAX_SHOWN_TEXT: u64 = 1 << 20;

#[derive(Template)]
#[template(path = "server/home.html")]
struct HomePage<'a> {
    visit: &'a Visit,
    overview: Overview,
}

#[derive(Template)]
#[template(path = "server/assignment.html")]
struct AssignmentPage<'a> {
    visit: &'a Visit,
    /// Its own address.
    base: String,
    details: Details,
    mark: Option<Part>,
    /// The assignment's text as HTML, and the names of its files that are not shown.
    text: String,
    other_files: Vec<String>,
}

#[derive(Template)]
#[template(path = "server/attempt.html")]
struct AttemptPage<'a> {
    visit: &'a Visit,
    details: AttemptDetails,
    results: Option<Part>,
}

pub fn home(visit: &Visit) -> Answer {
    if visit.user.is_none() {
        return sign_in::page(visit);
    }
    let overview = visit.books(|books| books.overview(visit.id()))?;
    Reply::page(&HomePage { visit, overview })
}

pub fn assignment(visit: &Visit) -> Answer {
    let assigned = visit.assigned()?;
    let mut page = visit.books(|books| {
        let (details, view) = books.details(assigned, visit.id())?;
        let counted = details.attempts.iter().find(|it| it.is_counted);
        let counted = counted
            .map(|it| books.tables.attempt(it.receipt))
            .transpose()?
            .flatten();
        Ok(AssignmentPage {
            visit,
            base: paths::assignment(&assigned.name),
            mark: view
                .map(|view| with_code(books, assigned, &view, counted.as_ref()))
                .transpose()?,
            details,
            text: String::new(),
            other_files: Vec::new(),
        })
    })?;
    page.add_text(assigned)?;
    Reply::page(&page)
}

impl AssignmentPage<'_> {
    fn add_text(&mut self, assigned: &Assigned) -> Result<()> {
        let materials = self
            .visit
            .books(|books| books.tables.materials(&books.state(assigned)?.edition))?;
        for (name, digest) in materials.text {
            if !name.to_lowercase().ends_with(".md") {
                self.other_files.push(name);
                continue;
            }
            let text = decode(
                &self
                    .visit
                    .office()
                    .files
                    .get(digest)?
                    .start(MAX_SHOWN_TEXT)?,
            );
            let folder = name
                .rsplit_once('/')
                .map(|(folder, _)| format!("/{folder}"));
            self.text += &markdown::to_html(
                &text,
                &format!("{}/text{}", self.base, folder.unwrap_or_default()),
            );
        }

        let (shown, base) = (&self.text, &self.base);
        self.other_files
            .retain(|name| !shown.contains(&format!("src=\"{base}/text/{name}\"")));
        Ok(())
    }

    fn may_ask(&self) -> bool {
        self.details
            .requests
            .iter()
            .all(|request| request.answer.is_some())
    }

    fn is_waiting(&self) -> bool {
        self.details
            .attempts
            .iter()
            .any(|it| it.progress == Progress::Waiting)
    }
}

fn with_code(
    books: &Books,
    assigned: &Assigned,
    view: &StudentView,
    attempt: Option<&Attempt>,
) -> Result<Part> {
    let edition = books.edition(assigned)?;
    let work = attempt
        .map(|it| books.office.graded_files(it, &edition))
        .transpose()?
        .flatten();
    let code = work.map(|work| shown_files(&work.track, &work.files));
    student_part(view, code.as_deref())
}

/// A file that the spec's `handout` names.
pub fn text_file(visit: &Visit) -> Answer {
    let (assigned, name) = (visit.assigned()?, visit.named("file"));
    let materials = visit.books(|books| books.tables.materials(&books.state(assigned)?.edition))?;
    let bytes = visit
        .office()
        .files
        .get(*materials.text.get(name).ok_or(Failure::not_found())?)?
        .bytes()?;

    Ok(match name.to_lowercase().rsplit('.').next() {
        Some(kind @ ("png" | "gif" | "webp" | "jpeg")) => {
            Reply::inline(&format!("image/{kind}"), bytes)
        }
        Some("jpg") => Reply::inline("image/jpeg", bytes),
        Some("svg") => Reply::inline("image/svg+xml", bytes),
        Some("txt") => Reply::text(&decode(&bytes)),
        _ => Reply::download(name, bytes),
    })
}

pub fn hand_in(visit: &Visit) -> Answer {
    let attempt = handle::hand_in(visit, visit.id(), visit.arrived);
    visit.or_again(
        attempt.map(|it| Reply::redirect(&format!("/attempts/{}", it.receipt))),
        assignment,
    )
}

pub fn ask_for_regrade(visit: &Visit) -> Answer {
    let back = format!("{}#requests", paths::assignment(&visit.assigned()?.name));
    visit.or_again(
        handle::ask_for_regrade(visit).map(|()| Reply::redirect(&back)),
        assignment,
    )
}

pub fn attempt(visit: &Visit) -> Answer {
    let (assigned, attempt) = visit.attempt()?;
    Reply::page(&visit.books(|books| {
        let (details, view) = books.attempt_details(assigned, &attempt, &visit.service().queue)?;
        Ok(AttemptPage {
            visit,
            details,
            results: view
                .map(|view| with_code(books, assigned, &view, Some(&attempt)))
                .transpose()?,
        })
    })?)
}

impl AttemptPage<'_> {
    /// They are of no use once the marks are published.
    fn tokens(&self) -> Option<&Tokens> {
        match self.details.mark {
            Some(_) => None,
            None => self.details.tokens.as_ref(),
        }
    }

    /// A token has revealed nothing of it yet, and none is about to.
    fn may_ask(&self) -> bool {
        match &self.details.token {
            None => true,
            Some(TokenState::Waiting) => false,
            Some(TokenState::Answered { revealed, .. }) => revealed.is_empty(),
        }
    }
}

pub fn ask_for_token(visit: &Visit) -> Answer {
    handle::ask_for_token(visit)?;
    Ok(Reply::redirect(&format!(
        "/attempts/{}",
        visit.attempt()?.1.receipt
    )))
}
