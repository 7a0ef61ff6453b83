//! An open zip archive, from which entries are read when they are needed.

use crate::support::parallel::lock;
use std::io::{Read, Seek};
use std::sync::{Arc, Mutex};
use zip::read::{Config, OwnedZipFileEntry, ZipFileEntry};
use zip::result::ZipError;
// Unlike `ZipArchive`, this counts the entries before it loads any, and shows repeated names.
use zip::unstable::read::ZipIterable;
use zip::{CompressionMethod, SUPPORTED_COMPRESSION_METHODS, ZipReadOptions};

/// Of the list of an archive's entries, which is held in memory.
const MAX_DIRECTORY_BYTES: u64 = 128 << 20;

trait Seekable: Read + Seek + Send {}

impl<T: Read + Seek + Send> Seekable for T {}

#[derive(Clone)]
pub struct Zip(Arc<Mutex<ZipIterable<Box<dyn Seekable>>>>);

pub enum ZipEntry {
    Folder,
    Link,
    File(Zipped),
}

/// A file in a zip.
#[derive(Clone)]
pub struct Zipped {
    zip: Zip,
    entry: Arc<OwnedZipFileEntry>,
}

impl Zip {
    pub fn open(reader: impl Read + Seek + Send + 'static) -> Result<Zip, String> {
        let reader: Box<dyn Seekable> = Box::new(reader);
        let archive = ZipIterable::try_new(reader, Config::default()).map_err(damaged)?;
        Ok(Zip(Arc::new(Mutex::new(archive))))
    }

    pub fn entry_count(&self) -> usize {
        lock(&self.0).len()
    }

    /// Each entry under the name that the archive gives it, which may be unsafe.
    pub fn entries(&self) -> Result<Vec<(String, ZipEntry)>, String> {
        let mut entries = Vec::new();
        let mut directory_start = None;
        for entry in lock(&self.0).files().map_err(damaged)? {
            let entry = entry.map_err(damaged)?;
            let place = entry.central_header_start();
            if place - *directory_start.get_or_insert(place) > MAX_DIRECTORY_BYTES {
                return Err("its list of entries is over the limit of 128 MiB".into());
            }
            entries.push((name_of(&entry), self.kind_of(entry)));
        }
        Ok(entries)
    }

    fn kind_of(&self, entry: ZipFileEntry) -> ZipEntry {
        if entry.is_dir() {
            ZipEntry::Folder
        } else if entry.is_symlink() {
            ZipEntry::Link
        } else {
            ZipEntry::File(Zipped {
                zip: self.clone(),
                entry: Arc::new(entry.into()),
            })
        }
    }
}

impl Zipped {
    /// What the archive claims. No more than this is ever read.
    pub fn size(&self) -> u64 {
        OwnedZipFileEntry::as_ref(&self.entry).size()
    }

    /// Hands its unpacked bytes to `consume`.
    pub fn stream<T>(&self, consume: impl FnOnce(&mut dyn Read) -> T) -> Result<T, String> {
        let entry = OwnedZipFileEntry::as_ref(&self.entry);
        if entry.encrypted() {
            return Err("it needs a password. Hand in a zip without one".into());
        }
        check_method(entry.compression())?;

        let mut archive = lock(&self.zip.0);
        let reader = archive.files().map_err(damaged)?.reader_mut();
        let mut file = entry
            .with_reader(reader, ZipReadOptions::new())
            .map_err(damaged)?;
        Ok(consume(&mut file))
    }
}

/// Many tools write UTF-8 without setting the flag that says so.
fn name_of(entry: &ZipFileEntry) -> String {
    match std::str::from_utf8(entry.name_raw()) {
        Ok(name) => name.to_owned(),
        Err(_) => entry.name().unwrap_or_default().to_string(),
    }
}

fn check_method(method: CompressionMethod) -> Result<(), String> {
    // The library reads LZMA, although its list lacks it.
    if SUPPORTED_COMPRESSION_METHODS.contains(&method) || method == CompressionMethod::Lzma {
        return Ok(());
    }
    Err(format!(
        "it is compressed by the method {method}, which fairmark does not read. \
         Unpack it with 7-Zip, and hand in the files or an ordinary zip"
    ))
}

fn damaged(cause: ZipError) -> String {
    format!("it is a damaged zip archive ({cause})")
}
