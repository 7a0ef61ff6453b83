//! Values that are worked out once, by whichever thread asks first.

use super::parallel::lock;
use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex};

pub struct Memo<K, V> {
    /// A slot is locked while a thread works its value out.
    slots: Mutex<HashMap<K, Arc<Mutex<Option<V>>>>>,
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Memo {
            slots: Mutex::default(),
        }
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    /// The value for `key`. If another thread is working it out, this waits for that thread.
    ///
    /// After an error, the next caller tries again.
    pub fn get<E>(&self, key: K, work: impl FnOnce() -> Result<V, E>) -> Result<V, E> {
        let slot = Arc::clone(lock(&self.slots).entry(key).or_default());
        let mut slot = lock(&slot);
        if let Some(value) = slot.as_ref() {
            return Ok(value.clone());
        }

        let value = work()?;
        *slot = Some(value.clone());
        Ok(value)
    }

    /// Whether [`Memo::get`] would give the value at once.
    pub fn is_ready(&self, key: &K) -> bool {
        let slots = lock(&self.slots);
        slots
            .get(key)
            .is_some_and(|slot| slot.try_lock().is_ok_and(|value| value.is_some()))
    }

    pub fn is_empty(&self) -> bool {
        lock(&self.slots).is_empty()
    }

    /// Whether some thread has asked for `key`.
    pub fn was_asked_for(&self, key: &K) -> bool {
        lock(&self.slots).contains_key(key)
    }
}

impl<K: Eq + Hash, V: Clone, E: Clone> Memo<K, Result<V, E>> {
    /// As [`Memo::get`], but an error is the answer for later callers too.
    pub fn get_keeping_errors(&self, key: K, work: impl FnOnce() -> Result<V, E>) -> Result<V, E> {
        self.get(key, || Ok(work()))?
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::{AtomicUsize, Ordering};

    #[test]
    fn an_error_is_kept_on_request() {
        let memo: Memo<u8, Result<u8, &str>> = Memo::default();
        assert_eq!(memo.get_keeping_errors(1, || Err("broken")), Err("broken"));
        assert_eq!(memo.get_keeping_errors(1, || Ok(5)), Err("broken"));
    }

    #[test]
    fn a_value_is_kept_and_an_error_is_not() {
        let memo = Memo::default();

        assert_eq!(
            memo.get("a", || Err("the disk is full")),
            Err("the disk is full")
        );
        assert!(!memo.is_ready(&"a"));
        assert_eq!(memo.get("a", || Ok::<_, ()>(1)), Ok(1));
        assert_eq!(memo.get("a", || Ok::<_, ()>(2)), Ok(1));
    }

    #[test]
    fn of_many_threads_only_one_does_the_work() {
        let memo = Memo::default();
        let calls = AtomicUsize::new(0);

        let values = crate::support::parallel::on_threads(8, || {
            memo.get("a", || Ok::<_, ()>(calls.fetch_add(1, Ordering::Relaxed)))
        });

        assert_eq!(values, [Ok(0); 8]);
    }
}
