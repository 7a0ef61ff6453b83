//! Warns of the dot-files that students get, since a listing of their folder does not show them.

use super::file::Spec;
use crate::support::text;
use std::collections::BTreeSet;

impl Spec {
    /// One for each such file that the spec does not name.
    pub fn warnings_of_dot_files(&self) -> Vec<String> {
        let mut names = BTreeSet::new();
        for track in &self.tracks {
            names.extend(track.provided.keys().chain(track.probes.keys()));
            for program in track.programs.values() {
                names.extend(program.replace.keys());
            }
        }
        names.retain(|name| name.split('/').any(|part| part.starts_with('.')));
        names.retain(|name| !self.source.has_word(name));

        names.into_iter().map(|name| warning(name)).collect()
    }
}

fn warning(name: &str) -> String {
    format!(
        "students get the dot-file {}. Remove it if it is private. If not, name it in the spec, \
         in a comment for instance",
        text::escape(name)
    )
}
