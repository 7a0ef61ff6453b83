//! File contents that are known by their hash, wherever the bytes lie.

use crate::support::error::{Context, Result};
use flate2::read::GzDecoder;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tempfile::TempPath;

/// Contents up to this size are held in memory; larger ones are streamed from disk.
pub const SMALL: u64 = 1 << 20;

/// Files by their relative path.
pub type Files = BTreeMap<String, Blob>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Digest(blake3::Hash);

impl Digest {
    /// The first 64 bits.
    pub fn number(self) -> u64 {
        self.0
            .as_bytes()
            .iter()
            .take(8)
            .fold(0, |number, &byte| number << 8 | u64::from(byte))
    }

    /// The hash of all that is left to read, and its length.
    pub fn of_stream(reader: impl Read) -> io::Result<(Digest, u64)> {
        let mut hasher = blake3::Hasher::new();
        hasher.update_reader(reader)?;
        Ok((Digest(hasher.finalize()), hasher.count()))
    }

    /// The hash of a value's JSON, in which each blob stands as its own hash.
    pub fn of(value: &impl Serialize) -> Digest {
        let json = serde_json::to_vec(value).expect("every hashed type has string keys");
        Digest(blake3::hash(&json))
    }
}

impl Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.to_hex())
    }
}

impl Serialize for Digest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0.to_hex())
    }
}

impl<'de> Deserialize<'de> for Digest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        blake3::Hash::from_hex(String::deserialize(deserializer)?)
            .map(Digest)
            .map_err(serde::de::Error::custom)
    }
}

#[derive(Clone, Debug)]
pub struct Blob {
    pub digest: Digest,
    pub len: u64,
    pub(super) place: Place,
}

#[derive(Clone, Debug)]
pub(super) enum Place {
    Memory(Arc<[u8]>),
    File(PathBuf),
    /// A scratch file, which goes with the last blob that names it.
    Scratch(Arc<TempPath>),
    Gzip(PathBuf),
}

impl PartialEq for Blob {
    fn eq(&self, other: &Blob) -> bool {
        self.digest == other.digest
    }
}

impl Blob {
    pub fn new(bytes: impl AsRef<[u8]>) -> Blob {
        let bytes = bytes.as_ref();
        Blob {
            digest: Digest(blake3::hash(bytes)),
            len: bytes.len() as u64,
            place: Place::Memory(bytes.into()),
        }
    }

    /// The contents of a file. A large one is read again when it is needed, so it must stay where it is.
    pub fn from_file(path: &Path) -> io::Result<Blob> {
        let metadata = std::fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a plain file"));
        }
        if metadata.len() <= SMALL {
            return std::fs::read(path).map(Blob::new);
        }
        let (digest, len) = Digest::of_stream(File::open(path)?)?;
        Ok(Blob {
            digest,
            len,
            place: Place::File(path.to_owned()),
        })
    }

    pub fn open(&self) -> io::Result<Box<dyn BufRead + '_>> {
        let buffered = |reader: Box<dyn Read>| Box::new(BufReader::with_capacity(1 << 16, reader));
        Ok(match &self.place {
            Place::Memory(bytes) => Box::new(&bytes[..]),
            Place::File(path) => buffered(Box::new(File::open(path)?)),
            Place::Scratch(path) => buffered(Box::new(File::open(&**path)?)),
            Place::Gzip(path) => buffered(Box::new(GzDecoder::new(File::open(path)?))),
        })
    }

    /// Writes the contents to a file, without passing them through this process where the system can do that.
    pub fn copy_to(&self, mut file: &File) -> io::Result<u64> {
        match &self.place {
            Place::File(path) => io::copy(&mut File::open(path)?, &mut file),
            Place::Scratch(path) => io::copy(&mut File::open(&**path)?, &mut file),
            Place::Memory(bytes) => io::Write::write_all(&mut file, bytes).map(|()| self.len),
            Place::Gzip(_) => io::copy(&mut self.open()?, &mut file),
        }
    }

    /// At most the first `most` bytes.
    pub fn start(&self, most: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(self.len.min(most) as usize);
        self.open()
            .and_then(|reader| reader.take(most).read_to_end(&mut bytes))
            .or_grader("read a stored file")?;
        Ok(bytes)
    }

    pub fn bytes(&self) -> Result<Vec<u8>> {
        self.start(u64::MAX)
    }

    /// The contents as text, with a stand-in for each invalid byte.
    pub fn text(&self) -> Result<String> {
        self.bytes().map(|bytes| {
            String::from_utf8(bytes)
                .unwrap_or_else(|e| String::from_utf8_lossy(e.as_bytes()).into())
        })
    }
}
