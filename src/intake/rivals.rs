//! Weighs the other sets of files in a hand-in against the one that is graded.

use super::candidate::{Candidate, Fit, Loaded};
use super::listing::Listing;
use super::paths::is_archive;
use crate::language::Language;
use crate::results::Note;
use std::cmp::Reverse;

/// What `fairmark submit` calls its archive.
pub const SUBMIT_ARCHIVE: &str = "hand-in.zip";

/// How many candidates are read and compared.
const MAX_CANDIDATES: usize = 20;

/// The candidates that may be the work, with the likeliest first, and then the others.
pub fn shortlist(candidates: Vec<Candidate>, best: Fit) -> (Vec<Candidate>, Vec<Candidate>) {
    let fullest: Vec<(Language, String)> = candidates
        .iter()
        .filter(|candidate| candidate.fit() == best)
        .map(|candidate| (candidate.track.language.clone(), candidate.root.clone()))
        .take(MAX_CANDIDATES)
        .collect();

    // A folder with only some of the files is still a rival to a fuller one inside it, which may be
    // an old backup.
    let (mut likely, unlikely): (Vec<_>, _) = candidates.into_iter().partition(|candidate| {
        let fit = candidate.fit();
        let holds_a_fullest = fullest.iter().any(|(language, root)| {
            *language == candidate.track.language && root.starts_with(&candidate.root)
        });
        fit == best || (fit.has_any_file && holds_a_fullest)
    });

    likely.sort_by_cached_key(|candidate| (Reverse(candidate.fit()), candidate.depth()));
    likely.truncate(if best.has_any_file { MAX_CANDIDATES } else { 1 });
    (likely, unlikely)
}

/// A note for each other set of files that is a backup. One that could as well be the student's
/// final work is an error. An untouched starter, or a copy of the chosen files, is neither.
pub fn backups(chosen: &Loaded, others: &[Loaded]) -> Result<Vec<Note>, String> {
    let mut notes = Vec::new();
    for other in others {
        if !other.has_work_beyond(chosen) {
            continue;
        }
        if !is_backup(&other.candidate.root, &chosen.candidate.root) {
            return Err(format!(
                "the hand-in has both {} and {}, and they differ. Keep one set",
                chosen.candidate.describe(),
                other.candidate.describe()
            ));
        }

        let folder = other.candidate.root.clone();
        notes.push(Note::BackupPassedOver { folder });
    }
    Ok(notes)
}

/// A folder inside the chosen one is a backup, and so is the archive that `submit` left there. Any
/// other archive there may be the newer work.
fn is_backup(root: &str, chosen_root: &str) -> bool {
    let below = root.strip_prefix(chosen_root).unwrap_or_default();
    match below.split_once('/') {
        Some((name, _)) => name == SUBMIT_ARCHIVE || !is_archive(name),
        None => false,
    }
}

/// A note for each set of files that lost only because it is not complete: it may still be the work
/// that the student meant.
pub fn lesser_sets(listing: &mut Listing, chosen: &Loaded, mut sets: Vec<Candidate>) -> Vec<Note> {
    sets.retain(|set| !set.paths().all(|path| chosen.candidate.uses(path)));
    sets.truncate(MAX_CANDIDATES);

    let mut notes = Vec::new();
    for set in sets {
        let language = &set.track.language;
        let note = if *language == chosen.candidate.track.language {
            let folder = set.root.clone();
            Note::BackupPassedOver { folder }
        } else {
            Note::LanguageChosen {
                chosen: chosen.candidate.track.language.to_string(),
                other: language.to_string(),
            }
        };

        let is_no_rival = set
            .load(listing)
            .is_ok_and(|set| !set.has_work_beyond(chosen));
        if !is_no_rival && !notes.contains(&note) {
            notes.push(note);
        }
    }
    notes
}
