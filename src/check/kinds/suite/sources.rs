//! Reads the files that a table names as its suite, and tells which framework they are for.

use crate::language::framework::Framework;
use crate::language::{BUILT_IN, Track};
use crate::spec::{At, CheckSpec, Source, Spec};
use crate::store::{Blob, Files};
use crate::support::error::Result;
use crate::support::files::base_name;
use crate::support::text;
use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

/// The files that `entries` name, by their paths from the spec's folder.
pub fn read(source: &Source, entries: &[At<String>]) -> Result<Files> {
    let mut files = Files::new();
    for entry in entries {
        for path in source.matching(entry)? {
            let blob = Blob::from_file(&path)
                .map_err(|cause| source.unreadable(entry.span(), &path, cause))?;
            files.insert(name_in_suite(&path, source.folder()), blob);
        }
    }
    Ok(files)
}

/// A file from outside the spec's folder keeps the part of its path that leads down.
fn name_in_suite(path: &Path, folder: &Path) -> String {
    let relative = path.strip_prefix(folder).unwrap_or(path);
    let mut name = PathBuf::new();
    for part in relative.components() {
        match part {
            Component::Normal(part) => name.push(part),
            Component::ParentDir => _ = name.pop(),
            _ => {}
        }
    }
    name.to_string_lossy().into_owned()
}

/// The `files`, and those beside and above them that the framework would read by itself.
pub fn companions_and(mut files: Files, framework: &Framework, source: &Source) -> Files {
    let mut folders = BTreeSet::new();
    for name in files.keys() {
        folders.extend(Path::new(name).ancestors().skip(1).map(Path::to_owned));
    }

    for folder in folders {
        for companion in framework.companions {
            let name = folder.join(companion);
            if let Ok(blob) = Blob::from_file(&source.folder().join(&name)) {
                files.insert(name.to_string_lossy().into_owned(), blob);
            }
        }
    }
    files
}

/// The framework of this name that `tests` are written for. Each language of the check must have it.
pub fn framework_for(
    name: &At<String>,
    tests: &Files,
    check: &CheckSpec,
    source: &Source,
) -> Result<&'static Framework> {
    let all = BUILT_IN.iter().flat_map(|language| language.frameworks);
    source.one_of(
        "framework",
        name,
        BTreeSet::from_iter(all.map(|it| it.name)).into_iter(),
    )?;

    let mut versions = Vec::new();
    for language in &check.languages {
        versions = language.frameworks().to_vec();
        versions.retain(|framework| framework.name == name.as_str());
        if versions.is_empty() {
            let problem = format!("{} cannot test {language}", name.as_str());
            let help =
                "name a framework of that language, or give this check `languages` without it";
            return Err(source.error(name.span(), problem, help));
        }
    }

    for framework in &versions {
        for (file, blob) in tests {
            if framework.driver.is_called_for(file, &blob.text()?) {
                return Ok(framework);
            }
        }
    }
    Ok(versions[versions.len() - 1])
}

/// Puts in place of each of the course's copies of a student's file the tests that are in it.
pub fn without_solutions(
    files: Files,
    entries: &At<Vec<At<String>>>,
    framework: &Framework,
    track: &Track,
    spec: &Spec,
) -> Result<Files> {
    let mut suite = Files::new();
    for (name, blob) in files {
        let Some(handed_in) = as_handed_in(&name, track, spec) else {
            suite.insert(name, blob);
            continue;
        };
        let Some(inside) = framework.driver.tests_inside(&handed_in, blob.text()?) else {
            let problem = format!("{} is a file that students hand in", text::escape(&name));
            let help = "students get the public part of a suite, so name only the tests here";
            return Err(spec.source.error(entries.span(), problem, help));
        };
        suite.extend(inside);
    }
    Ok(suite)
}

/// The name under which students hand this file in, if it is the reference's or a copy of theirs.
fn as_handed_in(name: &str, track: &Track, spec: &Spec) -> Option<String> {
    let path = spec.source.folder().join(name);
    let in_reference = spec
        .reference
        .as_ref()
        .and_then(|it| path.strip_prefix(it).ok());
    if let Some(inner) = in_reference.and_then(Path::to_str)
        && track.is_handed_in(inner)
        && (track.lists(inner) || !inner.to_lowercase().contains("test"))
    {
        return Some(inner.to_owned());
    }

    // Students may hand in tests of their own, under the names that the course's have.
    let mut listed = track.patterns();
    let copy = listed.find(|it| name == *it || name.ends_with(&format!("/{it}")))?;
    let is_a_test = base_name(name).to_lowercase().contains("test") || name.contains("tests/");
    (!is_a_test).then(|| copy.clone())
}

/// The name by which tests know the code under test: the course's own for it, or else the spec's.
pub fn library_name(framework: &Framework, track: &Track, suite: &Files, spec: &Spec) -> String {
    let folders = spec
        .reference
        .as_deref()
        .into_iter()
        .chain([spec.source.folder()]);
    let on_disk: Vec<Files> = folders.map(top_files).collect();

    let places = [&track.provided, suite, &track.starter]
        .into_iter()
        .chain(&on_disk);
    let mut names = places.filter_map(|files| framework.driver.library_in(files));
    names.next().unwrap_or_else(|| spec.name.clone())
}

fn top_files(folder: &Path) -> Files {
    let mut files = Files::new();
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.ends_with(".toml")
            && let Ok(blob) = Blob::from_file(&entry.path())
        {
            files.insert(name, blob);
        }
    }
    files
}
