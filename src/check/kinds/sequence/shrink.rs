//! Makes a failing sequence as short as it will go. The reference answers each shorter one, or refuses it as senseless.

use super::{Fault, Sequence, Sort, Step, answer_text};
use crate::check::Subject;
use crate::results::Status;

/// The most shorter sequences that are tried. It is a count and not a time, so that a report is the same on every run.
const TRIES: usize = 120;

/// Leaves out ever smaller runs of items for as long as `try_it` accepts the rest. It may cut the list further.
pub fn minimise<T: Clone>(
    mut items: Vec<T>,
    mut tries: usize,
    mut try_it: impl FnMut(Vec<T>) -> Option<Vec<T>>,
) -> Vec<T> {
    let mut run = items.len() / 2;
    while run > 0 {
        let (before, mut start) = (items.len(), 0);
        while start + run <= items.len() && run < items.len() && tries > 0 {
            tries -= 1;
            match try_it([&items[..start], &items[start + run..]].concat()) {
                Some(shorter) => items = shorter,
                None => start += run,
            }
        }
        if run > 1 || items.len() == before {
            run /= 2;
        }
    }
    items
}

impl Fault {
    fn status(&self) -> Status {
        match &self.sort {
            Sort::Answer(_) => Status::Wrong,
            Sort::Ended(verdict) | Sort::Whole(verdict) => verdict.status,
        }
    }

    /// A run that goes over a limit takes too long to try again and again.
    fn is_quick(&self) -> bool {
        matches!(
            self.status(),
            Status::Wrong | Status::Crashed | Status::MemoryError
        )
    }
}

/// The status never changes, so a mark is the same with the reference at hand and without.
pub fn shrink(check: &Sequence, subject: &Subject, mut fault: Fault) -> Fault {
    let Some(reference) = subject.reference().filter(|_| fault.is_quick()) else {
        return fault;
    };
    let mut gave_up = false;
    minimise(fault.steps.clone(), TRIES, |steps| {
        let requests: Vec<String> = steps.into_iter().map(|step| step.0).collect();
        let answers = (!gave_up)
            .then(|| reference.probe(&requests))?
            .ok()
            .filter(|answers| answers.failure.is_none())?;
        let steps = requests
            .into_iter()
            .enumerate()
            .map(|(i, request)| Step(request, answers.answer(i).map(answer_text)));
        let shorter = check.first_fault(subject, &[steps.collect()]).ok()??;
        gave_up = !shorter.is_quick();
        (shorter.status() == fault.status()).then(|| {
            fault = shorter;
            fault.steps.clone()
        })
    });
    fault
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::support::testing::seeded())]
        #[test]
        fn only_what_the_failure_needs_is_left(needed in prop::collection::btree_set(0..40u32, 1..5)) {
            let fails = |items: Vec<u32>| needed.iter().all(|item| items.contains(item)).then_some(items);
            prop_assert_eq!(super::minimise((0..40).collect(), super::TRIES, fails), Vec::from_iter(needed.clone()));
        }
    }
}
