//! Tells whether a folder that a `**` glob took whole is part of the work, or only wrapped around
//! it.

use super::candidate::Loaded;
use crate::language::Track;
use crate::store::Blob;
use std::collections::HashSet;

/// Whether `inner` holds the files of `outer` from a deeper folder, where the course expects them.
pub fn is_better_unwrapped(outer: &Loaded, inner: &Loaded) -> bool {
    let (outside, inside) = (&outer.candidate, &inner.candidate);
    let Some(wrapping) = inside.root.strip_prefix(&outside.root) else {
        return false;
    };
    if inside.track.language != outside.track.language || !inside.paths().eq(outside.paths()) {
        return false;
    }

    let words = course_words(outside.track);
    let names_a_folder = wrapping.split('/').any(|folder| words.contains(folder));
    let names_a_file = inner.files.keys().any(|name| {
        let first_word = name.split(is_separator).next().unwrap_or_default();
        words.contains(first_word)
    });
    names_a_file && !names_a_folder
}

/// All the words of the course's files, and of the spec's programs.
fn course_words(track: &Track) -> HashSet<String> {
    let files = track.provided.values().chain(track.probes.values());
    let mut texts: Vec<String> = files.flat_map(Blob::text).collect();
    for program in track.programs.values() {
        texts.extend(program.sources.iter().cloned());
        texts.extend(program.build.iter().cloned());
        texts.extend(program.run.iter().flatten().cloned());

        let flags = program.flags.iter();
        texts.extend(flags.map(|flag| flag.trim_start_matches("-I").to_owned()));
    }

    let words = texts.iter().flat_map(|text| text.split(is_separator));
    words
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

fn is_separator(c: char) -> bool {
    !c.is_alphanumeric() && c != '_' && c != '-'
}
