//! Reading a file within a limit, and writing one so that it is never seen half-written.

use super::error::{Context, Error, Result};
use std::collections::BTreeSet;
use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use tempfile::NamedTempFile;

/// A file that is still being written is called this, and then some random letters and digits.
const PART: &str = ".part-";
const RANDOM_LETTERS: usize = 6;

/// Whether `name` is a relative path that stays inside the folder that it is joined to.
pub fn stays_inside(name: &str) -> bool {
    let mut parts = Path::new(name).components();
    !name.is_empty()
        && !name.contains('\0')
        && parts.all(|part| matches!(part, Component::Normal(_)))
}

/// What follows the last `/` of a name.
pub fn base_name(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

/// The folder that holds a file, which is `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(parent) if !parent.as_os_str().is_empty() => parent,
        _ => Path::new("."),
    }
}

/// Whether nothing is at `path`, or only an empty folder.
pub fn is_new_or_empty(path: &Path) -> bool {
    match fs::read_dir(path) {
        Ok(mut entries) => entries.next().is_none(),
        Err(_) => !path.exists(),
    }
}

/// Reads a whole file, refusing one of more than `limit` bytes before it fills the memory.
pub fn read_bounded(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let file = File::open(path).reading(path)?;
    let mut bytes = Vec::new();
    file.take(limit + 1).read_to_end(&mut bytes).reading(path)?;

    if bytes.len() as u64 > limit {
        let problem = format!("the file is over the limit of {} MiB", limit >> 20);
        return Err(Error::in_file(path, problem));
    }
    Ok(bytes)
}

/// Writes a file under another name and then renames it, so that a reader finds the old file or the
/// whole new one.
pub fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<()> {
    write_and_rename(path, write).or_grader(format_args!("write {}", path.display()))
}

fn write_and_rename(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> io::Result<()> {
    let folder = folder_of(path);
    fs::create_dir_all(folder)?;
    remove_abandoned_parts_once(folder);
    let file = locked_part_in(folder)?;

    let mut writer = BufWriter::new(file.as_file());
    write(&mut writer)?;
    writer.flush()?;
    drop(writer);

    file.persist(path)?;
    Ok(())
}

/// The lock shows that its writer is alive, since the kernel drops it however a process ends.
fn locked_part_in(folder: &Path) -> io::Result<NamedTempFile> {
    loop {
        let part = tempfile::Builder::new()
            .prefix(PART)
            .rand_bytes(RANDOM_LETTERS)
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(folder)?;

        // Where a file system cannot lock, nothing is ever taken for abandoned.
        let _ = part.as_file().lock();

        // Another process may have removed it just before it was locked.
        if part.as_file().metadata()?.nlink() > 0 || part.path().exists() {
            return Ok(part);
        }
    }
}

/// A folder may hold very many files, so a process looks through it only before its first write.
fn remove_abandoned_parts_once(folder: &Path) {
    static CLEARED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    let mut cleared = CLEARED.lock().unwrap_or_else(PoisonError::into_inner);
    if cleared.insert(folder.to_owned()) {
        remove_abandoned_parts(folder);
    }
}

/// Removes the half-written files of processes that were killed.
pub fn remove_abandoned_parts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_part = entry.file_name().to_str().is_some_and(is_part_name)
            && entry.file_type().is_ok_and(|kind| kind.is_file());
        if is_part
            && let Ok(part) = File::options().write(true).open(entry.path())
            && part.try_lock().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn is_part_name(name: &str) -> bool {
    name.strip_prefix(PART).is_some_and(|rest| {
        rest.len() == RANDOM_LETTERS && rest.bytes().all(|byte| byte.is_ascii_alphanumeric())
    })
}

/// As [`write_whole`], and the file outlasts a power cut once this has returned.
pub fn write_durably(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<()> {
    write_whole(path, |file| {
        write(file)?;
        file.flush()?;
        file.get_ref().sync_data()
    })?;

    // Not every file system can sync a folder.
    if let Ok(folder) = File::open(folder_of(path)) {
        let _ = folder.sync_all();
    }
    Ok(())
}

/// As [`write_whole`], unless the file holds this text already.
pub fn update_whole(path: &Path, text: &str) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == text.as_bytes()) {
        return Ok(());
    }
    write_whole(path, |file| file.write_all(text.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_is_removed_only_if_nobody_is_writing_it() {
        let folder = tempfile::tempdir().unwrap();
        let [dead, other, whole] =
            [".part-a1B2c3", ".part-1.csv", "whole"].map(|name| folder.path().join(name));
        fs::write(&dead, "").unwrap();
        fs::write(&other, "").unwrap();

        let written = write_whole(&whole, |file| {
            remove_abandoned_parts(folder.path());
            file.write_all(b"all")
        });
        assert_eq!(written, Ok(()));
        assert_eq!(fs::read(&whole).unwrap(), b"all");
        assert!(!dead.exists() && other.exists());
    }
}
