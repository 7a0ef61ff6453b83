//! Storing a value that holds blobs: as JSON that names them, beside a folder that holds their bytes.
//!
//! Serde has no way to pass the folder down to a field, so the folder and the blobs met travel in a thread-local.

use super::blob::{Blob, Digest, Place};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::cell::RefCell;
use std::path::PathBuf;

/// A folder of blobs, each in a file that is named by its hash.
#[derive(Clone)]
pub struct Shelf {
    pub folder: PathBuf,
    pub compressed: bool,
}

thread_local! {
    static VISIT: RefCell<Option<(Shelf, Vec<Blob>)>> = const { RefCell::new(None) };
}

impl Shelf {
    pub fn path_of(&self, digest: Digest) -> PathBuf {
        self.folder.join(format!(
            "{digest}{}",
            if self.compressed { ".gz" } else { "" }
        ))
    }

    /// The value's JSON, and the blobs that must be put on the shelf for it.
    pub fn encode(&self, value: &impl Serialize) -> (serde_json::Result<Vec<u8>>, Vec<Blob>) {
        self.visit(|| serde_json::to_vec(value))
    }

    /// The value, and the blobs in it, whose bytes are taken to be on the shelf.
    pub fn decode<T: DeserializeOwned>(&self, json: &[u8]) -> (serde_json::Result<T>, Vec<Blob>) {
        self.visit(|| serde_json::from_slice(json))
    }

    fn visit<T>(&self, work: impl FnOnce() -> T) -> (T, Vec<Blob>) {
        VISIT.set(Some((self.clone(), Vec::new())));
        (
            work(),
            VISIT.take().map(|(_, blobs)| blobs).unwrap_or_default(),
        )
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    blake3: Digest,
    bytes: u64,
}

impl Serialize for Blob {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        VISIT.with_borrow_mut(|visit| {
            visit
                .iter_mut()
                .for_each(|(_, blobs)| blobs.push(self.clone()))
        });
        Stored {
            blake3: self.digest,
            bytes: self.len,
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Blob {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored {
            blake3: digest,
            bytes: len,
        } = Stored::deserialize(deserializer)?;
        VISIT.with_borrow_mut(|visit| {
            let (shelf, blobs) = visit
                .as_mut()
                .ok_or_else(|| serde::de::Error::custom("a blob needs a shelf"))?;
            let path = shelf.path_of(digest);
            let blob = Blob {
                digest,
                len,
                place: if shelf.compressed {
                    Place::Gzip(path)
                } else {
                    Place::File(path)
                },
            };
            blobs.push(blob.clone());
            Ok(blob)
        })
    }
}
