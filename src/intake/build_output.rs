//! Tells what build tools and package managers have left among a hand-in's files.

use super::content::Part;
use super::paths::folders_above;
use std::collections::{BTreeSet, HashSet};
use std::path::Path;

/// Build tools mark their output with a file of this name, as cargo does its `target` folder.
const BUILD_OUTPUT_TAG: &str = "CACHEDIR.TAG";

/// This file marks a virtual environment of Python's. The student's work may lie beside it, so only
/// the environment's own folders are left out.
const ENVIRONMENT_TAG: &str = "pyvenv.cfg";
const ENVIRONMENT_FOLDERS: [&str; 8] = [
    "bin", "include", "lib", "lib64", "share", "Include", "Lib", "Scripts",
];

/// A student may give a folder one of these names too, so the name alone is weak evidence.
const USUAL_FOLDERS: [&str; 11] = [
    "bin",
    "build",
    "cmake-build-debug",
    "cmake-build-release",
    "dist",
    "env",
    "obj",
    "out",
    "site-packages",
    "target",
    "venv",
];

/// Whether a folder on disk is marked as a tool's.
pub fn is_tagged(folder: &Path) -> bool {
    let is_environments = ENVIRONMENT_FOLDERS
        .iter()
        .any(|name| folder.ends_with(name))
        && folder.with_file_name(ENVIRONMENT_TAG).exists();
    is_environments || folder.join(BUILD_OUTPUT_TAG).exists()
}

/// Drops each folder that has the tag, unless it is wrapped around all the files.
pub fn drop_tagged_folders(files: &mut Vec<Part>) {
    let mut tagged = HashSet::new();
    for file in files.iter() {
        if let Some(folder) = file.path.strip_suffix(ENVIRONMENT_TAG) {
            tagged.extend(ENVIRONMENT_FOLDERS.map(|name| format!("{folder}{name}/")));
        }
        if let Some(folder) = file.path.strip_suffix(BUILD_OUTPUT_TAG)
            && !files.iter().all(|other| other.path.starts_with(folder))
        {
            tagged.insert(folder.to_owned());
        }
    }
    files.retain(|file| !folders_above(&file.path).any(|folder| tagged.contains(folder)));
}

/// Drops the folders that are named like build output, and returns their paths.
pub fn drop_usual_folders(files: &mut Vec<Part>) -> BTreeSet<String> {
    let mut dropped = BTreeSet::new();
    files.retain(|file| {
        let folder = folders_above(&file.path).find(|folder| is_usual(folder));
        dropped.extend(folder.map(str::to_owned));
        folder.is_none()
    });
    dropped
}

fn is_usual(folder: &str) -> bool {
    let name = folder.rsplit('/').nth(1).unwrap_or_default();
    USUAL_FOLDERS.contains(&name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::intake::content::Content;

    fn files(paths: &[&str]) -> Vec<Part> {
        let paths = paths.iter();
        paths.map(|path| Part::new(*path, Content::Link)).collect()
    }

    fn paths(files: &[Part]) -> Vec<&str> {
        files.iter().map(|file| file.path.as_str()).collect()
    }

    #[test]
    fn a_tagged_folder_goes_unless_it_holds_everything() {
        let mut files = files(&["a/CACHEDIR.TAG", "a/p.c", "a/t/CACHEDIR.TAG", "a/t/x/p.c"]);
        drop_tagged_folders(&mut files);
        assert_eq!(paths(&files), ["a/CACHEDIR.TAG", "a/p.c"]);
    }

    #[test]
    fn only_a_folder_of_a_usual_name_goes() {
        let mut files = files(&["a/target/x/build/y", "a/targets/p.c", "build"]);
        let dropped = drop_usual_folders(&mut files);
        assert_eq!(paths(&files), ["a/targets/p.c", "build"]);
        assert_eq!(dropped, BTreeSet::from(["a/target/".to_owned()]));
    }
}
