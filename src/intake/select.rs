//! Picks the language of a hand-in and the files to grade. Each guess is noted, and a real doubt
//! withholds the mark.

use super::candidate::{Candidate, Fit, Loaded};
use super::content::Content;
use super::hand_in::HandIn;
use super::leftovers::notes_on_leftovers;
use super::listing::Listing;
use super::paths::is_archive;
use crate::language::{Language, Track};
use crate::results::Note;
use crate::store::Files;
use crate::support::text::escape;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

/// What `fairmark submit` calls its archive.
pub const SUBMIT_ARCHIVE: &str = "hand-in.zip";

/// How many candidates are read and compared.
const MAX_CANDIDATES: usize = 20;

/// What is graded of a hand-in.
pub struct Work {
    pub track: Arc<Track>,
    pub files: Files,
    pub notes: Vec<Note>,
}

/// Reads a hand-in, and tells its language from its files.
pub fn open(hand_in: &HandIn, tracks: &[Arc<Track>]) -> Result<Work, String> {
    let mut listing = Listing::of(hand_in, tracks)?;
    let candidates = all_candidates(&listing, tracks);
    let best = candidates.iter().map(Candidate::fit).max();
    let best = best.unwrap_or_default();

    let mut loaded = Vec::new();
    for mut candidate in shortlist(candidates, best) {
        if candidate.fit() == best && !listing.is_working_folder {
            candidate.gather_strays(&listing);
        }
        loaded.push(candidate.load(&mut listing)?);
    }
    loaded.sort_by_key(Loaded::is_untouched_starter);
    let (chosen, others) = loaded
        .split_first()
        .ok_or("the assignment has no language")?;

    let mut notes = chosen.notes.clone();
    notes.extend(backups(chosen, others)?);
    refuse_links_for_files(&listing, chosen)?;
    notes.extend(notes_on_leftovers(&mut listing, &chosen.candidate));

    Ok(Work {
        track: chosen.candidate.track.clone(),
        files: chosen.files.clone(),
        notes,
    })
}

