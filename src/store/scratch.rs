//! The folder for one run's temporary files. It goes when the run ends, or at the next run if this one is killed.

use super::blob::{Blob, Place, SMALL};
use crate::support::error::{Context, Result};
use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

const PREFIX: &str = "fairmark-run-";
const PRIVATE: &str = "private";

pub struct Scratch {
    path: PathBuf,
    names: AtomicUsize,
    /// Held while the run lives, which tells a later run to leave the folder alone.
    _lock: File,
}

impl Scratch {
    pub fn new() -> Result<Scratch> {
        let parent = std::env::temp_dir();
        let create = || -> io::Result<Scratch> {
            // The folder gets the name that other runs look for only once it is locked.
            let mode = Permissions::from_mode(0o700);
            let fresh = tempfile::Builder::new()
                .prefix(".")
                .rand_bytes(8)
                .permissions(mode)
                .tempdir_in(&parent)?;
            let lock = File::open(fresh.path())?;
            // A file system without locks loses only the clean-up after a kill.
            let _ = lock.lock();
            let random = fresh
                .path()
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .replace('.', "");
            let path = parent.canonicalize()?.join(format!("{PREFIX}{random}"));
            fs::rename(fresh.keep(), &path)?;
            fs::DirBuilder::new()
                .mode(0o700)
                .create(path.join(PRIVATE))?;
            fs::set_permissions(&path, Permissions::from_mode(0o711))?;
            remove_abandoned(&parent, lock.metadata()?.uid());
            Ok(Scratch {
                path,
                names: AtomicUsize::new(0),
                _lock: lock,
            })
        };
        create().or_grader(format_args!(
            "make a scratch folder in {} (TMPDIR names another place)",
            parent.display()
        ))
    }

    /// The part that only the harness can enter.
    pub fn private(&self) -> PathBuf {
        self.path.join(PRIVATE)
    }

    /// A path in the private part that nothing has yet.
    pub fn fresh_path(&self) -> PathBuf {
        self.private().join(self.fresh_name())
    }

    /// A path for a worker's folder. All have one length, so that a program's stack does not depend on which it got.
    pub fn fresh_folder(&self) -> PathBuf {
        self.path.join(self.fresh_name())
    }

    fn fresh_name(&self) -> String {
        format!("{:08}", self.names.fetch_add(1, Ordering::Relaxed))
    }

    /// Takes in a stream of any length: a short one into memory, a long one into a file here.
    pub fn keep(&self, mut reader: impl Read) -> io::Result<Blob> {
        let mut start = Vec::new();
        reader.by_ref().take(SMALL + 1).read_to_end(&mut start)?;
        if start.len() as u64 <= SMALL {
            return Ok(Blob::new(start));
        }
        let (mut file, path) = tempfile::NamedTempFile::new_in(self.private())?.into_parts();
        file.write_all(&start)?;
        io::copy(&mut reader, &mut file)?;
        let blob = Blob::from_file(&path)?;
        Ok(Blob {
            place: Place::Scratch(path.into()),
            ..blob
        })
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = remove(&self.path);
    }
}

fn remove(path: &Path) -> io::Result<()> {
    empty_folder(path).and_then(|()| fs::remove_dir(path))
}

fn remove_abandoned(parent: &Path, owner: u32) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry
                .metadata()
                .is_ok_and(|found| found.is_dir() && found.uid() == owner)
            && let Ok(folder) = File::open(entry.path())
            && folder.try_lock().is_ok()
        {
            let _ = remove(&entry.path());
        }
    }
}

/// Removes all that a folder holds, however deep it goes and whatever permissions a program gave it.
///
/// Each subfolder's own subfolders are moved up to the top, so that no path grows long and nothing recurses.
pub fn empty_folder(top: &Path) -> io::Result<()> {
    let mut pending = vec![top.to_owned()];
    let mut moved = 0;
    let unlock = |folder: &Path| fs::set_permissions(folder, Permissions::from_mode(0o700));
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(&folder)?.collect::<io::Result<Vec<_>>>()? {
            let mut path = entry.path();
            if !entry.file_type()?.is_dir() {
                fs::remove_file(&path)?;
                continue;
            }
            unlock(&path)?;
            while path.parent() != Some(top) {
                moved += 1;
                let free = top.join(format!(".{moved}"));
                if free.symlink_metadata().is_err() {
                    fs::rename(&path, &free)?;
                    path = free;
                }
            }
            pending.push(path);
        }
        if folder != top {
            fs::remove_dir(&folder)?;
        }
    }
    Ok(())
}
