//! Finds the ways to read a hand-in, and looks harder only while required files are missing.

use super::candidate::{Candidate, Fit};
use super::hand_in::HandIn;
use super::listing::{Listing, Search};
use super::paths::folders_above;
use crate::language::Track;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Archives with other names than the usual ones are opened only while files are missing.
pub fn find_candidates<'a>(
    hand_in: &HandIn,
    tracks: &'a [Arc<Track>],
) -> Result<(Listing<'a>, Vec<Candidate<'a>>), String> {
    let listing = Listing::of(hand_in, tracks, Search::ByName)?;
    let candidates = candidates_by_any_name(&listing, tracks);
    if best_fit(&candidates).is_whole() || listing.is_working_folder {
        return Ok((listing, candidates));
    }

    let deeper = Listing::of(hand_in, tracks, Search::ByContent)?;
    let found_deeper = candidates_by_any_name(&deeper, tracks);
    let fits_better = best_fit(&found_deeper) > best_fit(&candidates);
    if fits_better || deeper.unread.len() > listing.unread.len() {
        return Ok((deeper, found_deeper));
    }
    Ok((listing, candidates))
}

/// A name such as `sum - Copy.c` counts only where it makes up for a missing file.
fn candidates_by_any_name<'a>(listing: &Listing, tracks: &'a [Arc<Track>]) -> Vec<Candidate<'a>> {
    let candidates = all_candidates(listing, tracks);
    if best_fit(&candidates).is_whole() {
        return candidates;
    }

    let mut with_renamed = candidates.clone();
    for candidate in &mut with_renamed {
        candidate.gather_renamed(listing);
    }
    if best_fit(&with_renamed) > best_fit(&candidates) {
        with_renamed
    } else {
        candidates
    }
}

pub fn best_fit(candidates: &[Candidate]) -> Fit {
    let fits = candidates.iter().map(Candidate::fit);
    fits.max().unwrap_or_default()
}

/// Each language in each folder.
fn all_candidates<'a>(listing: &Listing, tracks: &'a [Arc<Track>]) -> Vec<Candidate<'a>> {
    let mut roots = BTreeSet::from([""]);
    if !listing.is_working_folder {
        for path in listing.files.keys() {
            roots.extend(folders_above(path));
        }
    }

    let mut candidates = Vec::new();
    for root in roots {
        for track in tracks {
            candidates.push(Candidate::new(track, root, listing));
        }
    }
    candidates
}
