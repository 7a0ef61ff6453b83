//! Spreads a class over the cores. A thread takes a whole hand-in while any are left, and then helps with the last ones.

use super::Session;
use crate::build::Builder;
use crate::engine::frozen::{Check, Test};
use crate::intake::{self, HandIn};
use crate::results::{self, Credit, Points, Status, Submission, Verdict, Visibility};
use crate::store::Digest;
use crate::support::parallel::{self, lock};
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, RwLock};

/// Told how many more checks are done, out of [`Session::check_count`] for each hand-in.
pub type Progress<'a> = &'a (dyn Fn(usize) + Sync);

/// A hand-in that is being graded.
struct Pending<'a> {
    index: usize,
    builder: Builder<'a>,
    notes: Vec<String>,
    /// Each check that applies, with its test and the index of that test's first check.
    checks: Vec<(&'a Test, usize, &'a Check)>,
    verdicts: Vec<OnceLock<Verdict>>,
    next: AtomicUsize,
    done: AtomicUsize,
}

/// The submissions come back in the order of `hand_ins`, and are the same for any number of jobs.
pub fn grade(session: &Session, hand_ins: &[HandIn], progress: Progress) -> Vec<Submission> {
    let next = AtomicUsize::new(0);
    let active: Mutex<Vec<Arc<Pending>>> = Mutex::default();
    // Held while a hand-in is opened, so that a thread with nothing to do waits for it and does not go home.
    let opening = RwLock::new(());
    let finished = parallel::on_threads(session.jobs, || {
        let mut finished = Vec::new();
        loop {
            let guard = opening.read();
            let index = next.fetch_add(1, Ordering::Relaxed);
            let pending = match hand_ins
                .get(index)
                .map(|hand_in| Pending::open(session, index, hand_in))
            {
                Some(Ok(pending)) => Arc::new(pending),
                Some(Err(withheld)) => {
                    progress(session.check_count());
                    finished.push((index, *withheld));
                    continue;
                }
                None => {
                    drop(guard);
                    drop(opening.write());
                    let busiest = lock(&active)
                        .iter()
                        .filter(|pending| pending.left() > 0)
                        .max_by_key(|pending| pending.left())
                        .cloned();
                    let Some(pending) = busiest else {
                        return finished;
                    };
                    finished.extend(pending.work(session, hand_ins, progress));
                    continue;
                }
            };
            progress(session.check_count() - pending.checks.len());
            lock(&active).push(Arc::clone(&pending));
            drop(guard);
            finished.extend(pending.work(session, hand_ins, progress));
            lock(&active).retain(|other| other.left() > 0);
        }
    });
    let mut finished: Vec<(usize, Submission)> = finished.into_iter().flatten().collect();
    finished.sort_by_key(|(index, _)| *index);
    finished
        .into_iter()
        .map(|(_, submission)| submission)
        .collect()
}

impl Session<'_> {
    pub fn check_count(&self) -> usize {
        self.expected
            .tests
            .iter()
            .map(|test| test.checks.len())
            .sum()
    }
}

impl<'a> Pending<'a> {
    /// The error is the submission, with its mark withheld.
    fn open(
        session: &'a Session,
        index: usize,
        hand_in: &HandIn,
    ) -> Result<Pending<'a>, Box<Submission>> {
        let work = intake::open(hand_in, &session.expected.languages).map_err(|why| {
            let max_score =
                results::Terms::total(session.expected.tests.iter().map(|test| &test.terms));
            Submission {
                withheld: Some(why),
                max_score,
                ..hand_in.submission()
            }
        })?;
        let mut checks = Vec::new();
        for test in &session.expected.tests {
            let first = checks.len();
            checks.extend(
                test.checks
                    .iter()
                    .filter(|check| {
                        check
                            .languages
                            .contains(&work.language.language.to_string())
                    })
                    .map(|check| (test, first, check)),
            );
        }
        let verdicts = checks.iter().map(|_| OnceLock::new()).collect();
        let builder = Builder::new(session.workshop, work.language, work.files);
        Ok(Pending {
            index,
            builder,
            notes: work.notes,
            checks,
            verdicts,
            next: 0.into(),
            done: 0.into(),
        })
    }

    fn left(&self) -> usize {
        self.checks
            .len()
            .saturating_sub(self.next.load(Ordering::Relaxed))
    }

    /// Judges checks until none is left to start. The thread that ends the last one gets the submission.
    fn work(
        &self,
        session: &Session,
        hand_ins: &[HandIn],
        progress: Progress,
    ) -> Option<(usize, Submission)> {
        let mut is_last = self.checks.is_empty();
        while let index = self.next.fetch_add(1, Ordering::Relaxed)
            && let Some((.., check)) = self.checks.get(index)
        {
            let verdict = self
                .skip(index)
                .unwrap_or_else(|| session.judge(&self.builder, check).verdict);
            self.verdicts[index].get_or_init(|| verdict);
            is_last = self.done.fetch_add(1, Ordering::AcqRel) + 1 == self.checks.len();
            progress(1);
        }
        is_last.then(|| (self.index, self.submission(session, &hand_ins[self.index])))
    }

    /// A hidden check need not run once an earlier one, no more hidden than it, has lost its all-or-nothing test.
    fn skip(&self, index: usize) -> Option<Verdict> {
        let (test, first, check) = self.checks[index];
        if test.terms.credit == Credit::Proportional || check.visibility == Visibility::Public {
            return None;
        }
        let lost = |&earlier: &usize| {
            let visibility = self.checks[earlier].2.visibility;
            let fails = |verdict: &Verdict| {
                verdict.credit() == Points::ZERO
                    && !matches!(verdict.status, Status::Skipped | Status::GraderError)
            };
            visibility != Visibility::Public
                && visibility <= check.visibility
                && self.verdicts[earlier].get().is_some_and(fails)
        };
        let earlier = (first..index).find(lost)?;
        Some(Verdict::new(
            Status::Skipped,
            format!("not needed, since {} failed", self.checks[earlier].2.name),
        ))
    }

    fn submission(&self, session: &Session, hand_in: &HandIn) -> Submission {
        // A check that ran only because another thread was early is skipped too, so that results do not depend on timing.
        let mut checks = self
            .checks
            .iter()
            .zip(&self.verdicts)
            .enumerate()
            .peekable();
        let mut results_of = |test: &Test| {
            let own = std::iter::from_fn(|| {
                checks.next_if(|(_, ((other, ..), _))| std::ptr::eq(*other, test))
            });
            // Placing a crash costs a build, so it is done for the first of each test that each audience sees.
            let mut placed = BTreeSet::new();
            let result = |(index, (&(.., check), verdict)): (
                usize,
                (&(_, _, &Check), &OnceLock<Verdict>),
            )| {
                let mut verdict = self.skip(index).or_else(|| verdict.get().cloned())?;
                if verdict.status == Status::Crashed && placed.insert(check.visibility) {
                    verdict = session.place_crash(&self.builder, check, verdict);
                }
                Some(results::Check {
                    name: check.name.clone(),
                    visibility: check.visibility,
                    verdict,
                    set_aside: None,
                })
            };
            results::Test::new(test.terms.clone(), own.filter_map(result).collect())
        };
        let mut submission = hand_in.submission();
        submission.tests = session.expected.tests.iter().map(&mut results_of).collect();
        submission.files = Some(Digest::of(&self.builder.files).to_string());
        submission.language = Some(self.builder.language.language.to_string().clone());
        submission.notes.extend(self.notes.iter().cloned());
        submission.rescore();
        submission
    }
}
