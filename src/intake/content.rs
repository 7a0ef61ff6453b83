//! One entry of a folder or an archive, not yet read.

use super::git::Committed;
use super::limits::{Budget, MAX_BYTES, TOO_LARGE};
use super::paths::is_litter;
use super::spool::Spooled;
use super::zip::{Zip, ZipEntry, Zipped};
use crate::store::Blob;
use crate::support::text;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub enum Content {
    Folder(PathBuf),
    File(PathBuf),
    /// A symbolic link or a special file. A link is never followed: it could lead to the answers.
    Link,
    Zipped(Zipped),
    Committed(Committed),
    /// Unpacked from a tar archive or a compressed file.
    Spooled(Spooled),
    /// A file of a tar archive that was not kept, since it could never be graded.
    TooLarge,
    /// The last of several entries that have one name in an archive.
    Repeated(Box<Content>),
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
        let bytes = if self.size() > MAX_BYTES {
            Err(TOO_LARGE.into())
        } else {
            self.stream(|stream| budget.read(stream)).flatten()
        };
        bytes.map_err(|why| format!("{} cannot be read: {why}", text::escape(path)))
    }

    /// The first bytes of a file.
    pub fn start(&self, length: u64) -> Result<Vec<u8>, String> {
        self.stream(|stream| Budget::full().read(stream.take(length)))?
    }

    /// 0 for what is not a file.
    pub fn size(&self) -> u64 {
        match self {
            Content::File(place) => place.metadata().map_or(0, |file| file.len()),
            Content::Zipped(file) => file.size(),
            Content::Committed(file) => file.size,
            Content::Spooled(file) => file.size(),
            Content::Repeated(last) => last.size(),
            Content::Blob(blob) => blob.len,
            _ => 0,
        }
    }

    /// Hands the bytes of a file to `consume`.
    pub fn stream<T>(&self, consume: impl FnOnce(&mut dyn Read) -> T) -> Result<T, String> {
        match self {
            Content::File(place) => {
                let mut file = File::open(place).map_err(|cause| cause.to_string())?;
                Ok(consume(&mut file))
            }
            Content::Blob(blob) => {
                let mut file = blob.open().map_err(|cause| cause.to_string())?;
                Ok(consume(&mut file))
            }
            Content::Zipped(file) => file.stream(consume),
            Content::Committed(file) => Ok(consume(&mut &file.read()?[..])),
            Content::Spooled(file) => Ok(consume(&mut file.clone())),
            Content::Repeated(last) => last.stream(consume),
            Content::TooLarge => Err(TOO_LARGE.into()),
            Content::Refused(why) => Err(why.clone()),
            Content::Folder(_) | Content::FolderMark | Content::Link => {
                Err("it is a link or a special file. Hand in the file itself".into())
            }
        }
    }
}

/// The files of one archive. Of several with one path, the last counts, as it does when the archive
/// is unpacked by hand.
#[derive(Default)]
pub struct Entries(BTreeMap<String, Content>);

impl Entries {
    pub fn add(&mut self, path: String, mut content: Content) {
        let is_marked = matches!(content, Content::Repeated(_));
        if self.0.contains_key(&path) && !is_marked {
            content = Content::Repeated(Box::new(content));
        }
        self.0.insert(path, content);
    }

    pub fn get(&self, path: &str) -> Option<&Content> {
        self.0.get(path)
    }

    pub fn into_parts(self) -> Vec<Part> {
        let files = self.0.into_iter();
        files
            .map(|(path, content)| Part::new(path, content))
            .collect()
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
pub fn parts_of_zip(zip: &Zip) -> Result<Vec<Part>, String> {
    let mut parts = Vec::new();
    for (name, entry) in zip.entries()? {
        let content = match entry {
            ZipEntry::Folder => Content::FolderMark,
            ZipEntry::Link => Content::Link,
            ZipEntry::File(file) => Content::Zipped(file),
        };
        parts.push(Part::new(name, content));
    }
    Ok(parts)
}
