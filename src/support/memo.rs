//! Values that are worked out once, by whichever thread asks first.

use crate::support::parallel::lock;
use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock};

pub struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Memo(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    /// The value for `key`. If another thread is working it out, this waits for that thread.
    pub fn get(&self, key: K, work: impl FnOnce() -> V) -> V {
        let cell = Arc::clone(lock(&self.0).entry(key).or_default());
        cell.get_or_init(work).clone()
    }

    pub fn is_done(&self, key: &K) -> bool {
        lock(&self.0)
            .get(key)
            .is_some_and(|cell| cell.get().is_some())
    }

    /// Whether some thread has asked for `key`.
    pub fn is_taken(&self, key: &K) -> bool {
        lock(&self.0).contains_key(key)
    }
}
