//! The grading of one hand-in, which several threads may work on at once.

use super::diagnosis::{Settled, diagnose};
use super::frozen::{Expected, FrozenCheck, Task};
use super::judge::Judge;
use super::starts::Reading;
use crate::check::Runner;
use crate::intake::{self, HandIn};
use crate::language::Track;
use crate::results::{
    Choice, Credit, GraderFault, Mark, Note, Points, Skip, Status, Submission, Terms, TestResult,
    Verdict, Visibility, Withheld,
};
use crate::store::{Digest, Files};
use crate::support::stop::Stop;
use crate::support::text::{escape, list};
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use tracing::Span;

/// What the gradings of all the hand-ins of a job share.
pub struct Grader<'a> {
    pub expected: &'a Expected,
    pub judge: Judge<'a>,
    pub make_runner: &'a (dyn Fn(Arc<Track>, Files) -> Box<dyn Runner> + Sync),
    pub stop: &'a Stop,
    /// Whether failures are diagnosed.
    pub diagnoses: bool,
    /// Told how many more tasks are done.
    pub progress: &'a (dyn Fn(usize) + Sync),
}

pub struct Grading<'a> {
    grader: &'a Grader<'a>,
    hand_in: &'a HandIn,
    reading: Reading,
    notes: Vec<Note>,
    /// One for each task in the hand-in's language, in order.
    slots: Vec<Slot<'a>>,
    started: AtomicUsize,
    finished: AtomicUsize,
    /// Puts the hand-in's id on each line of the log.
    span: Span,
}

/// A task, and its verdicts once it is done.
struct Slot<'a> {
    /// The place of its test in the spec.
    test: usize,
    task: &'a Task,
    verdicts: OnceLock<Vec<Verdict>>,
    /// What was left out in order to build its program.
    choices: OnceLock<Vec<Choice>>,
}

impl<'a> Grading<'a> {
    /// Reads the hand-in's files. The error is its submission, with the mark withheld.
    pub fn open(grader: &'a Grader, hand_in: &'a HandIn) -> Result<Grading<'a>, Box<Submission>> {
        let span = tracing::info_span!("hand-in", id = %hand_in.id).entered();
        let work = match grader.stop.check() {
            Ok(()) => intake::open(hand_in, &grader.expected.tracks).map_err(Withheld::HandIn),
            Err(stopped) => Err(Withheld::Grader(GraderFault::Stopped(stopped).into())),
        };
        let work = work.map_err(|why| grader.withhold(hand_in, why))?;

        let language = &work.track.language;
        tracing::info!(
            "read as {language}, with the files: {}",
            escape(list(work.files.keys()))
        );
        for note in hand_in.notes().iter().chain(&work.notes) {
            tracing::info!("{note}");
        }

        let mut slots = Vec::new();
        for (index, test) in grader.expected.tests.iter().enumerate() {
            for task in &test.tasks {
                if task.languages.contains(language) {
                    slots.push(Slot {
                        test: index,
                        task,
                        verdicts: OnceLock::new(),
                        choices: OnceLock::new(),
                    });
                }
            }
        }
        (grader.progress)(grader.expected.tasks().count() - slots.len());

