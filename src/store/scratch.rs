//! The folder for an engine's temporary files. It goes with the engine. If the process is killed,
//! the next one removes it.

use crate::support::error::{Context, Result};
use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

const PREFIX: &str = "fairmark-run-";
const PRIVATE: &str = "private";

/// A clone is the same folder.
#[derive(Clone, Debug)]
pub struct Scratch(Arc<Folder>);

/// A file that only the harness can reach. It is removed when this is dropped, and keeps its folder
/// from being removed until then.
#[derive(Debug)]
pub(super) struct ScratchFile {
    pub path: PathBuf,
    _folder: Scratch,
}

#[derive(Debug)]
struct Folder {
    path: PathBuf,
    names_given: AtomicUsize,
    /// Held while the folder is in use, which tells other processes to leave it alone.
    _lock: File,
}

impl Scratch {
    pub fn new() -> Result<Scratch> {
        let parent = std::env::temp_dir();
        Scratch::create_in(&parent).or_grader(format_args!(
            "make a scratch folder in {} (TMPDIR names another place)",
            parent.display()
        ))
    }

    fn create_in(parent: &Path) -> io::Result<Scratch> {
        let fresh = tempfile::Builder::new()
            .prefix(".")
            .rand_bytes(8)
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(parent)?;
        let lock = File::open(fresh.path())?;
        // A file system without locks loses only the clean-up after a kill.
        let _ = lock.lock();

        // Only now that it is locked does the folder get the name that other processes look for.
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

        remove_abandoned(parent, lock.metadata()?.uid());
        Ok(Scratch(Arc::new(Folder {
            path,
            names_given: AtomicUsize::new(0),
            _lock: lock,
        })))
    }

    /// The part that only the harness can enter.
    pub fn private(&self) -> PathBuf {
        self.0.path.join(PRIVATE)
    }

    /// A path for a worker's folder. All have one length, so that a program's stack does not depend
    /// on which it got.
    pub fn fresh_folder(&self) -> PathBuf {
        self.0.path.join(self.fresh_name())
    }

    /// Nothing is at its path yet.
    pub(super) fn fresh_file(&self) -> ScratchFile {
        ScratchFile {
            path: self.private().join(self.fresh_name()),
            _folder: self.clone(),
        }
    }

    fn fresh_name(&self) -> String {
        format!("{:08}", self.0.names_given.fetch_add(1, Ordering::Relaxed))
    }
}

impl Drop for ScratchFile {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = remove_folder(&self.path);
    }
}

fn remove_abandoned(parent: &Path, owner: u32) {
    let Ok(entries) = fs::read_dir(parent) else {
        return;
    };
    for entry in entries.flatten() {
        if entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry
                .metadata()
                .is_ok_and(|found| found.is_dir() && found.uid() == owner)
            && let Ok(folder) = File::open(entry.path())
            && folder.try_lock().is_ok()
        {
            let _ = remove_folder(&entry.path());
        }
    }
}

/// Removes a folder and all that it holds.
pub fn remove_folder(path: &Path) -> io::Result<()> {
    empty_folder(path)?;
    fs::remove_dir(path)
}

/// Removes all that a folder holds, however deep it goes and whatever permissions a program gave
/// it.
///
/// Each subfolder is moved up to the top first, so that no path grows long and nothing recurses.
pub fn empty_folder(top: &Path) -> io::Result<()> {
    let mut pending = vec![top.to_owned()];
    let mut names_tried = 0;

    while let Some(folder) = pending.pop() {
        let entries: Vec<fs::DirEntry> = fs::read_dir(&folder)?.collect::<io::Result<_>>()?;
        for entry in entries {
            let mut path = entry.path();
            if !entry.file_type()?.is_dir() {
                fs::remove_file(&path)?;
                continue;
            }

            fs::set_permissions(&path, Permissions::from_mode(0o700))?;
            if folder != top {
                let at_top = free_name(top, &mut names_tried);
                fs::rename(&path, &at_top)?;
                path = at_top;
            }
            pending.push(path);
        }

        if folder != top {
            fs::remove_dir(&folder)?;
        }
    }
    Ok(())
}

/// A path in `folder` that nothing has yet.
fn free_name(folder: &Path, names_tried: &mut u64) -> PathBuf {
    loop {
        *names_tried += 1;
        let path = folder.join(format!(".{names_tried}"));
        if path.symlink_metadata().is_err() {
            return path;
        }
    }
}
