//! Warns when the class's files undo a mark of the first release, which did not record who was
//! graded alone.

use crate::results::{Note, Results, Submission};
use std::collections::HashMap;

/// Brings the list of unknown origins up to date in `new`. `is_from_class` takes an id.
pub fn settle(
    old: Option<&Results>,
    new: &mut Results,
    is_from_class: impl Fn(&String) -> bool,
    warnings: &mut Vec<String>,
) {
    let mut unknown: HashMap<&String, &Submission> = HashMap::new();
    if let Some(old) = old {
        for own in old.submissions.iter().filter(|own| !own.is_absent()) {
            if old
                .unknown_origins
                .as_ref()
                .is_none_or(|ids| ids.contains(&own.id))
            {
                unknown.insert(&own.id, own);
            }
        }
    }

    for fresh in new.submissions.iter().filter(|own| own.score().is_some()) {
        let id = &fresh.id;
        if let Some(earlier) = unknown.remove(id)
            && is_from_class(id)
            && may_undo(fresh, earlier)
        {
            warnings.push(format!(
                "{id} now has the mark for the class's files, which are not those that were last \
                 graded. If {id} had been graded alone, name those files again"
            ));
        }
    }

    let mut ids: Vec<String> = unknown.into_keys().cloned().collect();
    ids.sort();
    new.unknown_origins = Some(ids);
}

/// The same files have another hash once their names are restored, and may then earn more.
fn may_undo(fresh: &Submission, earlier: &Submission) -> bool {
    let is_read_better = fresh.notes.iter().any(Note::is_guess) && fresh.score() >= earlier.score();
    earlier.score().is_some() && fresh.files != earlier.files && !is_read_better
}
