//! Follows a driver's events through one run, to know which tests were seen to end, and what was
//! running when the run did.

use super::feedback::{Feedback, Printed};
use crate::language::framework::{Event, Found};
use crate::results::Verdict;

pub struct Tried {
    pub test: Found,
    pub verdict: Verdict,
}

impl Tried {
    pub fn ending_in(test: Found, verdict: &Verdict) -> Tried {
        let verdict = verdict.clone();
        Tried { test, verdict }
    }
}

pub enum Stage {
    /// Before, between or after the tests.
    Idle,
    Preparing(Vec<String>),
    Running(String),
}

pub struct Progress {
    pub waiting: Vec<Found>,
    pub tried: Vec<Tried>,
    pub stage: Stage,
    pub is_done: bool,
    /// The tests that have turned out to be families.
    families: Vec<Found>,
    /// How many marks the driver has printed.
    marks: usize,
}

impl Progress {
    pub fn of(
        tests: Vec<Found>,
        events: Vec<Event>,
        feedback: &Feedback,
        printed: &Printed,
    ) -> Progress {
        let mut progress = Progress {
            waiting: tests,
            tried: Vec::new(),
            stage: Stage::Idle,
            is_done: false,
            families: Vec::new(),
            marks: 0,
        };
        for event in events {
            progress.follow(event, feedback, printed);
        }
        progress
    }

    fn follow(&mut self, event: Event, feedback: &Feedback, printed: &Printed) {
        let marks = self.marks;
        match event {
            Event::Found(member) => self.add_to_family(member),
            Event::Prepare { ids } => self.enter(Stage::Preparing(ids)),
            Event::Begin { id } => self.enter(Stage::Running(id)),
            Event::Passed { id, share } => {
                if matches!(&self.stage, Stage::Running(running) if *running == id) {
                    self.settle(&[id], |test| {
                        feedback.of_pass(test, share, printed.after(marks))
                    });
                }
            }
            Event::Failed { ids, failure } => {
                self.settle(&ids, |test| {
                    feedback.of_failure(test, &failure, printed.after(marks))
                });
            }
            Event::Done => self.is_done = true,
        }
    }

    fn enter(&mut self, stage: Stage) {
        self.stage = stage;
        self.marks += 1;
    }

    fn add_to_family(&mut self, mut member: Found) {
        let is_its_family = |test: &Found| Some(&test.id) == member.within.as_ref();
        if let Some(place) = self.waiting.iter().position(is_its_family) {
            self.families.push(self.waiting.remove(place));
        }
        if let Some(family) = self.families.iter().find(|it| is_its_family(it)) {
            member.file.clone_from(&family.file);
            self.waiting.insert(0, member);
        }
    }

    /// Gives a verdict to those of these tests that have none yet.
    pub fn settle(&mut self, ids: &[String], verdict_of: impl Fn(&Found) -> Verdict) {
        for test in self.waiting.extract_if(.., |test| ids.contains(&test.id)) {
            let verdict = verdict_of(&test);
            self.tried.push(Tried { test, verdict });
        }
        if matches!(&self.stage, Stage::Running(running) if ids.contains(running)) {
            self.stage = Stage::Idle;
        }
    }
}
