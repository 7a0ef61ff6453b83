//! Picks the language of a hand-in and the files to grade. Each guess is noted, and a real doubt
//! withholds the mark.

use super::candidate::{Candidate, Loaded};
use super::elsewhere::{refuse_pointers, unread_places};
use super::hand_in::HandIn;
use super::leftovers::notes_on_leftovers;
use super::listing::Listing;
use super::rivals::{backups, lesser_sets, shortlist};
use super::search::{best_fit, find_candidates};
use super::unopened::unopened_work;
use super::wrapping::is_better_unwrapped;
use crate::language::Track;
use crate::results::Note;
use crate::store::Files;
use std::sync::Arc;

/// What is graded of a hand-in.
pub struct Work {
    pub track: Arc<Track>,
    pub files: Files,
    pub notes: Vec<Note>,
}

/// Reads a hand-in, and tells its language from its files.
pub fn open(hand_in: &HandIn, tracks: &[Arc<Track>]) -> Result<Work, String> {
    let (mut listing, candidates) = find_candidates(hand_in, tracks)?;
    let mut work = choose(&mut listing, candidates)?;
    if listing.is_working_folder {
        return Ok(work);
    }

    if work.files.is_empty() {
        refuse_pointers(&listing)?;
    } else {
        let notes = unopened_work(hand_in, &listing, &work.track, &work.files)?;
        work.notes.extend(notes);
    }
    Ok(work)
}

/// As [`open`], for an attempt that need not hold any work, since earlier ones may.
pub fn open_last_attempt(hand_in: &HandIn, tracks: &[Arc<Track>]) -> Result<Work, String> {
    let (mut listing, candidates) = find_candidates(hand_in, tracks)?;
    choose(&mut listing, candidates)
}

fn choose(listing: &mut Listing, candidates: Vec<Candidate>) -> Result<Work, String> {
    let best = best_fit(&candidates);
    let (likely, unlikely) = shortlist(candidates, best);

    let mut loaded = Vec::new();
    for mut candidate in likely {
        if candidate.fit() == best && !listing.is_working_folder {
            candidate.gather_strays(listing);
        }
        loaded.push(candidate.load(listing)?);
    }
    loaded.sort_by_key(Loaded::is_untouched_starter);
    let mut places = 1..loaded.len();
    if let Some(place) = places.find(|place| is_better_unwrapped(&loaded[0], &loaded[*place])) {
        loaded.swap(0, place);
    }

    let (chosen, others) = loaded
        .split_first()
        .ok_or("the assignment has no language")?;
    if let Some(doubt) = &chosen.doubt {
        return Err(doubt.clone());
    }

    let mut notes = notes_on_unpacking(listing, &chosen.candidate);
    notes.extend(chosen.notes.clone());
    notes.extend(backups(chosen, others)?);
    notes.extend(unread_places(listing, chosen)?);
    notes.extend(notes_on_leftovers(listing, chosen));
    notes.extend(lesser_sets(listing, chosen, unlikely));

    Ok(Work {
        track: chosen.candidate.track.clone(),
        files: chosen.files.clone(),
        notes,
    })
}

/// Those that are about a graded file, or an archive that holds one.
fn notes_on_unpacking(listing: &Listing, chosen: &Candidate) -> Vec<Note> {
    let mut notes = Vec::new();
    for (path, note) in &listing.notes_by_path {
        let as_archive = format!("{path}/");
        if chosen.uses(path) || chosen.paths().any(|used| used.starts_with(&as_archive)) {
            notes.push(note.clone());
        }
    }
    notes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Language;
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
    fn a_folder_is_a_guess_only_if_there_is_code_outside_it() {
        for (outside, is_guess) in [("notes.txt", false), ("other.py", true)] {
            let work = work(&[("lab/list.py", "p"), (outside, "x")]).unwrap();
            assert_eq!(work.notes[0].is_guess(), is_guess, "{:?}", work.notes);
        }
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
    fn a_copy_stands_in_only_for_a_missing_file() {
        let alone = work(&[("list - Copy.c", "c"), ("301_list.h", "h")]).unwrap();
        assert_eq!(alone.files, files(&[("list.c", "c"), ("list.h", "h")]));

        let beside = work(&[("a/list.py", "new"), ("b/list - Copy.py", "old")]).unwrap();
        assert_eq!(beside.files, files(&[("list.py", "new")]));
    }

    #[test]
    fn work_that_lost_for_being_incomplete_gets_a_note() {
        let python = work(&[("list.py", "p"), ("list.c", "c")]).unwrap();
        let (chosen, other) = ("python".into(), "c".into());
        assert_eq!(python.notes, [Note::LanguageChosen { chosen, other }]);

        let c = work(&[("list.c", "c"), ("list.h", "h"), ("new/list.c", "n")]).unwrap();
        let folder = "new/".into();
        assert_eq!(c.notes, [Note::BackupPassedOver { folder }]);

        let with_starter = work(&[("list.py", "p"), ("list.c", "todo")]).unwrap();
        assert_eq!(with_starter.notes, []);
    }

    #[test]
    fn a_double_star_glob_is_unwrapped_if_the_course_names_the_file_and_not_the_folder() {
        for (probe, name) in [("import bag", "bag.py"), ("import lab.bag", "lab/bag.py")] {
            let track = Track {
                files: owned(["**/*.py"]),
                probes: files(&[("probe.py", probe)]),
                ..Track::empty(Language::named("python"))
            };
            let hand_in = HandIn::of_files("ada", &files(&[("lab/bag.py", "b")]));
            let work = open(&hand_in, &[Arc::new(track)]).unwrap();
            assert_eq!(work.files, files(&[(name, "b")]));
        }
    }

    #[test]
    fn a_lone_file_may_be_named_after_its_student() {
        assert_eq!(work(&[("ada.py", "p")]).unwrap().files.len(), 1);
        assert_eq!(work(&[("other.py", "p")]).unwrap().files.len(), 0);
    }
}
