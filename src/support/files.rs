//! Reading a file within a limit, and writing one so that it is never seen half-written.

use super::error::{Context, Error, Result};
use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path};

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
    let file = tempfile::Builder::new()
        .prefix(".part-")
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder)?;

    let mut writer = BufWriter::new(file.as_file());
    write(&mut writer)?;
    writer.flush()?;
    drop(writer);

    file.persist(path)?;
    Ok(())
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
