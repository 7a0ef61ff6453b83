//! Looks into a work folder that a program may have filled with anything: links, pipes, locked or endless folders.

use super::protocol::{End, Limit, Limits};
use std::fs::{self, File, Metadata};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// Visits all that is below `top`, following no link, until `visit` says stop. False if it stopped or was kept out.
fn walk(top: &Path, mut visit: impl FnMut(&Path, &Metadata) -> bool) -> bool {
    let gone = |error: &io::Error| {
        matches!(
            error.kind(),
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
        )
    };
    let mut folders = vec![top.to_owned()];
    while let Some(folder) = folders.pop() {
        let entries = match fs::read_dir(folder) {
            Ok(entries) => entries,
            Err(error) if gone(&error) => continue,
            Err(_) => return false,
        };
        for entry in entries.flatten() {
            match entry.metadata() {
                Ok(found) if !visit(&entry.path(), &found) => return false,
                // Nothing can be put in a folder that may not be written or entered.
                Ok(found)
                    if found.is_dir()
                        && found.mode() & 0o700 == 0
                        && fs::read_dir(entry.path()).is_err() => {}
                Ok(found) if found.is_dir() => folders.push(entry.path()),
                Err(error) if !gone(&error) => return false,
                _ => {}
            }
        }
    }
    true
}

/// The bytes and the files in a folder, or `None` past `most` files or if part of it cannot be seen.
fn measure(top: &Path, most: u64) -> Option<(u64, u64)> {
    let (mut bytes, mut files) = (0u64, 0);
    let whole = walk(top, |_, found| {
        // Space can be reserved past a file's end. Small differences are only the file system's rounding.
        let reserved = (found.blocks() * 512).saturating_sub(1 << 20);
        bytes = bytes.saturating_add(if found.is_file() {
            found.len().max(reserved)
        } else {
            0
        });
        files += 1;
        files <= most
    });
    whole.then_some((bytes, files))
}

/// A work folder, and how much it may come to hold.
pub struct Folder<'a> {
    path: &'a Path,
    max_bytes: u64,
    max_files: u64,
}

impl<'a> Folder<'a> {
    /// What the folder holds now does not count against the limits.
    pub fn new(path: &'a Path, limits: &Limits) -> Folder<'a> {
        let (bytes, files) = measure(path, u64::MAX).unwrap_or_default();
        Folder {
            path,
            max_bytes: bytes + limits.disk.0,
            max_files: files + u64::from(limits.files),
        }
    }

    pub fn over(&self, nameless: u64) -> Option<Limit> {
        match measure(self.path, self.max_files) {
            None => Some(Limit::Files),
            Some((bytes, _)) => {
                (bytes.saturating_add(nameless) > self.max_bytes).then_some(Limit::Disk)
            }
        }
    }

    /// A program cannot be blamed for what it did on a full disk.
    pub fn check_room(&self, end: End) -> io::Result<()> {
        let path = std::ffi::CString::new(self.path.as_os_str().as_bytes())?;
        // SAFETY: `statvfs` is plain data, and both pointers are valid.
        let (result, room) = unsafe {
            let mut room: libc::statvfs = std::mem::zeroed();
            (libc::statvfs(path.as_ptr(), &mut room), room)
        };
        // A compiler that ran out of room has deleted its temporary files by now, so a failure needs a wider margin.
        let margin: u128 = match end {
            End::Over(_) => 0,
            End::Exited(0) => 64 << 10,
            _ => 32 << 20,
        };
        let no_bytes =
            u128::from(room.f_bavail) * u128::from(room.f_frsize) < margin && room.f_blocks > 0;
        let no_files = margin > 0 && room.f_files > 0 && room.f_favail < 16;
        if result == 0 && (no_bytes || no_files) {
            return Err(io::Error::other(
                "the disk of the scratch folder is full. Free some space, or set TMPDIR",
            ));
        }
        Ok(())
    }
}

/// Opens `name` only if it is a plain file and no step towards it is a link. Nothing may still be running there.
pub fn open_plain(top: &Path, name: &str) -> Option<File> {
    let mut path = top.to_owned();
    for part in Path::new(name).components() {
        path.push(part);
        path.symlink_metadata()
            .ok()
            .filter(|found| !found.is_symlink())?;
    }
    path.is_file().then(|| File::open(path).ok())?
}

pub fn plain_files(top: &Path) -> Vec<String> {
    let mut names = Vec::new();
    walk(top, |path, found| {
        names.extend(
            path.strip_prefix(top)
                .ok()
                .and_then(Path::to_str)
                .filter(|_| found.is_file())
                .map(String::from),
        );
        true
    });
    names
}
