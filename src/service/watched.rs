//! Tells cheaply that a file has changed.

use crate::support::error::Result;
use crate::support::parallel::lock;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::{Arc, Mutex};

/// It differs once the file is written, replaced or removed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stamp(Option<(u64, u64, i64, i64)>);

impl Stamp {
    pub fn of(path: &Path) -> Stamp {
        let found = path.metadata().ok();
        Stamp(found.map(|it| (it.ino(), it.len(), it.ctime(), it.ctime_nsec())))
    }
}

/// What was read from a file, for as long as the file stays the same.
pub struct Watched<T>(Mutex<Option<(Stamp, Arc<T>)>>);

impl<T> Watched<T> {
    pub fn new() -> Watched<T> {
        Watched(Mutex::new(None))
    }

    pub fn get(&self, path: &Path, read: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let mut kept = lock(&self.0);
        let stamp = Stamp::of(path);
        match &*kept {
            Some((then, value)) if *then == stamp => Ok(Arc::clone(value)),
            _ => Ok(Arc::clone(&kept.insert((stamp, Arc::new(read()?))).1)),
        }
    }

    /// For a writer, since two writes within one tick of the clock may leave one stamp.
    pub fn forget(&self) {
        *lock(&self.0) = None;
    }
}
