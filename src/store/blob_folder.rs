//! Storing a value that holds blobs: as JSON that names them, beside a folder of their bytes.
//!
//! Serde has no way to pass the folder down to a field. So the folder, and the blobs that are met,
//! travel in a thread-local.

use super::blob::{Blob, Place};
use super::digest::Digest;
use super::scratch::Scratch;
use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::cell::RefCell;
use std::io;
use std::path::PathBuf;

/// A folder of blobs, each in a file that is named by its hash.
#[derive(Clone)]
pub struct BlobFolder {
    pub path: PathBuf,
    pub packing: Packing,
}

#[derive(Clone)]
pub enum Packing {
    /// As in the cache. A blob is checked against its hash when it is decoded, and from then on
    /// does not need the folder: a large one gets a name of its own in the scratch folder.
    Plain(Scratch),
    /// As in a handout. A blob's file is read only when it is needed.
    Gzip,
}

/// The encoding or decoding that is under way on a thread.
struct Visit {
    folder: BlobFolder,
    met: Vec<Blob>,
}

thread_local! {
    static VISIT: RefCell<Option<Visit>> = const { RefCell::new(None) };
}

impl BlobFolder {
    pub fn path_of(&self, digest: Digest) -> PathBuf {
        match self.packing {
            Packing::Plain(_) => self.path.join(digest.to_string()),
            Packing::Gzip => self.path.join(format!("{digest}.gz")),
        }
    }

    /// The value's JSON, and the blobs that must be put in the folder for it.
    pub fn encode(&self, value: &impl Serialize) -> serde_json::Result<(Vec<u8>, Vec<Blob>)> {
        self.visit(|| serde_json::to_vec(value))
    }

    /// The value, and the blobs in it.
    pub fn decode<T: DeserializeOwned>(&self, json: &[u8]) -> serde_json::Result<(T, Vec<Blob>)> {
        self.visit(|| serde_json::from_slice(json))
    }

    /// The blob of this hash.
    pub(super) fn blob(&self, digest: Digest, len: u64) -> io::Result<Blob> {
        let path = self.path_of(digest);
        match &self.packing {
            Packing::Gzip => Ok(Blob {
                digest,
                len,
                place: Place::Gzip(path),
            }),
            Packing::Plain(scratch) => {
                let blob = Blob::from_passing_file(&path, scratch)?;
                if blob.digest != digest {
                    return Err(io::Error::other("its contents have changed"));
                }
                Ok(blob)
            }
        }
    }

    fn visit<T>(
        &self,
        work: impl FnOnce() -> serde_json::Result<T>,
    ) -> serde_json::Result<(T, Vec<Blob>)> {
        VISIT.set(Some(Visit {
            folder: self.clone(),
            met: Vec::new(),
        }));
        let result = work();
        let met = VISIT.take().map(|visit| visit.met).unwrap_or_default();
        Ok((result?, met))
    }
}

/// What stands for a blob in JSON.
#[derive(Serialize, Deserialize)]
struct BlobName {
    blake3: Digest,
    bytes: u64,
}

impl Serialize for Blob {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        VISIT.with_borrow_mut(|visit| {
            if let Some(visit) = visit {
                visit.met.push(self.clone());
            }
        });
        BlobName {
            blake3: self.digest,
            bytes: self.len,
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Blob {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = BlobName::deserialize(deserializer)?;
        VISIT.with_borrow_mut(|visit| {
            let Some(visit) = visit else {
                return Err(de::Error::custom("a blob is read only through its folder"));
            };
            let blob = visit
                .folder
                .blob(name.blake3, name.bytes)
                .map_err(de::Error::custom)?;
            visit.met.push(blob.clone());
            Ok(blob)
        })
    }
}
