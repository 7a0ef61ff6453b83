//! Reads zip and tar archives into memory. Nothing is ever unpacked onto the disk under a name that
//! a student chose.

use super::content::{Content, Part, parts_of_zip};
use super::limits::{Budget, MAX_FILES};
use super::paths::clean;
use super::zip::{ZIP_START, Zip};
use crate::store::Blob;
use flate2::read::MultiGzDecoder;
use std::io::{self, Cursor};

const GZIP_START: &[u8] = &[0x1f, 0x8b];

/// The files of an archive, whose kind is told from its first bytes.
pub fn unpack(bytes: Vec<u8>, budget: &mut Budget) -> Result<Vec<Part>, String> {
    if bytes.starts_with(ZIP_START) {
        unzip(bytes)
    } else if bytes.starts_with(GZIP_START) {
        untar(&budget.read(MultiGzDecoder::new(&bytes[..]))?)
    } else if bytes.get(257..262) == Some(b"ustar") {
        untar(&budget.read(&bytes[..])?)
    } else {
        Err("it is damaged, or is not a zip, tar or tar.gz archive".into())
    }
}

fn unzip(bytes: Vec<u8>) -> Result<Vec<Part>, String> {
    let zip = Zip::open(Cursor::new(bytes))?;
    let mut files = Vec::new();
    for part in parts_of_zip(&zip, MAX_FILES)? {
        if matches!(part.content, Content::FolderMark) {
            continue;
        }
        if let Some(path) = clean(&part.path)? {
            files.push(Part::new(path, part.content));
        }
    }
    Ok(files)
}

fn untar(bytes: &[u8]) -> Result<Vec<Part>, String> {
    // A sparse entry can claim to be far larger than the archive that holds it.
    let mut budget = Budget::of(bytes.len());
    let mut archive = tar::Archive::new(bytes);

    let mut files = Vec::new();
    for entry in archive.entries().map_err(damaged)?.take(2 * MAX_FILES) {
        let entry = entry.map_err(damaged)?;
        let Some(path) = clean(&String::from_utf8_lossy(&entry.path_bytes()))? else {
            continue;
        };

        let kind = entry.header().entry_type();
        if kind.is_file() || kind.is_gnu_sparse() {
            let size = entry.size();
            let content = budget.read(entry)?;
            if content.len() as u64 != size {
                return Err("it is cut short".into());
            }
            files.push(Part::new(path, Content::Blob(Blob::new(content))));
        } else if kind.is_symlink() || kind.is_hard_link() {
            files.push(Part::new(path, Content::Link));
        }
    }
    Ok(files)
}

fn damaged(_: io::Error) -> String {
    "it is a damaged tar archive".into()
}
