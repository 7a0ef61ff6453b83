//! Files that staff put in place of a hand-in's own.

use super::content::parts_of_folder;
use super::hand_in::HandIn;
use crate::results::Note;
use crate::support::error::{Context, Result};
use std::path::Path;

/// Gives each hand-in the files that `folder` has under its id, if any. Who handed it in, and when,
/// stay as they are. Returns the ids in the folder that match no hand-in.
pub fn apply_fixes(folder: &Path, hand_ins: &mut [HandIn]) -> Result<Vec<String>> {
    let mut unused = Vec::new();
    for entry in parts_of_folder(folder).reading(folder)? {
        let fix = HandIn::at(&folder.join(entry.path));
        match hand_ins.iter_mut().find(|hand_in| hand_in.id == fix.id) {
            Some(hand_in) => {
                hand_in.parts = fix.parts;
                hand_in.notes = vec![Note::ReplacedByStaff];
            }
            None => unused.push(fix.id),
        }
    }
    Ok(unused)
}
