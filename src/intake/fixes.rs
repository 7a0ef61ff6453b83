//! Files that staff put in place of a hand-in's own.

use super::content::parts_of_folder;
use super::hand_in::HandIn;
use crate::results::Note;
use crate::support::error::{Context, Result};
use std::collections::HashSet;
use std::path::Path;

/// Gives each hand-in the files that `folder` has under its id, if any. Who handed it in, and when,
/// stay as they are. Returns the ids in the folder that match no hand-in.
pub fn apply_fixes(folder: &Path, hand_ins: &mut [HandIn]) -> Result<Vec<String>> {
    let mut fixes = Vec::new();
    for entry in parts_of_folder(folder).reading(folder)? {
        fixes.push(HandIn::at(&folder.join(entry.path)));
    }
    let ids: HashSet<String> = fixes.iter().map(|fix| fix.id.clone()).collect();

    let mut unused = Vec::new();
    for fix in fixes {
        let by_id = hand_ins.iter().position(|own| own.id == fix.id);
        let by_former_id = hand_ins
            .iter()
            .position(|own| own.former_ids.contains(&fix.id) && !ids.contains(&own.id));
        match by_id.or(by_former_id) {
            Some(place) => {
                hand_ins[place].parts = fix.parts;
                hand_ins[place].commit = None;
                hand_ins[place].notes = vec![Note::ReplacedByStaff];
            }
            None => unused.push(fix.id),
        }
    }
    Ok(unused)
}
