//! Looks for other work in the archives that were passed over for their names, such as `final`.

use super::content::Part;
use super::file_names::expected_name;
use super::hand_in::HandIn;
use super::listing::{Listing, Search, is_packed};
use crate::language::Track;
use crate::results::Note;
use crate::store::Files;
use crate::support::decoding::without_crlf;
use crate::support::files::base_name;
use crate::support::text::escape;
use std::sync::Arc;

/// How many files of a hand-in are looked at, and how many of each archive.
const MAX_FILES: usize = 200;

/// A note for each archive that holds other work than the `graded` files. It is an error if those
/// are only the starter.
pub fn unopened_work(
    hand_in: &HandIn,
    listing: &Listing,
    track: &Arc<Track>,
    graded: &Files,
) -> Result<Vec<Note>, String> {
    let mut notes = Vec::new();
    let archives = unopened_archives(listing, track);
    if archives.is_empty() {
        return Ok(notes);
    }
    let tracks = std::slice::from_ref(track);
    let Ok(mut deeper) = Listing::of(hand_in, tracks, Search::ByContent) else {
        return Ok(notes);
    };

    for archive in archives {
        let folder = format!("{archive}/");
        if !holds_other_work(&mut deeper, &folder, track, graded) {
            continue;
        }
        if graded
            .iter()
            .all(|(name, blob)| track.starter.get(name) == Some(blob))
        {
            return Err(format!(
                "the hand-in has the untouched starter, and other work in the archive {}. \
                 Keep one set",
                escape(archive)
            ));
        }
        notes.push(Note::BackupPassedOver { folder });
    }
    Ok(notes)
}

fn unopened_archives(listing: &Listing, track: &Track) -> Vec<String> {
    let mut archives = Vec::new();
    for (path, content) in listing.files.iter().take(MAX_FILES) {
        if !track.is_handed_in(base_name(path)) && is_packed(&Part::new(path, content.clone())) {
            archives.push(path.clone());
        }
    }
    archives
}

fn holds_other_work(listing: &mut Listing, folder: &str, track: &Track, graded: &Files) -> bool {
    let mut paths: Vec<String> = listing.files.keys().cloned().collect();
    paths.retain(|path| path.starts_with(folder));

    for path in paths.iter().take(MAX_FILES) {
        let name = expected_name(track, &path[folder.len()..]);
        let Some(name) = name.or_else(|| expected_name(track, base_name(path))) else {
            continue;
        };
        let own = graded.get(&name).and_then(|blob| blob.bytes().ok());
        match (own, listing.read(path)) {
            (Some(own), Ok(other)) if without_crlf(&own) == without_crlf(&other) => {}
            _ => return true,
        }
    }
    false
}
