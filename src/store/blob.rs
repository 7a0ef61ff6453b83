//! File contents that are known by their hash, wherever the bytes lie.

use super::digest::Digest;
use super::scratch::{Scratch, ScratchFile};
use crate::support::error::{Context, Error, Result};
use crate::support::files::{is_new_or_empty, write_whole};
use bstr::ByteVec;
use flate2::read::GzDecoder;
use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::os::unix::fs::PermissionsExt;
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
    /// A temporary file, which goes with the last blob that holds it.
    Scratch(Arc<ScratchFile>),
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
        let found = fs::metadata(path)?;
        if !found.is_file() {
            return Err(io::Error::other("it is not a plain file"));
        }
        if found.len() <= SMALL {
            return Ok(Blob::new(fs::read(path)?));
        }

        let (digest, len) = Digest::of_stream(File::open(path)?)?;
        let place = Place::File(path.to_owned());
        Ok(Blob { digest, len, place })
    }

    /// The contents of a file that may be deleted while the blob lives, but is never written to.
    pub(super) fn from_passing_file(path: &Path, scratch: &Scratch) -> io::Result<Blob> {
        if fs::metadata(path)?.len() <= SMALL {
            return Blob::from_file(path);
        }

        let own = scratch.fresh_file();
        // A link cannot reach another file system.
        if fs::hard_link(path, &own.path).is_err() {
            fs::copy(path, &own.path)?;
        }
        Blob::from_scratch_file(own)
    }

    /// Takes in a stream of any length: a short one into memory, a long one into a temporary file.
    pub fn from_stream(mut reader: impl Read, scratch: &Scratch) -> io::Result<Blob> {
        let mut start = Vec::new();
        reader.by_ref().take(SMALL + 1).read_to_end(&mut start)?;
        if start.len() as u64 <= SMALL {
            return Ok(Blob::new(start));
        }

        Blob::written(scratch, |file| {
            file.write_all(&start)?;
            io::copy(&mut reader, file).map(drop)
        })
    }

    /// Takes in all that `write` writes.
    pub fn written(
        scratch: &Scratch,
        write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> io::Result<Blob> {
        let own = scratch.fresh_file();
        let mut file = BufWriter::new(File::create_new(&own.path)?);
        write(&mut file)?;
        file.flush()?;
        Blob::from_scratch_file(own)
    }

    fn from_scratch_file(own: ScratchFile) -> io::Result<Blob> {
        let mut blob = Blob::from_file(&own.path)?;
        if let Place::File(_) = blob.place {
            blob.place = Place::Scratch(Arc::new(own));
        }
        Ok(blob)
    }

    pub fn open(&self) -> io::Result<Box<dyn BufRead + '_>> {
        let reader: Box<dyn Read> = match &self.place {
            Place::Memory(bytes) => return Ok(Box::new(&bytes[..])),
            Place::File(path) => Box::new(File::open(path)?),
            Place::Scratch(own) => Box::new(File::open(&own.path)?),
            Place::Gzip(path) => Box::new(GzDecoder::new(File::open(path)?)),
        };
        Ok(Box::new(BufReader::with_capacity(BUFFER_BYTES, reader)))
    }

    /// Writes the contents to a file, inside the kernel where the system can do that.
    pub fn copy_to(&self, mut target: &File) -> io::Result<u64> {
        match &self.place {
            Place::Memory(bytes) => target.write_all(bytes).map(|()| self.len),
            Place::File(path) => io::copy(&mut File::open(path)?, &mut target),
            Place::Scratch(own) => io::copy(&mut File::open(&own.path)?, &mut target),
            Place::Gzip(_) => io::copy(&mut self.open()?, &mut target),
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

/// The files of all the layers. Where two have one name, the later layer's wins.
pub fn overlay<'a>(layers: impl IntoIterator<Item = &'a Files>) -> Files {
    let mut files = Files::new();
    for layer in layers {
        files.extend(layer.clone());
    }
    files
}

/// Removes the files whose names are wanted, and gives them.
pub fn take_out(files: &mut Files, is_wanted: impl Fn(&str) -> bool) -> Files {
    let all = std::mem::take(files).into_iter();
    let (taken, left) = all.partition(|(name, _)| is_wanted(name));
    *files = left;
    taken
}

/// Writes `files` into a folder that is new or empty, so that nothing of the user's is overwritten.
pub fn write_folder(
    path: &Path,
    files: &Files,
    is_executable: impl Fn(&str) -> bool,
) -> Result<()> {
    if !is_new_or_empty(path) {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_stream_lies_in_a_file_that_goes_with_the_blob() {
        let scratch = Scratch::new().unwrap();
        let folder = scratch.private();
        let contents = vec![7; SMALL as usize + 1];

        let first = Blob::from_stream(&contents[..], &scratch).unwrap();
        let second = Blob::from_stream(&contents[..], &scratch).unwrap();
        drop((scratch, first));

        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        assert_eq!(second.bytes().unwrap(), contents);
        assert_eq!(second.digest, Digest::of_bytes(&contents));
        drop(second);
        assert!(!folder.exists());
    }
}
