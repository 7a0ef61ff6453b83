//! How much of a hand-in is read before it is refused.

use std::io::Read;

/// Litter and build output are not counted.
pub const MAX_FILES: usize = 10_000;

/// Of the files that are read to be graded.
pub const MAX_BYTES: u64 = 64 << 20;

/// Of a download, or of all the folders and archives of one hand-in, with their litter.
pub const MAX_ENTRIES: usize = 500_000;

/// Of a hand-in's archives, and of all that is unpacked on the way through them.
const MAX_UNPACKED_BYTES: u64 = 1 << 30;

pub const TOO_LARGE: &str = "the hand-in is over the limit of 64 MiB";

/// What is left of the limits of one hand-in.
pub struct Budget {
    bytes: u64,
    unpacked_bytes: u64,
    entries: usize,
}

impl Budget {
    pub fn full() -> Budget {
        Budget {
            bytes: MAX_BYTES,
            unpacked_bytes: MAX_UNPACKED_BYTES,
            entries: MAX_ENTRIES,
        }
    }

    /// Counts bytes that are held in memory.
    pub fn keep(&mut self, bytes: u64) -> Result<(), String> {
        self.bytes = self.bytes.checked_sub(bytes).ok_or(TOO_LARGE)?;
        Ok(())
    }

    /// Counts bytes of an archive that are only passed through.
    pub fn unpack(&mut self, bytes: u64) -> Result<(), String> {
        let why = "the hand-in is too large. The limits are 1 GiB for its archives and what they \
                   unpack to, and 64 MiB for the files to grade";
        self.unpacked_bytes = self.unpacked_bytes.checked_sub(bytes).ok_or(why)?;
        Ok(())
    }

    pub fn count_entries(&mut self, entries: usize) -> Result<(), String> {
        let why = "the hand-in has too many entries. The limits are 500,000 in all, and \
                   10,000 files that are not litter";
        self.entries = self.entries.checked_sub(entries).ok_or(why)?;
        Ok(())
    }

    /// All of a stream, whose length is taken off the budget.
    pub fn read(&mut self, reader: impl Read) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        reader
            .take(self.bytes + 1)
            .read_to_end(&mut bytes)
            .map_err(|cause| format!("it is damaged ({cause})"))?;

        self.keep(bytes.len() as u64)?;
        Ok(bytes)
    }
}
