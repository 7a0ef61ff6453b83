//! Builds, reference answers and verdicts, kept between runs under the hash of all that can change them.
//!
//! The cache only ever saves time: an entry that is missing, damaged or cannot be written is a miss.

use super::{Blob, Digest, Shelf, write_whole};
use crate::support::units::Size;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

/// A hash of this program's source, so that no build of fairmark trusts what another has kept.
const BUILD: &str = env!("FAIRMARK_BUILD");

/// What a file takes on disk at the least.
const BLOCK: u64 = 4096;

#[derive(Default)]
pub struct Cache(Option<Folder>);

struct Folder {
    path: PathBuf,
    shelf: Shelf,
    bound: u64,
    /// Every run holds this shared. Trimming takes it whole, so nothing goes while a run may be reading it.
    users: File,
    /// Bytes written and not yet added to the tally on disk.
    written: AtomicU64,
}

impl Cache {
    pub fn open(path: &Path, bound: Size) -> io::Result<Cache> {
        // Everything lies one level down, so that trimming can never touch a file of the user's.
        let path = path.join("fairmark-cache");
        fs::DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(&path)?;
        let users = File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(path.join("lock"))?;
        users.lock_shared()?;
        let shelf = Shelf {
            folder: path.join("blobs"),
            compressed: false,
        };
        Ok(Cache(Some(Folder {
            path,
            shelf,
            bound: bound.0,
            users,
            written: AtomicU64::new(0),
        })))
    }

    pub fn path(&self) -> Option<&Path> {
        self.0.as_ref().map(|folder| folder.path.as_path())
    }

    /// Whether there is an entry. It may yet prove damaged.
    pub fn has(&self, key: Digest) -> bool {
        self.0
            .as_ref()
            .is_some_and(|folder| folder.entry(key).exists())
    }

    pub fn get<T: DeserializeOwned>(&self, key: Digest) -> Option<T> {
        let folder = self.0.as_ref()?;
        let path = folder.entry(key);
        let bytes = crate::support::text::read_bounded(&path, 64 << 20).ok()?;
        let (sum, json) = bytes.split_first_chunk()?;
        (checksum(key, json) == *sum).then_some(())?;
        let (value, blobs) = folder.shelf.decode(json);
        for blob in blobs {
            let path = folder.shelf.path_of(blob.digest);
            if Blob::from_file(&path).ok()? != blob {
                let _ = fs::remove_file(path);
                return None;
            }
            touch(&path);
        }
        touch(&path);
        value.ok()
    }

    pub fn put(&self, key: Digest, value: &impl Serialize) {
        let Some(folder) = &self.0 else { return };
        let (Ok(json), blobs) = folder.shelf.encode(value) else {
            return;
        };
        for blob in blobs {
            let path = folder.shelf.path_of(blob.digest);
            if Blob::from_file(&path).is_ok_and(|kept| kept == blob) {
                touch(&path);
            } else if write_whole(&path, |file| io::copy(&mut blob.open()?, file).map(drop)).is_ok()
            {
                folder.count(blob.len);
            }
        }
        let entry = [&checksum(key, &json)[..], &json].concat();
        if write_whole(&folder.entry(key), |file| file.write_all(&entry)).is_ok() {
            folder.count(entry.len() as u64);
        }
    }
}

fn checksum(key: Digest, json: &[u8]) -> [u8; 32] {
    blake3::Hasher::new()
        .update(key.to_string().as_bytes())
        .update(json)
        .finalize()
        .into()
}

/// Marks a file as used, to within an hour.
fn touch(path: &Path) {
    let age = fs::metadata(path)
        .and_then(|found| found.modified())
        .ok()
        .and_then(|time| time.elapsed().ok());
    if age.is_some_and(|age| age > Duration::from_secs(3600)) {
        let _ = File::open(path).and_then(|file| file.set_modified(SystemTime::now()));
    }
}

impl Folder {
    fn entry(&self, key: Digest) -> PathBuf {
        self.path
            .join("entries")
            .join(Digest::of(&(BUILD, key)).to_string())
    }

    fn count(&self, bytes: u64) {
        if self.written.fetch_add(bytes.max(BLOCK), Ordering::Relaxed) > 16 << 20 {
            let _ = self.settle();
        }
    }

    /// Adds what this run wrote to the tally, which spares most runs a look at every file.
    fn settle(&self) -> io::Result<u64> {
        self.tally(|total| total.saturating_add(self.written.swap(0, Ordering::Relaxed)))
    }

    fn tally(&self, change: impl FnOnce(u64) -> u64) -> io::Result<u64> {
        let mut file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(self.path.join("size"))?;
        file.lock()?;
        let mut bytes = [0; 8];
        let total = change(
            file.read_exact(&mut bytes)
                .map_or(0, |()| u64::from_le_bytes(bytes)),
        );
        file.rewind()?;
        file.write_all(&total.to_le_bytes()).map(|()| total)
    }

    /// Removes files until three quarters of the bound is left: those unused longest, and among equals the largest.
    fn trim(&self) -> io::Result<u64> {
        let mut files = Vec::new();
        for entry in ["entries", "blobs"]
            .iter()
            .flat_map(|name| fs::read_dir(self.path.join(name)))
            .flatten()
        {
            let entry = entry?;
            let found = entry.metadata()?;
            let days = found.modified()?.elapsed().unwrap_or_default().as_secs() / 86_400;
            files.push((days, found.len().max(BLOCK), entry.path()));
        }
        files.sort();
        let mut total: u64 = files.iter().map(|(_, size, _)| size).sum();
        while let Some((_, size, path)) = files.pop().filter(|_| total > self.bound / 4 * 3) {
            fs::remove_file(path)?;
            total -= size;
        }
        self.tally(|_| total)
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if self.settle().is_ok_and(|total| total > self.bound) && self.users.try_lock().is_ok() {
            let _ = self.trim();
        }
    }
}
