//! How much of a hand-in is read before it is refused.

use std::io::Read;

pub const MAX_FILES: usize = 10_000;

/// Of one archive as it is packed, and of all that is unpacked or read from one hand-in.
const MAX_BYTES: u64 = 64 << 20;

/// How many more bytes may be read.
pub struct Budget(u64);

impl Budget {
    pub fn full() -> Budget {
        Budget(MAX_BYTES)
    }

    pub fn of(bytes: usize) -> Budget {
        Budget(bytes as u64)
    }

    /// Fails if so many bytes are not left.
    pub fn check(&self, bytes: u64) -> Result<(), String> {
        if bytes > self.0 {
            return Err("the hand-in is over the limit of 64 MiB".into());
        }
        Ok(())
    }

    pub fn spend(&mut self, bytes: usize) {
        self.0 = self.0.saturating_sub(bytes as u64);
    }

    /// All of a stream, whose length is taken off the budget.
    pub fn read(&mut self, reader: impl Read) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        reader
            .take(self.0 + 1)
            .read_to_end(&mut bytes)
            .map_err(|cause| format!("it is damaged ({cause})"))?;

        self.check(bytes.len() as u64)?;
        self.spend(bytes.len());
        Ok(bytes)
    }
}
