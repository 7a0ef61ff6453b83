//! A mark of what is installed in some places, which changes when a library or a tool is added,
//! upgraded or removed. It goes by names, sizes and times, and reads no file.

use crate::store::Digest;
use std::collections::VecDeque;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// Files that the system's package manager or linker rewrites at each change.
const RECORDS: [&str; 6] = [
    "/var/lib/dpkg/status",
    "/var/lib/rpm/rpmdb.sqlite",
    "/var/lib/rpm/Packages",
    "/var/lib/pacman/local",
    "/lib/apk/db/installed",
    "/etc/ld.so.cache",
];

/// Where headers and libraries are put, below a prefix such as `/usr/local`.
const LIBRARY_FOLDERS: [&str; 7] = [
    "include",
    "lib",
    "lib/python*/site-packages",
    "lib/python*/dist-packages",
    "lib/node_modules",
    "share/java",
    "conda-meta",
];

/// How far into a folder the mark looks. All that lies directly in it is always seen.
#[derive(Clone, Copy)]
pub enum Depth {
    Top,
    /// Level by level, until so many entries have been seen.
    Entries(usize),
}

impl Depth {
    /// A package manager changes the top of a folder, and a small library is seen whole.
    pub const USUAL: Depth = Depth::Entries(300);
    /// For what a spec names.
    pub const THOROUGH: Depth = Depth::Entries(100_000);
}

/// Of the system's own packages, and of the libraries that were put beside them.
pub fn of_system() -> String {
    let mut mark = String::new();
    for record in RECORDS {
        mark += &of_path(Path::new(record), Depth::Top);
    }
    mark + &of_libraries(Path::new("/usr"), Depth::Top)
        + &of_libraries(Path::new("/usr/local"), Depth::USUAL)
}

pub fn of_libraries(prefix: &Path, depth: Depth) -> String {
    let prefix = glob::Pattern::escape(&prefix.to_string_lossy());

    let mut mark = String::new();
    for folder in LIBRARY_FOLDERS {
        let found = glob::glob(&format!("{prefix}/{folder}"));
        for path in found.into_iter().flatten().flatten() {
            mark += &of_path(&path, depth);
        }
    }
    mark
}

/// Of a file, or of what a folder holds.
pub fn of_path(top: &Path, depth: Depth) -> String {
    let most = match depth {
        Depth::Top => 0,
        Depth::Entries(most) => most,
    };

    let mut seen = vec![(top.to_string_lossy().into_owned(), state_of(top))];
    let mut folders = VecDeque::from([top.to_owned()]);
    while let Some(folder) = folders.pop_front() {
        for path in entries_of(&folder) {
            let state = state_of(&path);
            seen.push((path.to_string_lossy().into_owned(), state));
            if state.is_none() && !path.is_symlink() {
                folders.push_back(path);
            }
        }
        if seen.len() > most {
            break;
        }
    }
    Digest::of(&seen).to_string()
}

fn entries_of(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();

    // Python writes these when a library is first used.
    paths.retain(|path| !path.ends_with("__pycache__"));
    paths.sort();
    paths
}

/// A file's size and time. A folder has none, since its time changes with what is left out.
fn state_of(path: &Path) -> Option<(u64, i64, i64)> {
    let found = path.metadata().ok().filter(|found| !found.is_dir())?;
    Some((found.len(), found.mtime(), found.mtime_nsec()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mark_changes_with_a_library_and_not_with_its_use() {
        let prefix = tempfile::tempdir().unwrap();
        let package = prefix.path().join("lib/python3.12/site-packages/course");
        let mut marks = vec![of_libraries(prefix.path(), Depth::USUAL)];

        fs::create_dir_all(&package).unwrap();
        for text in ["", "x = 1"] {
            fs::write(package.join("core.py"), text).unwrap();
            marks.push(of_libraries(prefix.path(), Depth::USUAL));
        }
        fs::create_dir(package.join("__pycache__")).unwrap();
        marks.push(of_libraries(prefix.path(), Depth::USUAL));

        let changed: Vec<bool> = marks.windows(2).map(|two| two[0] != two[1]).collect();
        assert_eq!(changed, [true, true, false]);
    }
}
