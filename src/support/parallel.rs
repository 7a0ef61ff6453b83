//! Runs blocking work on a fixed number of threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

/// As large as the main thread's, so that no result depends on which thread did the work.
pub const STACK_BYTES: usize = 8 << 20;

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// No lock of ours guards a value that a panic could leave half-changed, so poison is ignored.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Calls `work` on so many threads, this one among them, and gives what each returned.
pub fn on_threads<R: Send>(threads: usize, work: impl Fn() -> R + Sync) -> Vec<R> {
    thread::scope(|scope| {
        let mut others = Vec::new();
        for _ in 1..threads {
            match thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, &work)
            {
                Ok(thread) => others.push(thread),
                // The host has no thread to spare, so the work is shared among fewer.
                Err(_) => break,
            }
        }

        let mut results = vec![work()];
        for thread in others {
            results.push(
                thread
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            );
        }
        results
    })
}

/// `work` of each item, in the items' order.
pub fn map<T: Sync, R: Send>(items: &[T], threads: usize, work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let by_thread = on_threads(threads.min(items.len()), || {
        let mut done = Vec::new();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            match items.get(index) {
                Some(item) => done.push((index, work(item))),
                None => return done,
            }
        }
    });

    in_order(by_thread)
}

/// Joins what each thread made, by the index that stands with each result.
pub fn in_order<R>(by_thread: Vec<Vec<(usize, R)>>) -> Vec<R> {
    let mut done: Vec<(usize, R)> = by_thread.into_iter().flatten().collect();
    done.sort_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}
