//! Reads the folder or the zip that is to be imported.

use crate::spec::read_folder;
use crate::store::{Blob, Files};
use crate::support::error::{Context, Error, Result};
use crate::support::files::{base_name, stays_inside};
use std::fs::File;
use std::io::Read;
use std::path::Path;

pub const RUN_AUTOGRADER: &str = "run_autograder";

/// The only dot-file that is read. A Kattis problem package may have it.
pub const TIME_LIMIT: &str = ".timelimit";

const MAX_FILES: usize = 20_000;
const MAX_UNZIPPED_BYTES: u64 = 256 << 20;

/// What a build or an editor has left, and is no part of the project.
const OUTPUT_FOLDERS: [&str; 8] = [
    "build",
    "classes",
    "out",
    "target",
    "venv",
    "node_modules",
    "__pycache__",
    "__MACOSX",
];

/// By their paths from the autograder's own folder, or from the one folder that holds them all.
pub fn read(path: &Path) -> Result<Files> {
    let mut files = if path.is_dir() {
        let entries = walkdir::WalkDir::new(path).into_iter();
        if entries
            .filter_entry(|it| it.file_name() != ".git")
            .nth(MAX_FILES)
            .is_some()
        {
            return Err(too_large(path));
        }
        read_folder(path).reading(path)?
    } else {
        unzip(path)?
    };

    let scripts = files
        .keys()
        .filter(|name| base_name(name) == RUN_AUTOGRADER);
    let top = match scripts.min_by_key(|name| name.len()) {
        Some(script) => script.trim_end_matches(RUN_AUTOGRADER).to_owned(),
        None => wrapping_folder(&files),
    };

    files = Files::from_iter(
        files
            .into_iter()
            .filter_map(|(name, blob)| Some((name.strip_prefix(&top)?.to_owned(), blob))),
    );
    files.retain(|name, _| {
        let first = name.split_once('/').map_or("", |(first, _)| first);
        let is_hidden = name.split('/').any(|part| part.starts_with('.')) && name != TIME_LIMIT;
        !OUTPUT_FOLDERS.contains(&first) && !is_hidden
    });
    Ok(files)
}

/// With its closing `/`, or empty. A folder such as `src` is the project's own.
fn wrapping_folder(files: &Files) -> String {
    let first = files.keys().next().and_then(|name| name.split_once('/'));
    let folder = first
        .map(|(folder, _)| format!("{folder}/"))
        .unwrap_or_default();
    let is_wrapping = files.keys().all(|name| name.starts_with(&folder));
    if is_wrapping && !["src/", "tests/", "test/"].contains(&folder.as_str()) {
        return folder;
    }
    String::new()
}

fn unzip(path: &Path) -> Result<Files> {
    let file = File::open(path).reading(path)?;
    let mut archive = zip::ZipArchive::new(file).map_err(|why| {
        Error::in_file(path, format!("this is neither a folder nor a zip ({why})"))
    })?;
    if archive.len() > MAX_FILES {
        return Err(too_large(path));
    }

    let mut files = Files::new();
    let mut room = MAX_UNZIPPED_BYTES;
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).reading(path)?;
        let name = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
        let name = name.trim_start_matches("./").to_owned();
        if !entry.is_file() || !stays_inside(&name) {
            continue;
        }

        let mut bytes = Vec::new();
        (&mut entry)
            .take(room + 1)
            .read_to_end(&mut bytes)
            .reading(path)?;
        room = room
            .checked_sub(bytes.len() as u64)
            .ok_or_else(|| too_large(path))?;
        files.insert(name, Blob::new(bytes));
    }
    Ok(files)
}

fn too_large(path: &Path) -> Error {
    let problem = "this has more than 20,000 files, or unpacks to more than 256 MiB. \
                   Name the folder of one assignment";
    Error::in_file(path, problem)
}
