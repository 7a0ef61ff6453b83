//! Reads a file of inputs or answers as its author meant it. An editor's byte-order mark or CRLF
//! would otherwise fail the whole class.

use crate::check::resolver::Resolver;
use crate::store::Blob;
use crate::support::decoding::{self, SavedAs};
use crate::support::error::{Context, Result};
use bstr::ByteSlice;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;

/// How much of a file is searched for signs of an editor.
const SEARCHED: u64 = 1 << 20;

pub struct TextFiles<'a> {
    pub resolver: &'a Resolver<'a>,
    /// Take every file byte for byte.
    pub verbatim: bool,
}

impl TextFiles<'_> {
    /// `path` names the file in a warning.
    pub fn as_meant(&self, path: &Path, saved: Blob) -> Result<Blob> {
        if self.verbatim {
            return Ok(saved);
        }

        let start = saved.start(SEARCHED)?;
        let is_binary = start.contains(&0);
        if is_in_legacy_encoding(&start) {
            self.resolver.warn(format!(
                "{} is not UTF-8, and may have been saved as Windows-1252. Programs read and print \
                 UTF-8, so save it as that; `verbatim = true` says that its bytes are meant",
                path.display()
            ));
        }

        let saved_with = if SavedAs::of(&start).has_mark() {
            "a byte-order mark"
        } else if !is_binary && start.contains_str("\r\n") {
            "CRLF line ends"
        } else {
            return Ok(saved);
        };

        let path = path.display();
        self.resolver.warn(format!(
            "{path} was saved with {saved_with}. It is read as plain UTF-8 with LF line ends; \
             `verbatim = true` keeps its bytes"
        ));
        let scratch = self.resolver.oracle.scratch;
        Blob::written(scratch, |out| write_plain(&saved, out))
            .or_grader(format_args!("convert {path}"))
    }
}

/// `start` may end in the middle of a character.
fn is_in_legacy_encoding(start: &[u8]) -> bool {
    let is_cut = start.len() as u64 == SEARCHED;
    let is_invalid = match std::str::from_utf8(start) {
        Ok(_) => false,
        Err(error) => error.error_len().is_some() || !is_cut,
    };
    is_invalid && !start.contains(&0)
}

fn write_plain(saved: &Blob, mut out: impl Write) -> io::Result<()> {
    let mut reader = BufReader::new(decoding::without_mark(saved.open()?));
    let mut line = Vec::new();
    while reader.read_until(b'\n', &mut line)? > 0 {
        out.write_all(&decoding::without_crlf(&line))?;
        line.clear();
    }
    Ok(())
}
