//! The page that sets up a student's terminal.

use crate::server::reply::{Answer, Reply};
use crate::server::visit::Visit;
use crate::support::error::Context;
use crate::support::units::Time;
use askama::Template;
use std::env::consts::{ARCH, OS};
use std::fs::File;
use std::path::PathBuf;

const LINK: Time = Time::secs(900);

#[derive(Template)]
#[template(path = "server/terminal.html")]
struct TerminalPage<'a> {
    visit: &'a Visit,
    link: Option<String>,
}

pub fn page(visit: &Visit) -> Answer {
    Reply::page(&TerminalPage { visit, link: None })
}

pub fn make_link(visit: &Visit) -> Answer {
    let link = Some(visit.office().link(&visit.setup, visit.id(), LINK)?);
    Reply::page(&TerminalPage { visit, link })
}

/// The one that is running, even if its file has been replaced since.
pub fn binary(_: &Visit) -> Answer {
    let path = match OS {
        "linux" => Ok(PathBuf::from("/proc/self/exe")),
        _ => std::env::current_exe(),
    };
    Reply::download_file(
        "fairmark",
        path.and_then(File::open)
            .or_grader("read the running binary")?,
    )
}
