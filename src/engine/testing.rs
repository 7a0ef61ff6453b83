//! Ready-made assignments and gradings for the engine's unit tests.

use super::frozen::{Expected, Selection, Task, resolve};
use super::grading::Grader;
use super::host::{CacheSettings, Engine, Settings};
use super::judge::Judge;
use super::schedule::grade_all;
use crate::check::fake::FakeRunner;
use crate::check::testing::spec_with;
use crate::check::{Keys, Oracle};
use crate::intake::HandIn;
use crate::results::Submission;
use crate::sandbox::Isolation;
use crate::store::{Cache, Scratch};
use crate::support::stop::Stop;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// One with no cache, which works on any host.
pub fn engine() -> Engine {
    let settings = Settings {
        diagnoses: true,
        threads: 2,
        cache: CacheSettings::default(),
        libraries: None,
        isolation: Isolation {
            shuns_shortcuts: false,
            without: Vec::new(),
            may_be_unconfined: true,
        },
    };
    Engine::new(settings).unwrap()
}

/// The cases of these `[[test]]` tables, which need no reference.
pub fn expected_of(tests: &str) -> Expected {
    let spec = spec_with(tests);
    let oracle = Oracle {
        reference: None,
        cache: &Cache::default(),
        scratch: &Scratch::new().unwrap(),
        afresh: false,
    };
    let keys = Keys::read_all(&spec).unwrap();
    let all = Selection::in_spec(&spec, &[]).unwrap();
    Arc::unwrap_or_clone(resolve(&spec, &keys, &all, oracle, 1).unwrap().expected)
}

/// The only task of a `[[test.check]]` table with these keys, and the program `main`.
pub fn task_of(keys: &str) -> Task {
    let test =
        format!("[[test]]\nname = 't'\npoints = 1\n[[test.check]]\nprogram = 'main'\n{keys}");
    expected_of(&test).tests.remove(0).tasks.remove(0)
}

/// Grades a class of `size` hand-ins, whose programs all behave as `student` does.
pub fn grade_with(
    expected: &Expected,
    student: &FakeRunner,
    size: usize,
    threads: usize,
    stop: &Stop,
) -> Vec<Submission> {
    let ids = (0..size).map(|id| id.to_string());
    let hand_ins: Vec<HandIn> = ids
        .map(|id| HandIn::of_files(&id, &student.files))
        .collect();
    let done = AtomicUsize::new(0);
    let grader = Grader {
        diagnoses: false,
        expected,
        judge: Judge {
            cache: &Cache::default(),
            reference: None,
        },
        make_runner: &|_, _| Box::new(student.clone()),
        stop,
        progress: &|tasks| {
            done.fetch_add(tasks, Ordering::Relaxed);
        },
    };

    let class = grade_all(&grader, &hand_ins, threads);
    assert_eq!(done.into_inner(), size * expected.tasks().count());
    class
}