/// Each language in each folder.
fn all_candidates<'a>(listing: &Listing, tracks: &'a [Arc<Track>]) -> Vec<Candidate<'a>> {
    let mut roots = BTreeSet::from([""]);
    if !listing.is_working_folder {
        for path in listing.files.keys() {
            roots.extend(path.match_indices('/').map(|(slash, _)| &path[..=slash]));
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

/// The candidates that are worth reading, with the likeliest first.
fn shortlist(mut candidates: Vec<Candidate>, best: Fit) -> Vec<Candidate> {
    let fullest: Vec<(Language, String)> = candidates
        .iter()
        .filter(|candidate| candidate.fit() == best)
        .map(|candidate| (candidate.track.language.clone(), candidate.root.clone()))
        .take(MAX_CANDIDATES)
        .collect();

    // A folder with only some of the files is still a rival to a fuller one inside it, which may be
    // an old backup.
    candidates.retain(|candidate| {
        let fit = candidate.fit();
        let holds_a_fullest = fullest.iter().any(|(language, root)| {
            *language == candidate.track.language && root.starts_with(&candidate.root)
        });
        fit == best || (fit.has_any_file && holds_a_fullest)
    });

    candidates.sort_by_cached_key(|candidate| (Reverse(candidate.fit()), candidate.depth()));
    candidates.truncate(if best.has_any_file { MAX_CANDIDATES } else { 1 });
    candidates
}

/// A note for each other set of files that is a backup. One that could as well be the student's
/// final work is an error. An untouched starter, or a copy of the chosen files, is neither.
fn backups(chosen: &Loaded, others: &[Loaded]) -> Result<Vec<Note>, String> {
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

/// Where files are missing, a link may be what the student meant to hand in, so a zero would be
/// wrong.
fn refuse_links_for_files(listing: &Listing, chosen: &Loaded) -> Result<(), String> {
    let mut lacking = chosen.candidate.track.lacking(&chosen.files);
    if listing.is_working_folder || lacking.next().is_none() {
        return Ok(());
    }

    for (path, content) in &listing.files {
        if matches!(content, Content::Link) {
            return Err(format!(
                "files are missing, and {} is a link, which is not followed",
                escape(path)
            ));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Blob;
    use crate::support::text::owned;

    fn files(files: &[(&str, &str)]) -> Files {
        files
            .iter()
            .map(|(name, text)| (name.to_string(), Blob::new(text)))
            .collect()
    }

    fn tracks() -> [Arc<Track>; 2] {
        let c = Track {
            files: owned(["list.c", "list.h"]),
            optional: owned(["*.inc"]),
            starter: files(&[("list.c", "todo"), ("list.h", "given")]),
            provided: files(&[("node.h", "ours")]),
            ..Track::empty(Language::named("c"))
        };
        let python = Track {
            files: owned(["list.py"]),
            ..Track::empty(Language::named("python"))
        };
        [Arc::new(c), Arc::new(python)]
    }

    fn work(handed_in: &[(&str, &str)]) -> Result<Work, String> {
        open(&HandIn::of_files("ada", &files(handed_in)), &tracks())
    }

    fn took(path: &str, name: &str) -> Note {
        Note::TookAs {
            path: path.into(),
            name: name.into(),
        }
    }

    #[test]
    fn the_language_is_the_one_whose_files_are_there() {
        let work = work(&[("list.py", "p"), ("list.h", "h")]).unwrap();
        assert_eq!(work.track.language.name(), "python");
        assert_eq!(work.files, files(&[("list.py", "p")]));
    }

    #[test]
    fn names_that_an_lms_or_an_editor_changed_are_restored() {
        let work = work(&[("List-1 (2).C", "c"), ("list.h.txt", "h")]).unwrap();
        assert_eq!(work.files, files(&[("list.c", "c"), ("list.h", "h")]));
        let notes = [took("List-1 (2).C", "list.c"), took("list.h.txt", "list.h")];
        assert_eq!(work.notes, notes);
    }

    #[test]
    fn a_file_under_a_glob_loses_its_suffix_only_if_the_code_needs_that() {
        let source = ("list.c", "#include \"a.inc\"");
        let work = work(&[source, ("list.h", ""), ("a-1.inc", ""), ("b-1.inc", "")]).unwrap();
        let names: Vec<&String> = work.files.keys().collect();
        assert_eq!(names, ["a.inc", "b-1.inc", "list.c", "list.h"]);
    }

    #[test]
    fn files_are_gathered_from_several_folders() {
        let work = work(&[("src/list.c", "c"), ("src/x/list.h", "h")]).unwrap();
        assert_eq!(work.files, files(&[("list.c", "c"), ("list.h", "h")]));
    }

    #[test]
    fn two_sets_of_work_that_differ_withhold_the_mark() {
        assert!(work(&[("a/list.py", "1"), ("b/list.py", "2")]).is_err());
        assert!(work(&[("list-1.py", "1"), ("list-2.py", "2")]).is_err());
        assert!(work(&[("list.py", "1"), ("list.c", "c"), ("list.h", "h")]).is_err());
        assert!(work(&[("a/list.py", "1"), ("b/list.py", "1")]).is_ok());
    }

    #[test]
    fn an_untouched_starter_is_no_rival() {
        let work = work(&[("list.c", "todo"), ("list.h", "given"), ("list.py", "p")]).unwrap();
        assert_eq!(work.files, files(&[("list.py", "p")]));
    }

    #[test]
    fn a_folder_inside_the_work_is_a_backup() {
        let work = work(&[("list.py", "new"), ("old/list.py", "old")]).unwrap();
        assert_eq!(work.files, files(&[("list.py", "new")]));
        let folder = "old/".into();
        assert_eq!(work.notes, [Note::BackupPassedOver { folder }]);
    }

    #[test]
    fn a_fuller_folder_inside_newer_work_is_a_doubt() {
        let old = [("old/list.c", "old"), ("old/list.h", "h")];
        assert!(work(&[("list.c", "new"), old[0], old[1]]).is_err());
    }

    #[test]
    fn a_changed_copy_of_a_course_file_is_never_graded() {
        let work = work(&[("list.c", "c"), ("list.h", "h"), ("node.h", "mine")]).unwrap();
        assert!(!work.files.contains_key("node.h"));
        let name = "node.h".into();
        assert_eq!(work.notes, [Note::CourseFileChanged { name }]);
    }

    #[test]
    fn a_lone_file_may_be_named_after_its_student() {
        assert_eq!(work(&[("ada.py", "p")]).unwrap().files.len(), 1);
        assert_eq!(work(&[("other.py", "p")]).unwrap().files.len(), 0);
    }
}
