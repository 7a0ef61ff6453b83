//! Looks into a work folder that a program may have filled with anything: links, pipes, and folders
//! that are locked or endless.

use super::limits::{End, Limit, Limits};
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::ops::ControlFlow;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// Visits all that is below `top`, following no link. Breaks off if `visit` does, or if a part
/// cannot be seen.
fn walk(top: &Path, mut visit: impl FnMut(&Path, &Metadata) -> ControlFlow<()>) -> ControlFlow<()> {
    let mut folders = vec![top.to_owned()];
    while let Some(folder) = folders.pop() {
        let entries = match fs::read_dir(folder) {
            Ok(entries) => entries,
            Err(error) if has_gone(&error) => continue,
            Err(_) => return ControlFlow::Break(()),
        };

        for entry in entries.flatten() {
            let found = match entry.metadata() {
                Ok(found) => found,
                Err(error) if has_gone(&error) => continue,
                Err(_) => return ControlFlow::Break(()),
            };
            let path = entry.path();
            visit(&path, &found)?;
            if found.is_dir() && !is_sealed(&path, &found) {
                folders.push(path);
            }
        }
    }
    ControlFlow::Continue(())
}

/// The program is still running, and may have removed or replaced what we were about to look at.
fn has_gone(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// Nothing can be put in a folder that may not be written or entered, so it need not be seen.
fn is_sealed(folder: &Path, found: &Metadata) -> bool {
    found.mode() & 0o700 == 0 && fs::read_dir(folder).is_err()
}

#[derive(Default)]
struct Contents {
    bytes: u64,
    files: u64,
}

/// What a folder holds, or `None` if that is over `max_files` files or a part cannot be seen.
fn measure(top: &Path, max_files: u64) -> Option<Contents> {
    let mut contents = Contents::default();
    let walked = walk(top, |_, found| {
        if found.is_file() {
            // Space can be reserved past a file's end. Small differences are only rounding.
            let reserved = (found.blocks() * 512).saturating_sub(1 << 20);
            contents.bytes = contents.bytes.saturating_add(found.len().max(reserved));
        }
        contents.files += 1;

        if contents.files > max_files {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    walked.is_continue().then_some(contents)
}

/// A work folder, and how much it may come to hold.
pub struct WorkFolder<'a> {
    path: &'a Path,
    most: Contents,
}

impl<'a> WorkFolder<'a> {
    /// What the folder holds now does not count against the limits.
    pub fn new(path: &'a Path, limits: &Limits) -> WorkFolder<'a> {
        let now = measure(path, u64::MAX).unwrap_or_default();
        let most = Contents {
            bytes: now.bytes + limits.disk.0,
            files: now.files + u64::from(limits.files),
        };
        WorkFolder { path, most }
    }

    /// The limit that is passed, if any. `nameless_bytes` are in files that are open but deleted.
    pub fn over(&self, nameless_bytes: u64) -> Option<Limit> {
        match measure(self.path, self.most.files) {
            None => Some(Limit::Files),
            Some(now) if now.bytes.saturating_add(nameless_bytes) > self.most.bytes => {
                Some(Limit::Disk)
            }
            Some(_) => None,
        }
    }

    /// Fails if the disk is full, since a program cannot be blamed for what it did there.
    pub fn check_room(&self, end: End) -> io::Result<()> {
        let margin: u128 = match end {
            End::Over(_) => return Ok(()),
            End::SUCCESS => 64 << 10,
            // A compiler that ran out of room has deleted its temporary files by now.
            _ => 32 << 20,
        };
        let Ok(room) = rustix::fs::statvfs(self.path) else {
            return Ok(());
        };

        // A file system that does not count blocks or files reports none of them.
        let free_bytes = u128::from(room.f_bavail) * u128::from(room.f_frsize);
        let lacks_bytes = room.f_blocks > 0 && free_bytes < margin;
        let lacks_files = room.f_files > 0 && room.f_favail < 16;
        if lacks_bytes || lacks_files {
            return Err(io::Error::other(
                "the disk of the scratch folder is full. Free some space, or set TMPDIR",
            ));
        }
        Ok(())
    }
}

/// Opens `name` only if it is a plain file and no step towards it is a link. Nothing may still be
/// running in the folder.
pub fn open_plain(top: &Path, name: &str) -> Option<File> {
    let mut path = top.to_owned();
    for part in Path::new(name).components() {
        path.push(part);
        if path.symlink_metadata().ok()?.is_symlink() {
            return None;
        }
    }

    if !path.is_file() {
        return None;
    }
    File::open(path).ok()
}

pub fn plain_files(top: &Path) -> Vec<String> {
    let mut names = Vec::new();
    let _ = walk(top, |path, found| {
        if found.is_file()
            && let Some(name) = path.strip_prefix(top).ok().and_then(Path::to_str)
        {
            names.push(name.to_owned());
        }
        ControlFlow::Continue(())
    });
    names
}
