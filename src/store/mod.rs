//! Bytes at rest: content that is known by its hash, scratch folders, and files that are never half-written.

mod blob;
mod cache;
mod scratch;
mod shelf;

pub use crate::support::memo::Memo;
pub use blob::{Blob, Digest, Files};
pub use cache::Cache;
pub use scratch::{Scratch, empty_folder};
pub use shelf::Shelf;

use crate::support::error::{Context, Error, Result};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path};

/// Whether `name` is a relative path that stays inside the folder that it is joined to.
pub fn stays_inside(name: &str) -> bool {
    !name.is_empty()
        && !name.contains('\0')
        && Path::new(name)
            .components()
            .all(|c| matches!(c, Component::Normal(_)))
}

/// Writes a file under another name and then renames it, so that a reader finds the old file or the whole new one.
pub fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&std::fs::File>) -> io::Result<()>,
) -> Result<()> {
    let attempt = || -> io::Result<()> {
        let folder = path
            .parent()
            .filter(|parent| !parent.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        let mode = std::fs::Permissions::from_mode(0o666);
        let file = tempfile::Builder::new()
            .prefix(".part-")
            .permissions(mode)
            .tempfile_in(folder)?;
        let mut writer = BufWriter::new(file.as_file());
        write(&mut writer)?;
        writer.flush()?;
        drop(writer);
        file.persist(path)?;
        Ok(())
    };
    attempt().or_grader(format_args!("write {}", path.display()))
}

/// As [`write_whole`], and the file outlasts a power cut once this has returned.
pub fn write_durably(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&std::fs::File>) -> io::Result<()>,
) -> Result<()> {
    write_whole(path, |file| {
        write(file)
            .and_then(|()| file.flush())
            .and_then(|()| file.get_ref().sync_data())
    })?;
    // Not every file system can sync a folder.
    let _ = std::fs::File::open(path.with_file_name(".")).and_then(|folder| folder.sync_all());
    Ok(())
}

/// As [`write_whole`], unless the file holds this text already.
pub fn update_whole(path: &Path, text: &str) -> Result<()> {
    if std::fs::read(path).is_ok_and(|old| old == text.as_bytes()) {
        Ok(())
    } else {
        write_whole(path, |file| file.write_all(text.as_bytes()))
    }
}

/// Writes `files` into a folder that is new or empty, so that nothing of the user's is overwritten.
pub fn write_folder(
    path: &Path,
    files: &Files,
    is_executable: impl Fn(&str) -> bool,
) -> Result<()> {
    if path.exists() && std::fs::read_dir(path).map_or(true, |mut entries| entries.next().is_some())
    {
        return Err(Error::in_file(
            path,
            "this exists already. Name a new or empty folder",
        ));
    }
    files.iter().try_for_each(|(name, blob)| {
        write_whole(&path.join(name), |file| {
            if is_executable(name) {
                file.get_ref()
                    .set_permissions(std::fs::Permissions::from_mode(0o755))?;
            }
            io::copy(&mut blob.open()?, file).map(drop)
        })
    })
}
