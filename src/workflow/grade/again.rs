//! Takes in marking sheets, or a changed policy, without grading anything.

use super::request::{Audience, Request};
use crate::course::class_results;
use crate::report::Report;
use crate::spec::Spec;
use crate::support::error::Result;
use crate::workflow::listener::Listener;
use crate::workflow::saving::{announce, save_again};

/// `None` unless the request names no hand-in, and its folder holds marks.
pub fn mark_again(
    request: &Request,
    threads: usize,
    listener: &dyn Listener,
) -> Result<Option<Report>> {
    let is_bare = request.hand_ins.is_empty() && request.class.is_none() && request.shard.is_none();
    let (Some(out), true) = (&request.out, is_bare && request.audience == Audience::Staff) else {
        return Ok(None);
    };
    let spec = Spec::load(&request.spec)?;
    let Some(earlier) = class_results(out, &spec.name)? else {
        return Ok(None);
    };

    let saved = save_again(out, earlier, Some(spec.terms()), &request.marking, threads)?;
    Ok(Some(Report::Staff(announce(saved, listener).into())))
}
