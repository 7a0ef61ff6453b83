//! Undoes what an LMS, a browser or an editor has done to a file's name.

use super::paths::without_copy_suffix;
use crate::language::{Track, refers_to};
use crate::results::Note;
use crate::store::Files;

/// How many suffixes one name may have gathered, as in `list-1 (2).h`.
const MAX_COPY_SUFFIXES: usize = 3;

/// The name that the spec has for a student's file, if it has one.
pub fn expected_name(track: &Track, name: &str) -> Option<String> {
    if track.lists(name) {
        return Some(name.to_owned());
    }

    let earlier_names = earlier_names(name);
    if earlier_names.iter().any(|name| track.is_course_file(name)) {
        return None;
    }

    if let Some(listed) = listed_in_any_case(track, name) {
        return Some(listed);
    }
    for earlier in &earlier_names {
        if let Some(listed) = listed_in_any_case(track, earlier) {
            return Some(listed);
        }
    }

    if track.is_handed_in(name) {
        return Some(name.to_owned());
    }
    let (stem, extension) = name.rsplit_once('.')?;
    let lowered = format!("{stem}.{}", extension.to_lowercase());
    track.is_handed_in(&lowered).then_some(lowered)
}

/// What a file may have been called before anything was added to its name.
fn earlier_names(name: &str) -> Vec<String> {
    // Windows hides the extension that Notepad adds.
    let mut name = name.trim_end_matches(".txt").to_owned();
    let mut names = vec![name.clone()];
    for _ in 0..MAX_COPY_SUFFIXES {
        let shorter = without_copy_suffix(&name);
        if shorter == name {
            break;
        }
        names.push(shorter.clone());
        name = shorter;
    }
    names
}

fn listed_in_any_case(track: &Track, name: &str) -> Option<String> {
    let name = name.to_lowercase();
    track
        .patterns()
        .find(|pattern| pattern.to_lowercase() == name)
        .cloned()
}

/// A glob takes `list-1.h` as it is. That is an LMS's name for `list.h` if the code refers to
/// `list.h`, and there is none.
pub fn restore_names(track: &Track, files: &mut Files, notes: &mut Vec<Note>) {
    let names: Vec<String> = files.keys().cloned().collect();
    for name in names {
        let bare = without_copy_suffix(&name);
        let is_free = !files.contains_key(&bare) && track.is_handed_in(&bare);
        if !is_free || track.lists(&name) || !is_referred_to(&bare, track, files) {
            continue;
        }

        if let Some(blob) = files.remove(&name) {
            files.insert(bare.clone(), blob);
            notes.push(Note::TookAs {
                path: name,
                name: bare,
            });
        }
    }
}

fn is_referred_to(name: &str, track: &Track, files: &Files) -> bool {
    files
        .values()
        .chain(track.provided.values())
        .chain(track.probes.values())
        .any(|blob| blob.text().is_ok_and(|text| refers_to(&text, name)))
}
