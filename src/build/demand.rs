//! Counts how often each shortcut, such as a precompiled header, has been wanted and not had.

use crate::store::Digest;
use crate::support::parallel::lock;
use std::collections::HashMap;
use std::sync::Mutex;

/// With more shortcuts than this, the counting starts again.
const MAX_COUNTED: usize = 10_000;

/// It may outlive a job, so that jobs of one hand-in each add up.
#[derive(Default)]
pub struct Demand(Mutex<HashMap<Digest, u32>>);

impl Demand {
    /// Counts one more wish for a shortcut, and says whether it is time to prepare it. Its count
    /// then starts again, so that it is prepared anew if the cache drops it.
    pub(super) fn comes_to_pay(&self, shortcut: Digest, pays_from: u32) -> bool {
        let mut counts = lock(&self.0);
        if counts.len() > MAX_COUNTED {
            counts.clear();
        }

        let count = counts.entry(shortcut).or_default();
        *count += 1;
        let pays = *count == pays_from;
        if pays {
            counts.remove(&shortcut);
        }
        pays
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shortcut_pays_at_every_fourth_wish_for_it() {
        let demand = Demand::default();
        let mut paid_at = Vec::new();
        for wish in 1..=9 {
            assert!(!demand.comes_to_pay(Digest::of(&wish), 4));
            if demand.comes_to_pay(Digest::of(&"common"), 4) {
                paid_at.push(wish);
            }
        }
        assert_eq!(paid_at, [4, 8]);
    }

    #[test]
    fn shortcuts_that_are_wanted_once_do_not_pile_up() {
        let demand = Demand::default();
        for rare in 0..2 * MAX_COUNTED {
            demand.comes_to_pay(Digest::of(&rare), 4);
        }
        assert!(lock(&demand.0).len() <= MAX_COUNTED + 1);
    }
}
