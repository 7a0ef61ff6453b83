//! One entry of a folder or an archive, not yet read.

use super::limits::Budget;
use super::paths::is_litter;
use super::zip::{Zip, ZipEntry};
use crate::store::Blob;
use crate::support::text;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub enum Content {
    Folder(PathBuf),
    File(PathBuf),
    /// A symbolic link or a special file. A link is never followed: it could lead to the answers.
    Link,
    Zipped(Zip, usize),
    Blob(Blob),
    /// An archive's entry for a folder. It only shows that the folder is there.
    FolderMark,
    /// An entry that spoils its hand-in, and why.
    Refused(String),
}

/// Content under its path. The path is empty for the folder that the other paths start from.
#[derive(Clone)]
pub struct Part {
    pub path: String,
    pub content: Content,
}

impl Part {
    pub fn new(path: impl Into<String>, content: Content) -> Part {
        Part {
            path: path.into(),
            content,
        }
    }
}

impl Content {
    /// The bytes of a file. An error calls it by `path`.
    pub fn read(&self, path: &str, budget: &mut Budget) -> Result<Vec<u8>, String> {
        let bytes = match self {
            Content::File(place) => match File::open(place) {
                Ok(file) => budget.read(file),
                Err(cause) => Err(cause.to_string()),
            },
            Content::Zipped(zip, index) => zip.read(*index, budget),
            // These bytes were taken off the budget when their archive was unpacked.
            Content::Blob(blob) => blob.bytes().map_err(|error| error.to_string()),
            Content::Refused(why) => Err(why.clone()),
            Content::Folder(_) | Content::FolderMark | Content::Link => {
                Err("it is a link or a special file. Hand in the file itself".into())
            }
        };
        bytes.map_err(|why| format!("{} cannot be read: {why}", text::escape(path)))
    }
}

/// The entries of a folder, sorted and without the litter.
pub fn parts_of_folder(folder: &Path) -> io::Result<Vec<Part>> {
    let mut parts = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if is_litter(&name) {
            continue;
        }

        let kind = entry.file_type()?;
        let content = if kind.is_dir() {
            Content::Folder(entry.path())
        } else if kind.is_file() {
            Content::File(entry.path())
        } else {
            Content::Link
        };
        parts.push(Part::new(name, content));
    }

    parts.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(parts)
}

/// The entries of a zip archive, under paths that are not yet cleaned.
pub fn parts_of_zip(zip: &Zip, most: usize) -> Result<Vec<Part>, String> {
    let mut parts = Vec::new();
    for (name, entry) in zip.entries(most)? {
        let content = match entry {
            ZipEntry::Folder => Content::FolderMark,
            ZipEntry::Link => Content::Link,
            ZipEntry::File { index } => Content::Zipped(zip.clone(), index),
        };
        parts.push(Part::new(name, content));
    }
    Ok(parts)
}
