//! Shares `fixed/` between the folders of shards and the one that they are merged into.

use super::places;
use crate::intake::HandIn;
use crate::results::Results;
use crate::store::Digest;
use crate::support::error::{Context, Result};
use crate::support::files::{update_whole, write_whole};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// Where staff put files that stand in for a hand-in's own, under its id.
pub const FIXED: &str = "fixed";

/// In a shard's folder, this file holds the way to the folder that it was last merged into.
const MERGED_INTO: &str = "merged-into";

/// The folder that a shard was last merged into, if that is still there.
pub fn merged_folder(shard: &Path) -> Option<PathBuf> {
    let way = fs::read_to_string(shard.join(MERGED_INTO)).ok()?;
    places::follow(way.trim_end_matches('\n').as_ref(), shard)
}

/// Lets the next run of a shard use the fixes in `merged`, and copies the shard's own there, for
/// the next run of the whole class. Gives the ids whose fix in `merged` the shard did not use.
pub fn share_fixes(
    shard: &Path,
    results: &Results,
    merged: &Path,
    warnings: &mut Vec<String>,
) -> Result<BTreeSet<String>> {
    if let Some(way) = places::way_to(merged, shard) {
        // A shard may be merged from a place that cannot be written to.
        let _ = update_whole(&shard.join(MERGED_INTO), &format!("{}\n", way.display()));
    }

    let (own, shared) = (fixes_in(shard), fixes_in(merged));
    let used = results.shard.as_ref().map(|shard| &shard.fixed);
    let mut unused = BTreeSet::new();
    for id in results.submissions.iter().map(|own| &own.id) {
        match (own.get(id), shared.get(id)) {
            (Some(own), None) => {
                let copy = merged.join(FIXED).join(own.file_name().unwrap_or_default());
                copy_files(own, &copy)?;
            }
            (Some(own), Some(shared)) if hashes(own)? != hashes(shared)? => {
                let (own, shared) = (own.display(), shared.display());
                warnings.push(format!(
                    "{own} and {shared} differ, and the shard uses the first. Remove the wrong one"
                ));
            }
            (None, Some(shared)) if used.is_none_or(|used| !used.contains(id)) => {
                warnings.push(format!(
                    "{} was not used by the shard in {}. Grade that shard again, and merge again. \
                     On another machine, first copy `{FIXED}` into the shard's --out folder",
                    shared.display(),
                    shard.display()
                ));
                unused.insert(id.clone());
            }
            _ => {}
        }
    }
    Ok(unused)
}

/// The folders and archives among the fixes of an `--out` folder, by id.
fn fixes_in(folder: &Path) -> BTreeMap<String, PathBuf> {
    let mut fixes = BTreeMap::new();
    if let Ok(entries) = fs::read_dir(folder.join(FIXED)) {
        for entry in entries.flatten() {
            fixes.insert(HandIn::at(&entry.path()).id, entry.path());
        }
    }
    fixes
}

/// Each file at or under `top`, by its path from there. Links are left out.
fn files_under(top: &Path) -> Result<BTreeMap<PathBuf, PathBuf>> {
    let mut files = BTreeMap::new();
    for entry in WalkDir::new(top) {
        let entry = entry.reading(top)?;
        if let (true, Ok(name)) = (entry.file_type().is_file(), entry.path().strip_prefix(top)) {
            files.insert(name.to_owned(), entry.path().to_owned());
        }
    }
    Ok(files)
}

fn copy_files(from: &Path, to: &Path) -> Result<()> {
    for (name, path) in files_under(from)? {
        let mut source = File::open(&path).reading(&path)?;
        // The name is empty where `from` is a file itself.
        let copy: PathBuf = to.components().chain(name.components()).collect();
        write_whole(&copy, |file| io::copy(&mut source, file).map(drop))?;
    }
    Ok(())
}

fn hashes(top: &Path) -> Result<BTreeMap<PathBuf, Digest>> {
    let mut hashes = BTreeMap::new();
    for (name, path) in files_under(top)? {
        let (hash, _) = File::open(&path)
            .and_then(Digest::of_stream)
            .reading(&path)?;
        hashes.insert(name, hash);
    }
    Ok(hashes)
}
