//! Reads a tar archive in one pass, and keeps all but its litter.

use super::failure::Failure;
use crate::intake::content::{Content, Entries};
use crate::intake::limits::{Budget, MAX_BYTES, TOO_LARGE};
use crate::intake::paths::{clean, is_archive};
use crate::intake::spool::Spool;
use std::cell::Cell;
use std::io::{self, Read};

/// The library holds an entry's headers in memory, however long a name they claim.
const MAX_HEADER_BYTES: u64 = 1 << 20;

pub fn untar(
    stream: impl Read,
    spool: &mut Spool,
    budget: &mut Budget,
) -> Result<Entries, Failure> {
    let allowed = Cell::new(MAX_HEADER_BYTES);
    let mut archive = tar::Archive::new(Limited {
        stream,
        allowed: &allowed,
    });

    let mut files = Entries::default();
    for entry in archive.entries().map_err(damaged)? {
        let mut entry = entry.map_err(damaged)?;
        let header_bytes = MAX_HEADER_BYTES - allowed.get();
        budget.count_entries(1).map_err(Failure::Refused)?;
        budget
            .unpack(entry.size().saturating_add(header_bytes))
            .map_err(Failure::Refused)?;

        allowed.set(entry.size());
        if let Some(path) = clean_path(&entry.path_bytes())? {
            budget.keep(path.len() as u64).map_err(Failure::Refused)?;
            add_entry(&mut files, path, &mut entry, spool)?;
        }
        io::copy(&mut entry, &mut io::sink()).map_err(damaged)?;
        allowed.set(MAX_HEADER_BYTES);
    }

    // A compressed stream is checked for damage only when its end is read.
    let mut padding = archive.into_inner().stream.take(MAX_BYTES + 1);
    if io::copy(&mut padding, &mut io::sink()).map_err(damaged)? > MAX_BYTES {
        return Err(Failure::Refused(TOO_LARGE.into()));
    }
    budget
        .unpack(MAX_BYTES + 1 - padding.limit())
        .map_err(Failure::Refused)?;
    Ok(files)
}

fn add_entry(
    files: &mut Entries,
    path: String,
    entry: &mut tar::Entry<impl Read>,
    spool: &mut Spool,
) -> Result<(), Failure> {
    let kind = entry.header().entry_type();
    if kind.is_file() || kind.is_gnu_sparse() {
        let content = read_file(&path, entry, spool)?;
        files.add(path, content);
    } else if kind.is_symlink() {
        files.add(path, Content::Link);
    } else if kind.is_hard_link() {
        // This is how tar stores a file that it has stored already, even under the same name.
        let target = clean_path(&entry.link_name_bytes().unwrap_or_default());
        let target = target.ok().flatten().unwrap_or_default();
        if target != path {
            let content = files.get(&target).cloned().unwrap_or(Content::Link);
            files.add(path, content);
        }
    }
    Ok(())
}

fn read_file(
    path: &str,
    entry: &mut tar::Entry<impl Read>,
    spool: &mut Spool,
) -> Result<Content, Failure> {
    let size = entry.size();
    if size > MAX_BYTES && !is_archive(path) {
        return Ok(Content::TooLarge);
    }

    let file = spool.add(entry)?;
    if file.size() != size {
        return Err(Failure::Unreadable("it is cut short".into()));
    }
    Ok(Content::Spooled(file))
}

fn clean_path(path: &[u8]) -> Result<Option<String>, Failure> {
    clean(&String::from_utf8_lossy(path)).map_err(Failure::Refused)
}

/// The cause is left out, since the library quotes the damaged bytes in it.
fn damaged(_: io::Error) -> Failure {
    Failure::Unreadable("it is a damaged tar archive".into())
}

/// Like [`Read::take`], with a limit that can be changed while the library holds the stream.
struct Limited<'a, R> {
    stream: R,
    allowed: &'a Cell<u64>,
}

impl<R: Read> Read for Limited<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let allowed = self.allowed.get();
        if allowed == 0 && !buffer.is_empty() {
            return Err(io::ErrorKind::InvalidData.into());
        }

        let count = self.stream.by_ref().take(allowed).read(buffer)?;
        self.allowed.set(allowed - count as u64);
        Ok(count)
    }
}
