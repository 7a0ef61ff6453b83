//! Joins the shards of a class that was graded on several machines.

use super::listener::Listener;
use super::saving::{Marking, announce};
use crate::course::{self, Course, OutFolder};
use crate::results::Results;
use crate::support::error::Result;
use std::path::{Path, PathBuf};

/// Gives all the results that `out` then holds.
pub fn merge(
    shards: &[PathBuf],
    out: &Path,
    marking: &Marking,
    listener: &dyn Listener,
) -> Result<Results> {
    let mut parts = Vec::new();
    for path in shards {
        parts.push((path.clone(), course::read_results(path)?));
    }
    let whole = course::join_shards(parts)?;

    // The files that the shards were graded with count before those that the folder remembers.
    let out = OutFolder::create(out)?;
    let earlier = out.earlier(&whole)?;
    let remembered = if whole.policy_file.is_some() || whole.roster_file.is_some() {
        Some(&whole)
    } else {
        earlier.as_ref()
    };
    let course = Course::load(&marking.files, remembered)?;

    let saved = out.save(whole, &course, marking.reveal, 1)?;
    Ok(announce(saved, listener))
}
