//! Makes a failing sequence as short as it will go. The reference answers each shorter one, or
//! refuses it as senseless.

use super::play::{Fault, Sequence};
use super::step::{Step, answer_text, requests_of};
use crate::check::run::Subject;
use crate::results::Status;

/// The most shorter sequences that are tried. It is a count and not a time, so that a report is the
/// same on every run.
const TRIES: usize = 120;

/// The fault that a student is shown.
pub struct Example {
    pub fault: Fault,
    /// Its steps get the right answer in a fresh process.
    pub is_right_alone: bool,
}

/// `faults` are ever shorter ones.
pub fn smallest(case: &Sequence, subject: &Subject, mut faults: Vec<Fault>) -> Option<Example> {
    loop {
        let fault = faults.pop()?;
        if !is_right_alone(case, subject, &fault) {
            return Some(Example {
                fault: shrink(case, subject, fault),
                is_right_alone: false,
            });
        }
        if faults.is_empty() {
            return Some(Example {
                fault,
                is_right_alone: true,
            });
        }
    }
}

fn is_right_alone(case: &Sequence, subject: &Subject, fault: &Fault) -> bool {
    let alone = std::slice::from_ref(&fault.steps);
    fault.is_wrong_answer() && matches!(case.first_fault(subject, alone), Ok(None))
}

/// The status never changes, so a mark is the same with the reference at hand and without.
fn shrink(case: &Sequence, subject: &Subject, mut fault: Fault) -> Fault {
    let Some(reference) = subject.in_reference() else {
        return fault;
    };

    let mut is_too_slow = is_slow(&fault);
    minimise(fault.steps.clone(), TRIES, |fewer| {
        if is_too_slow {
            return None;
        }
        let fewer = answered_by(&reference, &fewer)?;
        let shorter = case.first_fault(subject, &[fewer]).ok()??;
        is_too_slow = is_slow(&shorter);
        if shorter.status() != fault.status() {
            return None;
        }
        fault = shorter;
        Some(fault.steps.clone())
    });
    fault
}

/// A run that goes over a limit takes too long to try again and again.
fn is_slow(fault: &Fault) -> bool {
    !matches!(
        fault.status(),
        Status::Wrong | Status::Crashed | Status::MemoryError
    )
}

/// The same requests with the reference's answers, unless it fails on them.
fn answered_by(reference: &Subject, steps: &[Step]) -> Option<Vec<Step>> {
    let requests = requests_of(steps);
    let transcript = reference.probe(&requests).ok()?;
    if transcript.failure.is_some() {
        return None;
    }

    let steps = requests
        .into_iter()
        .enumerate()
        .map(|(index, request)| Step {
            request,
            answer: transcript.answer(index).map(answer_text),
        });
    Some(steps.collect())
}

/// Leaves out ever smaller runs of items, for as long as `still_fails` accepts the rest. That gives
/// the list to go on with, which it may cut further.
fn minimise<T: Clone>(
    mut items: Vec<T>,
    mut tries: usize,
    mut still_fails: impl FnMut(Vec<T>) -> Option<Vec<T>>,
) -> Vec<T> {
    let mut run = items.len() / 2;
    while run > 0 {
        let len_before = items.len();
        let mut start = 0;
        while start + run <= items.len() && run < items.len() && tries > 0 {
            tries -= 1;
            match still_fails([&items[..start], &items[start + run..]].concat()) {
                Some(shorter) => items = shorter,
                None => start += run,
            }
        }

        // Single items are tried again for as long as that helps.
        if run > 1 || items.len() == len_before {
            run /= 2;
        }
    }
    items
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::support::testing::seeded())]
        #[test]
        fn only_what_the_failure_needs_is_left(
            needed in prop::collection::btree_set(0..40u32, 1..5),
        ) {
            let left = minimise((0..40).collect(), TRIES, |items| {
                needed.iter().all(|item| items.contains(item)).then_some(items)
            });
            prop_assert_eq!(left, Vec::from_iter(needed));
        }
    }
}
