//! Reads a part of a file, and leaves the file's own position alone.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::os::unix::fs::FileExt;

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
