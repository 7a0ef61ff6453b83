//! Warns of each file in a handout that is a hidden check's or the reference's. It is only a
//! warning, since either may be meant.

use crate::language::Track;
use crate::store::{Blob, Digest, Files};
use std::collections::HashSet;

pub struct Secrets<'a> {
    /// The hash of each input and answer that only hidden checks have.
    pub hidden_cases: HashSet<Digest>,
    pub reference: Option<&'a Files>,
}

impl Secrets<'_> {
    /// `text` is the spec's `handout`.
    pub fn warnings(&self, track: &Track, text: &Files) -> Vec<String> {
        let mut warnings = Vec::new();
        for (name, blob) in [text, &track.starter, &track.provided]
            .into_iter()
            .flatten()
        {
            let owner = if self.hidden_cases.contains(&blob.digest) {
                "a hidden check"
            } else if self.is_solution(name, blob, &track.starter) {
                "the reference"
            } else {
                continue;
            };
            warnings.push(format!(
                "students get {name}, which is the same as a file of {owner}"
            ));
        }
        warnings
    }

    fn is_solution(&self, name: &str, blob: &Blob, starter: &Files) -> bool {
        let Some(reference) = self.reference else {
            return false;
        };
        if !starter.contains_key(name) {
            return reference.values().any(|own| own == blob);
        }

        // Students may have no need to change some of the starter's files. So one of those counts
        // only if the starter holds the whole reference.
        let is_solved = reference
            .iter()
            .all(|(name, own)| starter.get(name) == Some(own));
        is_solved && reference.contains_key(name)
    }
}
