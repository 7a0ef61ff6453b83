//! An open zip archive, from which entries are read when they are needed.

use super::limits::Budget;
use crate::support::parallel::lock;
use crate::support::text;
use std::io::{Read, Seek};
use std::sync::{Arc, Mutex};
use zip::ZipArchive;
use zip::result::ZipError;

/// How every zip archive starts.
pub const ZIP_START: &[u8] = b"PK";

trait Seekable: Read + Seek + Send {}

impl<T: Read + Seek + Send> Seekable for T {}

#[derive(Clone)]
pub struct Zip(Arc<Mutex<ZipArchive<Box<dyn Seekable>>>>);

pub enum ZipEntry {
    Folder,
    Link,
    File { index: usize },
}

impl Zip {
    pub fn open(reader: impl Read + Seek + Send + 'static) -> Result<Zip, String> {
        let reader: Box<dyn Seekable> = Box::new(reader);
        let archive = ZipArchive::new(reader).map_err(damaged)?;
        Ok(Zip(Arc::new(Mutex::new(archive))))
    }

    /// Each entry under the name that the archive gives it, which may be unsafe.
    pub fn entries(&self, most: usize) -> Result<Vec<(String, ZipEntry)>, String> {
        let mut archive = lock(&self.0);
        if archive.len() > most {
            return Err(format!("it has more than {}", text::count(most, "file")));
        }

        let mut entries = Vec::new();
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index).map_err(damaged)?;
            // Many tools write UTF-8 without setting the flag that says so.
            let name = match std::str::from_utf8(entry.name_raw()) {
                Ok(name) => name.to_owned(),
                Err(_) => entry.name().unwrap_or_default().to_string(),
            };
            let kind = if entry.is_dir() {
                ZipEntry::Folder
            } else if entry.is_symlink() {
                ZipEntry::Link
            } else {
                ZipEntry::File { index }
            };
            entries.push((name, kind));
        }
        Ok(entries)
    }

    pub fn read(&self, index: usize, budget: &mut Budget) -> Result<Vec<u8>, String> {
        let mut archive = lock(&self.0);
        let entry = archive.by_index(index).map_err(|cause| cause.to_string())?;
        budget.check(entry.size())?;
        budget.read(entry)
    }
}

fn damaged(cause: ZipError) -> String {
    format!("it is a damaged zip archive ({cause})")
}
