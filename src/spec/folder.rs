//! Reads a folder of the course's files.

use super::at::At;
use super::source::Source;
use crate::store::{Blob, Files};
use crate::support::error::Result;
use std::io;
use std::path::Path;
use walkdir::{DirEntry, WalkDir};

/// What version control, systems, editors and tools leave behind.
const LITTER: [&str; 22] = [
    ".git",
    ".gitkeep",
    ".keep",
    ".hg",
    ".svn",
    ".jj",
    ".DS_Store",
    ".AppleDouble",
    ".directory",
    ".idea",
    ".vs",
    ".cache",
    ".history",
    ".venv",
    ".tox",
    ".gradle",
    ".ipynb_checkpoints",
    ".mypy_cache",
    ".pytest_cache",
    ".ruff_cache",
    ".fairmark",
    "__pycache__",
];

/// Every file under the folder that the spec names, if it names one.
pub fn load_folder(source: &Source, name: Option<&At<String>>) -> Result<Files> {
    let Some(name) = name else {
        return Ok(Files::new());
    };
    let folder = source.existing(name)?;

    if let (Ok(spec), Ok(folder)) = (source.path.canonicalize(), folder.canonicalize())
        && spec.starts_with(folder)
    {
        let help = "students get all that is in it, so move these files to a folder of their own";
        return Err(source.error(name.span(), "this folder holds the spec itself", help));
    }
    read_files(&folder).map_err(|cause| source.unreadable(name.span(), &folder, cause))
}

fn read_files(folder: &Path) -> io::Result<Files> {
    if !folder.is_dir() {
        return Err(io::ErrorKind::NotADirectory.into());
    }
    let mut files = Files::new();
    let walk = WalkDir::new(folder).min_depth(1).into_iter();
    for entry in walk.filter_entry(|entry| !is_litter(entry)) {
        let entry = entry?;
        if !entry.file_type().is_dir() {
            let name = entry.path().strip_prefix(folder).unwrap_or(entry.path());
            files.insert(
                name.to_string_lossy().into(),
                Blob::from_file(entry.path())?,
            );
        }
    }
    Ok(files)
}

fn is_litter(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_swap_or_undo_file = name.starts_with('.')
        && [".swp", ".swo", ".swn", ".swx", ".kate-swp", "~"]
            .iter()
            .any(|it| name.ends_with(it));
    let is_left_by_an_editor = ["._", ".#", ".~lock", ".nfs"]
        .iter()
        .any(|it| name.starts_with(it));
    LITTER.contains(&&*name) || is_swap_or_undo_file || is_left_by_an_editor
}
