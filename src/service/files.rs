//! Uploaded files and handouts, each kept once under its hash.

use crate::store::{Blob, Digest, Files};
use crate::support::error::{Context, Error, Result};
use crate::support::files::write_durably;
use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::PathBuf;

/// Files by their names, as the database holds them.
pub type Listed = BTreeMap<String, Digest>;

pub struct FileStore(pub PathBuf);

impl FileStore {
    fn path_of(&self, digest: Digest) -> PathBuf {
        self.0.join(digest.to_string())
    }

    /// It outlasts a power cut once this has returned.
    pub fn put(&self, blob: &Blob) -> Result<Digest> {
        if self.get(blob.digest).is_ok() {
            // Another upload may have renamed it just now, and not yet have synced the folder.
            let _ = File::open(&self.0).and_then(|folder| folder.sync_all());
        } else {
            write_durably(&self.path_of(blob.digest), |file| {
                io::copy(&mut blob.open()?, file).map(drop)
            })?;
        }
        Ok(blob.digest)
    }

    pub fn put_all(&self, files: &Files) -> Result<Listed> {
        let mut listed = Listed::new();
        for (name, blob) in files {
            listed.insert(name.clone(), self.put(blob)?);
        }
        Ok(listed)
    }

    pub fn get(&self, digest: Digest) -> Result<Blob> {
        let path = self.path_of(digest);
        let blob = Blob::from_file(&path).or_grader(format_args!("read {}", path.display()))?;
        if blob.digest != digest {
            let path = path.display();
            return Err(Error::Grader(format!(
                "{path} is damaged. Copy it from a backup"
            )));
        }
        Ok(blob)
    }

    pub fn open(&self, digest: Digest) -> Result<File> {
        let path = self.path_of(digest);
        File::open(&path).or_grader(format_args!("read {}", path.display()))
    }

    pub fn get_all(&self, listed: &Listed) -> Result<Files> {
        let mut files = Files::new();
        for (name, digest) in listed {
            files.insert(name.clone(), self.get(*digest)?);
        }
        Ok(files)
    }
}
