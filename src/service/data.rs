//! The folder inside a course in which its server keeps everything.

use crate::course::Term;
use crate::support::error::{Context, Error, Result};
use crate::support::files::{folder_of, update_whole};
use std::fs::{self, DirBuilder, File, TryLockError};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

pub const FOLDER: &str = "server-data";
pub const DATABASE: &str = "fairmark.db";
pub const INCOMING: &str = "incoming";

pub struct DataFolder {
    /// The `course.toml`.
    pub course_file: PathBuf,
    pub path: PathBuf,
}

impl DataFolder {
    /// Of the course at `course`. It need not exist.
    pub fn of(course: &Path) -> Result<DataFolder> {
        let course_file = std::path::absolute(Term::file_at(course)?).reading(course)?;
        Ok(DataFolder {
            path: folder_of(&course_file).join(FOLDER),
            course_file,
        })
    }

    pub fn has_been_served(&self) -> bool {
        self.database().exists()
    }

    /// It is its owner's alone, and stays out of the course's git repository.
    pub(super) fn create(&self) -> Result<()> {
        let made = DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(self.incoming());
        made.map_err(|why| Error::in_file(&self.path, format!("cannot make this folder: {why}")))?;
        update_whole(&self.path.join(".gitignore"), "*\n")
    }

    /// Makes this process the course's only server, until the file is dropped. Uploads that an
    /// earlier one did not finish are removed.
    pub fn lock(&self) -> Result<File> {
        let folder = File::open(&self.path).reading(&self.path)?;
        match folder.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                let problem = "another server is running this course. Stop that one first";
                return Err(Error::in_file(&self.course_file, problem));
            }
            Err(TryLockError::Error(why)) => {
                let problem = format!("cannot lock this ({why}). Keep the course on a local disk");
                return Err(Error::in_file(&self.path, problem));
            }
        }

        for entry in fs::read_dir(self.incoming()).reading(&self.path)?.flatten() {
            let _ = fs::remove_file(entry.path());
        }
        Ok(folder)
    }

    pub fn free_bytes(&self) -> Result<u64> {
        let disk = rustix::fs::statvfs(&self.path).or_grader("see how full the disk is")?;
        Ok(disk.f_bavail.saturating_mul(disk.f_frsize))
    }

    pub(super) fn database(&self) -> PathBuf {
        self.path.join(DATABASE)
    }

    /// For files that are still being uploaded.
    pub fn incoming(&self) -> PathBuf {
        self.path.join(INCOMING)
    }

    pub(super) fn files(&self) -> PathBuf {
        self.path.join("files")
    }

    pub(super) fn edition(&self, key: &str) -> PathBuf {
        self.path.join("editions").join(key)
    }
}
