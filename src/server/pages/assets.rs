//! The style sheet, the scripts and the route for a monitor.

use crate::server::reply::{Answer, Failure, Reply};
use crate::server::visit::Visit;
use axum::http::{StatusCode, header};

macro_rules! joined {
    ($($name:literal),*) => {
        concat!($(include_str!(concat!("../../../templates/", $name))),*)
    };
}

const STYLE: &str = joined!("report/style.css", "server/style.css");
const SCRIPT: &str = joined!(
    "report/sort.js",
    "similar/pair.js",
    "server/pages.js",
    "server/marking.js"
);

/// With less room than this, uploads may soon fail.
const LOW_DISK: u64 = 64 << 20;

pub fn asset(visit: &Visit) -> Answer {
    let reply = match visit.named("file") {
        "style.css" => Reply::inline("text/css; charset=utf-8", STYLE),
        "script.js" => Reply::inline("text/javascript; charset=utf-8", SCRIPT),
        _ => return Err(Failure::not_found()),
    };
    Ok(reply.with(header::CACHE_CONTROL, "max-age=600"))
}

/// It says nothing of the queue, whose length would tell how long hidden checks take.
pub fn health(visit: &Visit) -> Answer {
    visit.books(|books| books.tables.editions())?;
    if visit.office().data.free_bytes()? < LOW_DISK {
        return Ok(
            Reply::text("the disk is nearly full").with_status(StatusCode::SERVICE_UNAVAILABLE)
        );
    }
    Ok(Reply::text("ok"))
}
