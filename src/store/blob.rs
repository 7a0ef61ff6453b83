//! File contents that are known by their hash, wherever the bytes lie.

use super::digest::Digest;
use crate::support::error::{Context, Error, Result};
use crate::support::files::write_whole;
use bstr::ByteVec;
use flate2::read::GzDecoder;
use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::ops::Range;
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Contents up to this size are held in memory. Larger ones are streamed from disk.
pub const SMALL: u64 = 1 << 20;

const BUFFER_BYTES: usize = 1 << 16;

/// Files by their relative path.
pub type Files = BTreeMap<String, Blob>;

#[derive(Clone, Debug)]
pub struct Blob {
    pub digest: Digest,
    pub len: u64,
    pub(super) place: Place,
}

#[derive(Clone, Debug)]
pub(super) enum Place {
    Memory(Arc<[u8]>),
    /// A file of the user's, which is opened each time that it is needed.
    File(PathBuf),
    /// A file that is held open, and so can be read after its name is gone. Its space is freed
    /// with the last blob that holds it.
    Open(Arc<File>),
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
            digest: Digest::of_bytes(bytes),
            len: bytes.len() as u64,
            place: Place::Memory(bytes.into()),
        }
    }

    /// The contents of a file. A large one is read again when needed, so it must stay where it is.
    pub fn from_file(path: &Path) -> io::Result<Blob> {
        if !fs::metadata(path)?.is_file() {
            return Err(io::Error::other("it is not a plain file"));
        }

        let mut blob = Blob::from_open_file(File::open(path)?)?;
        if let Place::Open(_) = blob.place {
            blob.place = Place::File(path.to_owned());
        }
        Ok(blob)
    }

    /// The contents of a file that may be deleted while the blob lives.
    pub(super) fn from_open_file(file: File) -> io::Result<Blob> {
        let len = file.metadata()?.len();
        if len <= SMALL {
            let mut bytes = vec![0; len as usize];
            file.read_exact_at(&mut bytes, 0)?;
            return Ok(Blob::new(bytes));
        }

        let (digest, len) = Digest::of_stream(Slice::new(&file, 0..len))?;
        Ok(Blob {
            digest,
            len,
            place: Place::Open(Arc::new(file)),
        })
    }

    pub fn open(&self) -> io::Result<Box<dyn BufRead + '_>> {
        let reader: Box<dyn Read> = match &self.place {
            Place::Memory(bytes) => return Ok(Box::new(&bytes[..])),
            Place::File(path) => Box::new(File::open(path)?),
            Place::Open(file) => Box::new(Slice::new(file, 0..self.len)),
            Place::Gzip(path) => Box::new(GzDecoder::new(File::open(path)?)),
        };
        Ok(Box::new(BufReader::with_capacity(BUFFER_BYTES, reader)))
    }

    /// Writes the contents to a file, inside the kernel where the system can do that.
    pub fn copy_to(&self, mut target: &File) -> io::Result<u64> {
        match &self.place {
            Place::Memory(bytes) => target.write_all(bytes).map(|()| self.len),
            Place::File(path) => io::copy(&mut File::open(path)?, &mut target),
            #[cfg(target_os = "linux")]
            Place::Open(file) => {
                // Other threads read the same descriptor, so its own position must not be used.
                let mut copied = 0;
                while rustix::fs::sendfile(target, file, Some(&mut copied), 1 << 30)? > 0 {}
                Ok(copied)
            }
            _ => io::copy(&mut self.open()?, &mut target),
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

    /// The contents as UTF-8, with a stand-in for each invalid byte.
    pub fn text(&self) -> Result<String> {
        Ok(self.bytes()?.into_string_lossy())
    }
}

/// Reads a part of a file, and leaves the file's own position alone.
pub struct Slice<'a> {
    file: &'a File,
    left: Range<u64>,
}

impl<'a> Slice<'a> {
    pub fn new(file: &'a File, range: Range<u64>) -> Slice<'a> {
        Slice { file, left: range }
    }
}

impl Read for Slice<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.left.end.saturating_sub(self.left.start);
        let most = left.min(buffer.len() as u64) as usize;
        if most == 0 {
            return Ok(0);
        }

        let count = self.file.read_at(&mut buffer[..most], self.left.start)?;
        self.left.start += count as u64;
        Ok(count)
    }
}

/// The files of all the layers. Where two have one name, the later layer's wins.
pub fn overlay<'a>(layers: impl IntoIterator<Item = &'a Files>) -> Files {
    let mut files = Files::new();
    for layer in layers {
        files.extend(layer.clone());
    }
    files
}

/// Writes `files` into a folder that is new or empty, so that nothing of the user's is overwritten.
pub fn write_folder(
    path: &Path,
    files: &Files,
    is_executable: impl Fn(&str) -> bool,
) -> Result<()> {
    let is_empty = fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none());
    if path.exists() && !is_empty {
        let problem = "this exists already. Name a new or empty folder";
        return Err(Error::in_file(path, problem));
    }

    for (name, blob) in files {
        write_whole(&path.join(name), |file| {
            if is_executable(name) {
                file.get_ref()
                    .set_permissions(Permissions::from_mode(0o755))?;
            }
            blob.copy_to(file.get_ref()).map(drop)
        })?;
    }
    Ok(())
}
