//! Joins the shards of a class that was graded on several machines.

use super::listener::Listener;
use super::saving::{Marking, announce};
use crate::course::{self, CodeShelf, Course, Desk, Origins, OutFolder, Update};
use crate::results::Results;
use crate::support::error::Result;
use crate::support::files::folder_of;
use std::collections::BTreeSet;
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
    let whole = course::join_shards(&parts)?;
    let out = OutFolder::create(out)?;
    out.earlier(&whole)?;

    // The files that the shards were graded with count before those that the folder remembers.
    let mut given = marking.files.clone();
    let mut warnings = Vec::new();
    for (path, part) in &parts {
        given = given.or_remembered(part, shard_folder(path), &mut warnings)?;
    }
    let course = Course::load(&given, &whole.assignment)?;

    let mut outdated = BTreeSet::new();
    for (path, part) in &parts {
        let unused = course::share_fixes(shard_folder(path), part, out.path(), &mut warnings)?;
        outdated.extend(unused);
        out.code()
            .take_from(&CodeShelf::within(shard_folder(path)), part);
    }
    listener.warn_of(&warnings);

    let update = Update {
        results: whole,
        given,
        course,
        desk: Desk::with_sheets(&marking.sheets)?,
        tests: None,
        origins: Origins::of_shards(parts.iter().map(|(_, part)| part)),
        outdated,
        reveal: marking.reveal,
        is_all_of_a_server: false,
    };
    Ok(announce(out.save(update, 1)?, listener))
}

/// A shard is named by its folder, or by its results file.
fn shard_folder(path: &Path) -> &Path {
    if path.is_dir() { path } else { folder_of(path) }
}
