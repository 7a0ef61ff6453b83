//! Notes on the files of a hand-in that are not graded.

use super::candidate::{Candidate, Loaded};
use super::file_names::possible_names;
use super::listing::Listing;
use super::paths::without_compression;
use crate::results::Note;
use crate::store::Blob;
use crate::support::decoding::without_crlf;
use crate::support::files::base_name;

/// How many unused files a note names.
const MAX_NAMED: usize = 6;

pub fn notes_on_leftovers(listing: &mut Listing, chosen: &Loaded) -> Vec<Note> {
    let mut notes = copies_of_course_files(listing, &chosen.candidate);
    let misplaced = misplaced_work(listing, chosen);
    notes.extend(unused_work(listing, &chosen.candidate, &misplaced));
    if listing.files.is_empty() && !listing.is_working_folder {
        notes.push(Note::OnlyLitter);
    }
    notes
}

fn copies_of_course_files(listing: &mut Listing, chosen: &Candidate) -> Vec<Note> {
    let track = chosen.track;
    let mut notes = Vec::new();
    for (name, original) in track.provided.iter().chain(&track.probes) {
        let path = format!("{}{name}", chosen.root);
        if !listing.files.contains_key(&path) {
            continue;
        }

        let copy = listing.read(&path);
        if !copy.is_ok_and(|copy| is_same_text(&copy, original)) {
            notes.push(Note::CourseFileChanged { name: name.clone() });
        } else if track.probes.contains_key(name) {
            notes.push(Note::CourseFileCopied { name: name.clone() });
        }
    }
    notes
}

fn is_same_text(copy: &[u8], original: &Blob) -> bool {
    original
        .bytes()
        .is_ok_and(|original| without_crlf(&original) == without_crlf(copy))
}

/// In a student's own folder: each file that has the name of one to hand in, and is neither that
/// file nor its starter.
fn misplaced_work(listing: &mut Listing, chosen: &Loaded) -> Vec<String> {
    let mut misplaced = Vec::new();
    if !listing.is_working_folder {
        return misplaced;
    }

    let track = chosen.candidate.track;
    for name in &track.files {
        let known = [chosen.files.get(name), track.starter.get(name)];
        let is_known = |bytes: &[u8]| known.iter().flatten().any(|it| is_same_text(bytes, it));

        let mut namesakes = Vec::from_iter(listing.files.keys().cloned());
        namesakes.retain(|path| path != name && base_name(path) == base_name(name));
        for path in namesakes {
            if listing.read(&path).is_ok_and(|bytes| !is_known(&bytes)) {
                misplaced.push(path);
            }
        }
    }
    misplaced
}

/// Names the files that look like work, but have no name or place that the spec expects.
fn unused_work(listing: &Listing, chosen: &Candidate, misplaced: &[String]) -> Option<Note> {
    let mut unused = Vec::from_iter(listing.files.keys().filter(|path| {
        !is_used(path, chosen)
            && !listing.was_decompressed(path)
            && (looks_like_work(path, chosen) || misplaced.contains(path))
    }));
    // A student's own folder also holds the handout's text.
    if listing.is_working_folder {
        unused.retain(|path| has_graded_extension(path, chosen) || !is_for_reading(path));
    }

    let mut unused = unused.into_iter();
    let paths: Vec<String> = unused.by_ref().take(MAX_NAMED).cloned().collect();
    if paths.is_empty() {
        return None;
    }

    Some(Note::NotUsed {
        paths,
        has_more: unused.next().is_some(),
        expected: chosen.track.patterns().cloned().collect(),
    })
}

fn is_for_reading(path: &str) -> bool {
    path.ends_with(".md") || path == "README.txt"
}

fn is_used(path: &str, chosen: &Candidate) -> bool {
    let track = chosen.track;
    let name = path.strip_prefix(&chosen.root).unwrap_or(path);
    let is_courses = track.is_course_file(name) || track.is_course_file(base_name(path));
    chosen.uses(path) || is_courses || track.public_tests.iter().any(|it| it == name)
}

/// Where nothing was found, any file may be the work. Otherwise it is one that lies beside the
/// graded files, with the extension of one of them.
fn looks_like_work(path: &str, chosen: &Candidate) -> bool {
    if chosen.found.is_empty() {
        return true;
    }

    let is_beside = path
        .strip_prefix(&chosen.root)
        .is_some_and(|name| !name.contains('/'));
    let plain = without_compression(path);
    let earliest = possible_names(plain).pop();
    let unwrapped = earliest
        .as_deref()
        .unwrap_or(plain)
        .trim_end_matches(".txt");
    is_beside && (has_graded_extension(path, chosen) || has_graded_extension(unwrapped, chosen))
}

fn has_graded_extension(path: &str, chosen: &Candidate) -> bool {
    let own = extension(path);
    own.is_some() && chosen.track.patterns().any(|name| extension(name) == own)
}

fn extension(name: &str) -> Option<String> {
    Some(name.rsplit_once('.')?.1.to_lowercase())
}
