//! Tells what build tools and package managers have left among a hand-in's files.

use super::content::Part;
use super::paths::folders_above;
use std::collections::{BTreeSet, HashSet};

/// Build tools mark their output with a file of this name, as cargo does its `target` folder.
pub const BUILD_OUTPUT_TAG: &str = "CACHEDIR.TAG";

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

/// Drops each folder that has the tag, unless it is wrapped around all the files.
pub fn drop_tagged_folders(files: &mut Vec<Part>) {
    let mut tagged = HashSet::new();
    for file in files.iter() {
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
