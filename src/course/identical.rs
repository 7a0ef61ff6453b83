//! Finds the hand-ins whose graded files are the same, byte for byte.

use crate::results::Submission;
use std::collections::BTreeMap;

/// The ids of each such set. Those who handed in nothing of their own are in none.
pub fn identical(submissions: &[Submission]) -> Vec<Vec<String>> {
    let mut by_hash: BTreeMap<&String, Vec<String>> = BTreeMap::new();
    for own in submissions.iter().filter(|own| !own.is_untouched) {
        if let Some(hash) = &own.files {
            by_hash.entry(hash).or_default().push(own.id.clone());
        }
    }

    let mut sets = Vec::from_iter(by_hash.into_values().filter(|ids| ids.len() > 1));
    sets.sort();
    sets
}