        let runner = (grader.make_runner)(work.track, work.files);
        let tasks: Vec<&Task> = slots.iter().map(|slot| slot.task).collect();
        Ok(Grading {
            grader,
            hand_in,
            reading: Reading::of(runner, grader.judge, &tasks),
            notes: work.notes,
            slots,
            started: AtomicUsize::new(0),
            finished: AtomicUsize::new(0),
            span: span.exit(),
        })
    }

    pub fn tasks_to_start(&self) -> usize {
        self.slots
            .len()
            .saturating_sub(self.started.load(Ordering::Relaxed))
    }

    /// Does tasks until none is left to start. The thread that finishes the last one gets the
    /// submission.
    pub fn work(&self) -> Option<Submission> {
        let _in_span = self.span.enter();
        if self.slots.is_empty() {
            return Some(self.submission());
        }

        loop {
            let index = self.started.fetch_add(1, Ordering::Relaxed);
            let slot = self.slots.get(index)?;
            slot.verdicts.get_or_init(|| self.settle(index));
            (self.grader.progress)(1);

            if self.finished.fetch_add(1, Ordering::AcqRel) + 1 == self.slots.len() {
                return Some(self.submission());
            }
        }
    }

    fn settle(&self, index: usize) -> Vec<Verdict> {
        if let Some(skipped) = self.skipped(index) {
            return skipped;
        }
        let (slot, judge) = (&self.slots[index], self.grader.judge);
        let _in_span = slot.task.span().entered();

        let mut outcome = judge.judge(&*self.reading.runner, slot.task);
        self.reading
            .compare_with_rivals(judge, slot.task, &mut outcome.verdicts);
        slot.choices.get_or_init(|| outcome.choices);
        outcome.verdicts
    }

    /// The verdicts of a task that need not run, since none of its checks is needed.
    fn skipped(&self, index: usize) -> Option<Vec<Verdict>> {
        let mut verdicts = Vec::new();
        for check in &self.slots[index].task.checks {
            let failed = self.lost_before(index, check)?.name.clone();
            verdicts.push(Verdict::of(Skip::NotNeeded { failed }));
        }
        Some(verdicts)
    }

    /// The first check of an earlier task that makes `check` needless: it has lost their
    /// all-or-nothing test, and is hidden, but no more so than `check`.
    fn lost_before(&self, index: usize, check: &FrozenCheck) -> Option<&FrozenCheck> {
        let test = self.slots[index].test;
        let credit = self.grader.expected.tests[test].terms.credit;
        if credit == Credit::Proportional || check.visibility == Visibility::Public {
            return None;
        }

        let first_of_test = self.slots.partition_point(|slot| slot.test < test);
        for slot in &self.slots[first_of_test..index] {
            let verdicts = slot.verdicts.get().into_iter().flatten();
            for (earlier, verdict) in slot.task.checks.iter().zip(verdicts) {
                let is_hidden = earlier.visibility != Visibility::Public;
                if is_hidden && earlier.visibility <= check.visibility && earns_nothing(verdict) {
                    return Some(earlier);
                }
            }
        }
        None
    }

    fn submission(&self) -> Submission {
        let mut submission = self.hand_in.submission(Mark::graded(Points::ZERO));
        submission.language = Some(self.reading.runner.track().language.to_string());
        submission.files = Some(Digest::of(self.reading.runner.files()).to_string());
        let runner = &self.reading.runner;
        submission.is_untouched = runner.track().is_untouched(runner.files());
        submission.notes.extend(self.notes.iter().cloned());
        submission
            .notes
            .extend(self.choices().into_iter().map(Note::Chose));

        let mut settled = self.settled();
        if self.grader.diagnoses {
            diagnose(self.grader.judge, &*self.reading.runner, &mut settled);
        }

        let tests = self.grader.expected.tests.iter();
        submission.tests =
            Vec::from_iter(tests.map(|it| TestResult::new(it.terms.clone(), Vec::new())));
        for (slot, Settled { task, verdicts }) in self.slots.iter().zip(settled) {
            let checks = task.checks.iter().zip(verdicts);
            let results = checks.map(|(check, verdict)| check.result(verdict));
            submission.tests[slot.test].checks.extend(results);
        }
        submission.rescore();

        if tracing::enabled!(tracing::Level::INFO) {
            log_marks(&submission, self.grader.expected);
        }
        submission
    }

    /// Each once. A student reads them, and whether a later hidden task is run depends on the
    /// earlier ones. So of a test's hidden tasks, only the first counts.
    fn choices(&self) -> Vec<Choice> {
        let mut of_builds = Vec::new();
        let mut with_a_hidden_task = BTreeSet::new();
        for slot in &self.slots {
            let mut checks = slot.task.checks.iter();
            let is_public = checks.all(|check| check.visibility == Visibility::Public);
            if is_public || with_a_hidden_task.insert(slot.test) {
                of_builds.extend(slot.choices.get().into_iter().flatten());
            }
        }

        let mut all: Vec<Choice> = Vec::new();
        for choice in self.reading.choices.iter().chain(of_builds) {
            if let Some(choice) = choice.beyond(&all) {
                all.push(choice);
            }
        }
        all
    }

    /// One for each slot.
    fn settled(&self) -> Vec<Settled<'a>> {
        let mut settled = Vec::new();
        // Placing a crash costs a build, so it is done in the first task of a test that shows one
        // to each audience.
        let mut placed_for = BTreeSet::new();

        for (index, slot) in self.slots.iter().enumerate() {
            // A task may have started before another thread found that it was not needed. It counts
            // as skipped all the same, so that the results do not depend on timing.
            let mut verdicts = self
                .skipped(index)
                .unwrap_or_else(|| slot.verdicts.wait().clone());

            let mut is_first = false;
            for (check, verdict) in slot.task.checks.iter().zip(&verdicts) {
                is_first |= verdict.status() == Status::Crashed
                    && placed_for.insert((slot.test, check.visibility));
            }
            if is_first {
                let _in_span = slot.task.span().entered();
                let (judge, runner) = (self.grader.judge, &*self.reading.runner);
                judge.place_crashes(runner, slot.task, &mut verdicts);
            }

            let task = slot.task;
            settled.push(Settled { task, verdicts });
        }
        settled
    }
}

impl Grader<'_> {
    fn withhold(&self, hand_in: &HandIn, why: Withheld) -> Submission {
        tracing::info!("the mark is withheld: {why}");
        (self.progress)(self.expected.tasks().count());

        let mut submission = hand_in.submission(Mark::Withheld(why));
        submission.max_score = Terms::total(self.expected.tests.iter().map(|test| &test.terms));
        submission
    }
}

/// A check that was skipped, or in which the grader failed, might have earned anything.
fn earns_nothing(verdict: &Verdict) -> bool {
    let was_judged = !matches!(verdict.status(), Status::Skipped | Status::GraderError);
    was_judged && verdict.credit() == Points::ZERO
}

fn log_marks(submission: &Submission, expected: &Expected) {
    // Where a case is hidden, the scores mean nothing until they are worked out again for a
    // student.
    let is_whole = !expected.tasks().any(Task::is_hidden);

    for test in &submission.tests {
        for check in &test.checks {
            if is_whole {
                log_verdict(&check.name, &check.verdict);
            } else if check.visibility == Visibility::Public {
                log_verdict(&check.name, check.own_verdict());
            }
        }
        if is_whole {
            let terms = &test.terms;
            tracing::info!(
                "test {} earns {}",
                terms.name,
                test.score.out_of(terms.max_score)
            );
        }
    }
}

fn log_verdict(check: &str, verdict: &Verdict) {
    if verdict.is_pass() {
        tracing::info!("check {check}: passed");
    } else {
        tracing::info!("check {check}: {}: {}", verdict.status(), verdict.reason);
    }
}
