//! Gathers the files of one program from the student's and the course's.

use super::failure::missing;
use crate::language::plan::{BuildMode, Program, Sources, Tools};
use crate::language::{Track, matches};
use crate::results::Judged;
use crate::store::{Files, overlay};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Fails if a source is missing.
pub fn gather<'a>(
    track: &Track,
    name: &'a str,
    program: &'a Program,
    own: &Files,
    mode: BuildMode,
    tools: Arc<Tools>,
) -> Judged<Sources<'a>> {
    let probes = track.probes_of(program)?;
    let files = overlay([own, &track.provided, &probes, &program.replace]);

    let mut listed = Vec::new();
    for pattern in &program.sources {
        let names = expand(pattern, &files, track);
        if names.is_empty() {
            return missing(pattern).fail();
        }
        for name in names {
            if !listed.contains(&name) {
                listed.push(name);
            }
        }
    }
    // A program that the spec's own commands make may need any of the student's files.
    if listed.is_empty()
        && program.suite.is_none()
        && let Some(lacking) = track.lacking(own).next()
    {
        return missing(lacking).fail();
    }

    let mut students = BTreeSet::from_iter(own.keys().cloned());
    students.retain(|name| !track.is_course_file(name) && !program.replace.contains_key(name));
    let mut extras = students.clone();
    extras.retain(|name| track.is_extra(name, program));

    let meter = match mode {
        BuildMode::Counted => track.language.meter(),
        BuildMode::Plain | BuildMode::Sanitized => None,
    };
    Ok(Sources {
        name,
        program,
        archive: program
            .archive
            .iter()
            .flat_map(|pattern| expand(pattern, &files, track))
            .collect(),
        is_probe: listed.iter().any(|name| track.probes.contains_key(name)),
        students,
        extras,
        probes: probes.into_keys().collect(),
        start: None,
        choices: Vec::new(),
        listed,
        files,
        mode,
        meter,
        tools,
    })
}

/// A glob never takes in a probe, since each has a `main` of its own.
fn expand(pattern: &str, files: &Files, track: &Track) -> Vec<String> {
    let fitting = files.keys().filter(|name| {
        *name == pattern || (matches(pattern, name) && !track.probes.contains_key(*name))
    });
    fitting.cloned().collect()
}
