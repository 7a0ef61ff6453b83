//! Holds what is unpacked from one hand-in: in memory while that is little, and otherwise in a
//! temporary file with no name. Nothing is ever written under a name that a student chose.

use crate::support::parallel::lock;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex};
use tempfile::SpooledTempFile;

const MAX_IN_MEMORY: usize = 16 << 20;

pub struct Spool {
    file: Arc<Mutex<SpooledTempFile>>,
    length: u64,
}

/// A stretch of a spool, which reads like a file of its own.
#[derive(Clone)]
pub struct Spooled {
    file: Arc<Mutex<SpooledTempFile>>,
    start: u64,
    length: u64,
    position: u64,
}

pub enum SpoolError {
    /// The stream is at fault.
    Reading(io::Error),
    /// The machine is.
    Writing(io::Error),
}

impl Spool {
    pub fn new() -> Spool {
        Spool {
            file: Arc::new(Mutex::new(SpooledTempFile::new(MAX_IN_MEMORY))),
            length: 0,
        }
    }

    /// Adds all of a stream, which may itself be read from this spool.
    pub fn add(&mut self, mut stream: impl Read) -> Result<Spooled, SpoolError> {
        let start = self.length;
        let mut buffer = [0; 32 << 10];
        loop {
            let count = stream.read(&mut buffer).map_err(SpoolError::Reading)?;
            if count == 0 {
                break;
            }
            self.append(&buffer[..count]).map_err(SpoolError::Writing)?;
        }

        Ok(Spooled {
            file: Arc::clone(&self.file),
            start,
            length: self.length - start,
            position: 0,
        })
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        let mut file = lock(&self.file);
        file.seek(SeekFrom::Start(self.length))?;
        file.write_all(bytes)?;
        self.length += bytes.len() as u64;
        Ok(())
    }
}

impl Spooled {
    pub fn size(&self) -> u64 {
        self.length
    }
}

impl Read for Spooled {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.length {
            return Ok(0);
        }

        let mut file = lock(&self.file);
        file.seek(SeekFrom::Start(self.start + self.position))?;
        let count = (&mut *file)
            .take(self.length - self.position)
            .read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Spooled {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.length.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stretch_reads_only_its_own_bytes_even_while_the_spool_grows() {
        let mut spool = Spool::new();
        let mut first = spool.add(&b"first"[..]).ok().unwrap();
        let copy = spool.add(first.clone()).ok().unwrap();
        spool.add(&b"last"[..]).ok().unwrap();

        first.seek(SeekFrom::End(-2)).unwrap();
        assert_eq!(io::read_to_string(first).unwrap(), "st");
        assert_eq!(io::read_to_string(copy).unwrap(), "first");
    }
}
