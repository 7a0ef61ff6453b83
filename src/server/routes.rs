//! Every route, with the one rule on who may use it.

use super::access::Rule::{self, Anyone, Member, Open, Owner, Staff};
use super::pages::{assets, sign_in, student, terminal};
use super::reply::{Answer, Failure};
use super::staff::{
    class, course, exports, extensions, import, marking, people, publish, regrade, requests,
    similar, team,
};
use super::visit::Visit;
use super::{api, handle};

pub struct Route {
    pub path: &'static str,
    pub takes: Takes,
    pub rule: Rule,
    pub handler: fn(&Visit) -> Answer,
}

/// What a request's body may hold. A route that takes nothing is a GET, and changes nothing.
#[derive(Clone, Copy, PartialEq)]
pub enum Takes {
    Nothing,
    Fields,
    HandIn,
    StaffsFile,
}

const fn route(
    takes: Takes,
    path: &'static str,
    rule: Rule,
    handler: fn(&Visit) -> Answer,
) -> Route {
    Route {
        path,
        takes,
        rule,
        handler,
    }
}

const GET: Takes = Takes::Nothing;
const POST: Takes = Takes::Fields;
const HAND_IN: Takes = Takes::HandIn;
const FILE: Takes = Takes::StaffsFile;

pub static UNKNOWN: Route = route(GET, "(no route)", Anyone, |_| Err(Failure::not_found()));

#[rustfmt::skip]
pub static ROUTES: &[Route] = &[
    route(GET, "/health", Anyone, assets::health),
    route(GET, "/assets/{file}", Anyone, assets::asset),
    route(GET, "/sign-in", Anyone, sign_in::page),
    route(GET, "/sign-in/{secret}", Anyone, sign_in::link_page),
    route(POST, "/sign-in/{secret}", Anyone, sign_in::by_link),
    route(GET, "/openid/start", Anyone, sign_in::to_provider),
    route(GET, "/openid/return", Anyone, sign_in::from_provider),
    route(POST, "/sign-out", Member, sign_in::sign_out),

    route(GET, "/", Anyone, student::home),
    route(GET, "/terminal", Member, terminal::page),
    route(POST, "/terminal", Member, terminal::make_link),
    route(GET, "/terminal/fairmark", Member, terminal::binary),
    route(GET, "/assignments/{assignment}", Open, student::assignment),
    route(GET, "/assignments/{assignment}/text/{*file}", Open, student::text_file),
    route(GET, "/assignments/{assignment}/handout/{language}", Open, handle::handout),
    route(HAND_IN, "/assignments/{assignment}/attempts", Open, student::hand_in),
    route(POST, "/assignments/{assignment}/requests", Open, student::ask_for_regrade),
    route(GET, "/attempts/{receipt}", Owner, student::attempt),
    route(GET, "/attempts/{receipt}/files", Owner, handle::files),
    route(POST, "/attempts/{receipt}/token", Owner, student::ask_for_token),

    route(POST, "/api/sign-in", Anyone, api::sign_in),
    route(POST, "/api/sign-out", Member, api::sign_out),
    route(GET, "/api/course", Member, api::course),
    route(GET, "/api/assignments/{assignment}", Open, api::assignment),
    route(GET, "/api/assignments/{assignment}/handout/{language}", Open, handle::handout),
    route(HAND_IN, "/api/assignments/{assignment}/attempts", Open, api::hand_in),
    route(POST, "/api/assignments/{assignment}/requests", Open, api::ask_for_regrade),
    route(GET, "/api/attempts/{receipt}", Owner, api::attempt),
    route(POST, "/api/attempts/{receipt}/token", Owner, api::ask_for_token),

    route(GET, "/staff", Staff, course::overview),
    route(GET, "/staff/queue", Staff, course::queue),
    route(POST, "/staff/queue", Staff, course::grade_faulty_again),
    route(GET, "/staff/history", Staff, course::history),
    route(GET, "/staff/term.csv", Staff, exports::term_sheet),
    route(GET, "/staff/people", Staff, people::page),
    route(POST, "/staff/people/link", Staff, people::make_link),
    route(POST, "/staff/people/links", Staff, people::make_all_links),
    route(POST, "/staff/people/revoke", Staff, people::revoke),
    route(GET, "/staff/attempts/{receipt}", Staff, team::attempt),
    route(GET, "/staff/attempts/{receipt}/files", Staff, handle::files),
    route(POST, "/staff/attempts/{receipt}/counts", Staff, team::choose),
    route(GET, "/staff/assignments/{assignment}", Staff, class::page),
    route(GET, "/staff/assignments/{assignment}/students", Staff, team::find),
    route(GET, "/staff/assignments/{assignment}/students/{id}", Staff, team::page),
    route(HAND_IN, "/staff/assignments/{assignment}/students/{id}/attempts", Staff, team::hand_in),
    route(POST, "/staff/assignments/{assignment}/students/{id}/extension", Staff, team::extend),
    route(POST, "/staff/assignments/{assignment}/students/{id}/move", Staff, team::follow_roster),
    route(GET, "/staff/assignments/{assignment}/extensions", Staff, extensions::page),
    route(POST, "/staff/assignments/{assignment}/extensions", Staff, extensions::extend),
    route(GET, "/staff/assignments/{assignment}/import", Staff, import::page),
    route(FILE, "/staff/assignments/{assignment}/import", Staff, import::take),
    route(GET, "/staff/assignments/{assignment}/regrade", Staff, regrade::page),
    route(POST, "/staff/assignments/{assignment}/regrade", Staff, regrade::accept),
    route(POST, "/staff/assignments/{assignment}/regrade/spec", Staff, regrade::try_spec),
    route(FILE, "/staff/assignments/{assignment}/regrade/results", Staff, regrade::take_results),
    route(GET, "/staff/assignments/{assignment}/similar", Staff, similar::page),
    route(GET, "/staff/assignments/{assignment}/similar/{number}", Staff, similar::pair),
    route(GET, "/staff/assignments/{assignment}/marking", Staff, marking::list),
    route(FILE, "/staff/assignments/{assignment}/marking", Staff, marking::take_sheet),
    route(GET, "/staff/assignments/{assignment}/marking/{id}", Staff, marking::page),
    route(POST, "/staff/assignments/{assignment}/marking/{id}", Staff, marking::save),
    route(GET, "/staff/assignments/{assignment}/requests", Staff, requests::page),
    route(POST, "/staff/assignments/{assignment}/requests", Staff, requests::answer),
    route(GET, "/staff/assignments/{assignment}/publish", Staff, publish::page),
    route(POST, "/staff/assignments/{assignment}/publish", Staff, publish::publish),
    route(GET, "/staff/assignments/{assignment}/exports", Staff, exports::page),
    route(FILE, "/staff/assignments/{assignment}/exports", Staff, exports::make),
    route(GET, "/staff/assignments/{assignment}/exports/{file}", Staff, exports::download),
];
