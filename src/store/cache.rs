//! Builds, reference answers and verdicts, kept under the hash of all that can change them.
//!
//! The cache only ever saves time: an entry that is missing, damaged or cannot be written is a
//! miss. A value that was read from it does not need its files any more. So any process may trim
//! the cache at any time, while others use it.

use super::blob::Blob;
use super::blob_folder::{BlobFolder, Packing};
use super::digest::Digest;
use super::scratch::Scratch;
use crate::support::files::{read_bounded, write_whole};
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

const MAX_ENTRY_BYTES: u64 = 64 << 20;

/// The most that a process writes before it adds that to the tally on disk.
const MAX_UNCOUNTED: u64 = 16 << 20;

/// The default keeps nothing.
#[derive(Default)]
pub struct Cache(Option<CacheFolder>);

struct CacheFolder {
    path: PathBuf,
    blobs: BlobFolder,
    bound: u64,
    /// Bytes that were written, and are not yet in the tally.
    uncounted: AtomicU64,
}

impl Cache {
    pub fn open(path: &Path, bound: Size, scratch: &Scratch) -> io::Result<Cache> {
        // Everything lies one level down, so that trimming can never touch a file of the user's.
        let path = path.join("fairmark-cache");
        fs::DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(&path)?;

        // Shows at once whether the folder can be written.
        Tally::open(&path)?;

        let blobs = BlobFolder {
            path: path.join("blobs"),
            packing: Packing::Plain(scratch.clone()),
        };
        Ok(Cache(Some(CacheFolder {
            path,
            blobs,
            bound: bound.0,
            uncounted: AtomicU64::new(0),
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
        let bytes = read_bounded(&path, MAX_ENTRY_BYTES).ok()?;
        let (sum, json) = bytes.split_first_chunk()?;
        if checksum(key, json) != *sum {
            return None;
        }

        let (value, blobs) = folder.blobs.decode(json).ok()?;
        for blob in blobs {
            mark_as_used(&folder.blobs.path_of(blob.digest));
        }
        mark_as_used(&path);
        Some(value)
    }

    pub fn put(&self, key: Digest, value: &impl Serialize) {
        let Some(folder) = &self.0 else { return };
        let Ok((json, blobs)) = folder.blobs.encode(value) else {
            return;
        };

        for blob in &blobs {
            folder.put_blob(blob);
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

/// Sets a file's time to now, unless it is under an hour old.
fn mark_as_used(path: &Path) {
    let Ok(found) = fs::metadata(path) else {
        return;
    };
    if age(&found) > Duration::from_secs(3600) {
        let _ = File::open(path).and_then(|file| file.set_modified(SystemTime::now()));
    }
}

fn age(found: &fs::Metadata) -> Duration {
    let modified = found.modified().ok();
    modified
        .and_then(|time| time.elapsed().ok())
        .unwrap_or_default()
}

/// A file of the cache. Those that sort last are the first to be trimmed.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct CachedFile {
    days_unused: u64,
    bytes: u64,
    path: PathBuf,
}

impl CacheFolder {
    fn entry(&self, key: Digest) -> PathBuf {
        self.path
            .join("entries")
            .join(Digest::of(&(BUILD, key)).to_string())
    }

    fn put_blob(&self, blob: &Blob) {
        let path = self.blobs.path_of(blob.digest);
        if self.blobs.blob(blob.digest, blob.len).is_ok() {
            mark_as_used(&path);
        } else if write_whole(&path, |file| blob.copy_to(file.get_ref()).map(drop)).is_ok() {
            self.count(blob.len);
        }
    }

    /// Notes a file that was written. Now and then, holds the cache to its bound.
    fn count(&self, bytes: u64) {
        let bytes = bytes.max(BLOCK);
        let uncounted = self.uncounted.fetch_add(bytes, Ordering::Relaxed) + bytes;
        if uncounted > MAX_UNCOUNTED.min(self.bound / 8) {
            let _ = self.hold_to_bound();
        }
    }

    fn hold_to_bound(&self) -> io::Result<()> {
        let mut tally = Tally::open(&self.path)?;
        let written = self.uncounted.swap(0, Ordering::Relaxed);
        let mut total = tally.lock_and_read()?.saturating_add(written);
        if total > self.bound {
            total = self.trim();
        }
        tally.write(total)
    }

    /// Removes files until three quarters of the bound is left, and gives the size that remains.
    fn trim(&self) -> u64 {
        let mut files = self.files();
        files.sort();
        let mut total: u64 = files.iter().map(|file| file.bytes).sum();
        let before = total;

        for file in files.iter().rev() {
            if total <= self.bound / 4 * 3 {
                break;
            }
            if fs::remove_file(&file.path).is_ok() {
                total -= file.bytes;
            }
        }
        tracing::info!("trimmed the cache from {} to {}", Size(before), Size(total));
        total
    }

    fn files(&self) -> Vec<CachedFile> {
        let mut files = Vec::new();
        for folder in ["entries", "blobs"] {
            let Ok(entries) = fs::read_dir(self.path.join(folder)) else {
                continue;
            };
            for entry in entries.flatten() {
                // Another process may have renamed it by now.
                let Ok(found) = entry.metadata() else {
                    continue;
                };
                files.push(CachedFile {
                    days_unused: age(&found).as_secs() / 86_400,
                    bytes: found.len().max(BLOCK),
                    path: entry.path(),
                });
            }
        }
        files
    }
}

impl Drop for CacheFolder {
    fn drop(&mut self) {
        let _ = self.hold_to_bound();
    }
}

/// The file that holds the cache's size, which spares most runs a look at every file.
struct Tally(File);

impl Tally {
    fn open(folder: &Path) -> io::Result<Tally> {
        let file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(folder.join("size"))?;
        Ok(Tally(file))
    }

    /// Other threads and processes wait until this tally is dropped.
    fn lock_and_read(&mut self) -> io::Result<u64> {
        self.0.lock()?;
        let mut bytes = [0; 8];
        match self.0.read_exact(&mut bytes) {
            Ok(()) => Ok(u64::from_le_bytes(bytes)),
            Err(_) => Ok(0),
        }
    }

    fn write(&mut self, total: u64) -> io::Result<()> {
        self.0.rewind()?;
        self.0.write_all(&total.to_le_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::blob::SMALL;
    use tempfile::TempDir;

    fn open(bound: Size) -> (TempDir, Cache) {
        let folder = tempfile::tempdir().unwrap();
        let cache = open_in(&folder, bound);
        (folder, cache)
    }

    fn open_in(folder: &TempDir, bound: Size) -> Cache {
        Cache::open(folder.path(), bound, &Scratch::new().unwrap()).unwrap()
    }

    fn files(cache: &Cache) -> Vec<CachedFile> {
        cache.0.as_ref().unwrap().files()
    }

    fn key(number: u32) -> Digest {
        Digest::of(&number)
    }

    #[test]
    fn a_value_comes_back_with_its_blobs() {
        let (_folder, cache) = open(Size::mib(1));
        cache.put(key(1), &("name", Blob::new("contents")));

        let (name, blob): (String, Blob) = cache.get(key(1)).unwrap();
        assert_eq!(
            (name, blob.text().unwrap()),
            ("name".into(), "contents".into())
        );
        assert!(cache.get::<(String, Blob)>(key(2)).is_none());
    }

    #[test]
    fn damage_to_any_file_is_a_miss_that_the_next_put_repairs() {
        let (_folder, cache) = open(Size::mib(1));
        cache.put(key(1), &Blob::new("contents"));
        assert_eq!(files(&cache).len(), 2);

        for file in files(&cache) {
            let mut bytes = fs::read(&file.path).unwrap();
            bytes[0] ^= 1;
            fs::write(&file.path, bytes).unwrap();
            assert!(cache.get::<Blob>(key(1)).is_none());

            cache.put(key(1), &Blob::new("contents"));
            assert_eq!(cache.get(key(1)), Some(Blob::new("contents")));
        }
    }

    #[test]
    fn it_stays_near_its_bound_while_it_and_another_user_are_open() {
        let (folder, cache) = open(Size::mib(1));
        let _other = open_in(&folder, Size::mib(1));

        for number in 0..100 {
            cache.put(key(number), &Blob::new(vec![number as u8; 50_000]));
            let total: u64 = files(&cache).iter().map(|file| file.bytes).sum();
            assert!(
                total <= (1 << 20) * 9 / 8,
                "{total} bytes after {number} entries"
            );
        }
    }

    #[test]
    fn what_was_unused_longest_goes_first() {
        let (_folder, cache) = open(Size(20 * BLOCK));
        cache.put(key(0), &"old");
        let last_week = SystemTime::now() - Duration::from_secs(7 * 86_400);
        File::open(&files(&cache)[0].path)
            .unwrap()
            .set_modified(last_week)
            .unwrap();

        for number in 1..25 {
            cache.put(key(number), &"new, and somewhat larger");
        }

        assert!(!cache.has(key(0)));
        assert!(files(&cache).len() >= 15);
    }

    #[test]
    fn a_blob_that_is_in_use_outlasts_a_trim() {
        let (folder, cache) = open(Size::mib(64));
        let contents = vec![7; SMALL as usize + 1];
        cache.put(key(1), &Blob::new(&contents));
        let in_use: Blob = cache.get(key(1)).unwrap();

        open_in(&folder, Size(1)).put(key(2), &"trims it all");

        assert!(files(&cache).is_empty());
        assert_eq!(in_use.bytes().unwrap(), contents);
        let copy = tempfile::NamedTempFile::new().unwrap();
        in_use.copy_to(copy.as_file()).unwrap();
        assert_eq!(fs::read(copy.path()).unwrap(), contents);
    }
}
