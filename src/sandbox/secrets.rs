//! The paths that student code must not reach, each for as long as somebody asks for that.

use crate::support::error::{Error, Result};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, Weak};

/// Keeps some paths hidden until it is dropped.
#[must_use]
pub struct Hidden {
    _paths: Arc<Vec<PathBuf>>,
}

#[derive(Default)]
pub struct Secrets {
    requests: Vec<Weak<Vec<PathBuf>>>,
    /// Goes up with each new secret. A worker that was set up at a lower version may reach one.
    version: u64,
}

impl Secrets {
    /// A path that does not exist is left out.
    pub fn hide(&mut self, paths: &[PathBuf]) -> Result<Hidden> {
        let paths: Vec<PathBuf> = paths
            .iter()
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        if let Some(odd) = paths.iter().find(|path| path.to_str().is_none()) {
            let problem = "this path is not valid UTF-8. Rename it, or the folder that it is in";
            return Err(Error::in_file(odd, problem));
        }

        let known = self.paths();
        if paths.iter().any(|path| !known.contains(path)) {
            self.version += 1;
        }

        let paths = Arc::new(paths);
        self.requests.retain(|request| request.strong_count() > 0);
        self.requests.push(Arc::downgrade(&paths));
        Ok(Hidden { _paths: paths })
    }

    pub fn paths(&self) -> BTreeSet<PathBuf> {
        let mut all = BTreeSet::new();
        for paths in self.requests.iter().filter_map(Weak::upgrade) {
            all.extend(paths.iter().cloned());
        }
        all
    }

    pub fn version(&self) -> u64 {
        self.version
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_secret_until_the_last_who_asked_lets_go() {
        let folder = tempfile::tempdir().unwrap();
        let paths = [folder.path().to_owned()];
        let mut secrets = Secrets::default();

        let first = secrets.hide(&paths).unwrap();
        let second = secrets.hide(&paths).unwrap();
        drop(first);
        assert_eq!((secrets.paths().len(), secrets.version()), (1, 1));

        drop(second);
        assert!(secrets.paths().is_empty());

        // A worker may have been set up in between, so the path counts as new again.
        let _third = secrets.hide(&paths).unwrap();
        assert_eq!((secrets.requests.len(), secrets.version()), (1, 2));
    }
}
