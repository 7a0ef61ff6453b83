//! Finds the files that an `--out` folder remembers, also after the course's folder has moved.

use crate::support::files::folder_of;
use std::path::{Component, Path, PathBuf};

/// How far above an `--out` folder a course's file is looked for, if its way is not known.
pub const LEVELS_ABOVE: usize = 2;

/// A regrade may be started from another folder.
pub fn absolute(path: PathBuf) -> PathBuf {
    std::path::absolute(&path).unwrap_or(path)
}

/// The way from `folder` to `file`. It holds wherever the two are moved or copied together.
pub fn way_to(file: &Path, folder: &Path) -> Option<PathBuf> {
    // The file itself may be a link, which moves with the folder while its target does not.
    let file = match file.file_name() {
        Some(name) => folder_of(file).canonicalize().ok()?.join(name),
        None => file.canonicalize().ok()?,
    };

    let mut way = PathBuf::new();
    for above in folder.canonicalize().ok()?.ancestors() {
        if let Ok(rest) = file.strip_prefix(above) {
            return Some(way.join(rest));
        }
        way.push("..");
    }
    None
}

/// Where a file is now that was at `place`, and at the end of `way` from `folder`. If both lead
/// to a file, the course was copied, and the copy's own file is meant.
pub fn find(place: &Path, way: Option<&Path>, folder: &Path) -> Option<PathBuf> {
    let along_the_way = way.and_then(|way| follow(way, folder));
    match along_the_way {
        Some(found) if is_same(&found, place) => Some(place.to_owned()),
        Some(found) => Some(found),
        None if place.exists() => Some(place.to_owned()),
        None if way.is_none() && !folder_of(place).exists() => search(place, folder),
        None => None,
    }
}

/// What is at the end of `way`, if anything is.
pub fn follow(way: &Path, folder: &Path) -> Option<PathBuf> {
    let mut path = folder.canonicalize().ok()?;
    for step in way.components() {
        match step {
            Component::ParentDir => _ = path.pop(),
            _ => path.push(step),
        }
    }
    path.exists().then_some(path)
}

pub fn is_same(a: &Path, b: &Path) -> bool {
    matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}

/// The file near `folder` whose path ends most like `place`, unless two end equally like it.
fn search(place: &Path, folder: &Path) -> Option<PathBuf> {
    let folder = folder.canonicalize().ok()?;
    let steps: Vec<Component> = place.components().collect();
    for start in 1..steps.len() {
        let ending: PathBuf = steps[start..].iter().collect();
        let near = folder.ancestors().take(1 + LEVELS_ABOVE);
        let mut found: Vec<PathBuf> = near.map(|above| above.join(&ending)).collect();
        found.retain(|path| path.is_file());

        match found.len() {
            0 => {}
            1 => return found.pop(),
            _ => return None,
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    fn folder_with(files: &[&str]) -> (tempfile::TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let top = folder.path().canonicalize().unwrap();
        for file in files {
            fs::create_dir_all(folder_of(&top.join(file))).unwrap();
            fs::write(top.join(file), "").unwrap();
        }
        (folder, top)
    }

    #[test]
    fn a_copy_has_its_own_file_and_a_folder_moved_alone_has_the_old_one() {
        let (_kept, top) = folder_with(&["a/p", "a/out/r", "b/p", "b/out/r", "c/out/r"]);
        let place = top.join("a/p");
        let way = way_to(&place, &top.join("a/out")).unwrap();
        assert_eq!(way, Path::new("../p"));

        for (folder, expected) in [("a/out", "a/p"), ("b/out", "b/p"), ("c/out", "a/p")] {
            let found = find(&place, Some(&way), &top.join(folder));
            assert_eq!(found, Some(top.join(expected)));
        }
    }

    #[test]
    fn with_no_way_known_a_file_is_taken_only_if_there_is_no_doubt() {
        let (_kept, top) = folder_with(&["a/rules/p", "a/out/r", "a/q", "q"]);
        let out = top.join("a/out");
        let found = find(&top.join("gone/rules/p"), None, &out);
        assert_eq!(found, Some(top.join("a/rules/p")));

        assert_eq!(find(&top.join("gone/q"), None, &out), None);
        assert_eq!(find(&top.join("a/rules/r"), None, &out), None);
    }
}
