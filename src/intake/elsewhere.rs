//! Withholds the mark where the work may lie in a place that was not read, so that a zero would be
//! wrong.

use super::candidate::Loaded;
use super::content::Content;
use super::listing::Listing;
use crate::language::Track;
use crate::results::{Mark, Note, Submission, Withheld};
use crate::support::files::base_name;
use crate::support::text::escape;
use bstr::ByteSlice;
use std::sync::Arc;

/// What Canvas and Moodle call the text that was typed into their own forms.
const TYPED_TEXTS: [&str; 2] = ["text.html", "onlinetext.html"];

/// What Canvas calls a web address that was handed in.
const CANVAS_LINK: &str = "link.html";

/// The files that an LMS writes in place of an upload are shorter than this.
const MAX_POINTER_BYTES: u64 = 4096;

/// Fails if files are missing that may be in such a place. Otherwise gives a note on each place.
pub fn unread_places(listing: &Listing, chosen: &Loaded) -> Result<Vec<Note>, String> {
    let lacks_files = chosen.lacks_files();
    let lacks_work = lacks_files || chosen.is_untouched_starter();

    let mut notes = Vec::new();
    for unread in &listing.unread {
        let (path, why) = (unread.path.clone(), unread.why.clone());
        if lacks_work {
            return Err(format!("{} cannot be read: {why}", escape(path)));
        }
        notes.push(Note::Unread { path, why });
    }
    if listing.is_working_folder {
        return Ok(notes);
    }

    for (path, content) in &listing.files {
        if lacks_files && matches!(content, Content::Link) {
            return Err(format!(
                "files are missing, and {} is a link, which is not followed",
                escape(path)
            ));
        }
        if is_git_tag(path, content) {
            if lacks_work || chosen.candidate.uses(path) {
                return Err(fetch_by_hand(path, "names a git tag"));
            }
            let (path, why) = (path.clone(), "it only names a git tag".into());
            notes.push(Note::Unread { path, why });
        }
    }
    Ok(notes)
}

/// A glob does not say which files there must be. So beside a place that was not read, only full
/// marks show that none is missing.
pub fn withhold_if_work_may_be_unread(submission: &mut Submission, tracks: &[Arc<Track>]) {
    let language = submission.language.as_deref();
    let own = tracks
        .iter()
        .find(|it| Some(it.language.name()) == language);
    let has_glob = own.is_some_and(|it| it.patterns().any(|name| name.contains(['*', '?'])));
    let lost_points = submission
        .score()
        .is_some_and(|it| it < submission.max_score);
    if !has_glob || !lost_points {
        return;
    }

    let notes = &mut submission.notes;
    let place = notes
        .iter()
        .position(|it| matches!(it, Note::Unread { .. }));
    if let Some(Note::Unread { path, why }) = place.map(|place| notes.remove(place)) {
        let why = format!("work may be missing, since {path} cannot be read: {why}");
        submission.mark = Mark::Withheld(Withheld::HandIn(escape(why)));
        submission.tests.clear();
        submission.files = None;
    }
}

/// For a hand-in with no file to grade: fails if it came as a web address or as typed text.
pub fn refuse_pointers(listing: &Listing) -> Result<(), String> {
    for (path, content) in &listing.files {
        if is_web_address(path, content) {
            return Err(fetch_by_hand(path, "holds a web address"));
        }
        if path.ends_with(".sh") && start_of(content).contains_str("git clone ") {
            return Err(fetch_by_hand(path, "names a git repository"));
        }
        if listing.files.len() == 1 && TYPED_TEXTS.contains(&base_name(path)) {
            return Err(typed_text(path));
        }
    }
    Ok(())
}

pub fn typed_text(path: &str) -> String {
    format!(
        "there is no file to grade, only the text in {}. \
         If that is the work, save it under the name that the assignment takes",
        escape(path)
    )
}

fn fetch_by_hand(path: &str, what: &str) -> String {
    format!(
        "{} only {what}, and fairmark fetches nothing. Fetch the work, and grade its files",
        escape(path)
    )
}

/// For a git tag, CourSys writes a script that clones it. The script is never run.
fn is_git_tag(path: &str, content: &Content) -> bool {
    if !path.ends_with(".sh") {
        return false;
    }
    let script = start_of(content);
    script.contains_str("git clone ") && script.contains_str("\n# tag:")
}

/// For a web address, CourSys writes a page that leads there.
fn is_web_address(path: &str, content: &Content) -> bool {
    if !path.ends_with(".html") {
        return false;
    }
    let page = start_of(content).to_ascii_lowercase();
    base_name(path) == CANVAS_LINK || page.contains_str("http-equiv=\"refresh\"")
}

fn start_of(content: &Content) -> Vec<u8> {
    content.start(MAX_POINTER_BYTES).unwrap_or_default()
}
