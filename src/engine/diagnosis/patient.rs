//! The hand-in that is diagnosed, its failures, and what has been found out about it so far.

use crate::check::{Case, Runner};
use crate::engine::frozen::Task;
use crate::engine::judge::Judge;
use crate::language::BuiltIn;
use crate::language::syntax::{Functions, Slip, Suspects};
use crate::results::{Bug, Diagnosis, Location, Status, Verdict, Visibility};
use crate::support::text::escape;
use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::time::Duration;

/// Enough for any runtime to start.
const LEAST_CPU: Duration = Duration::from_millis(250);

/// A task with its verdicts.
pub struct Settled<'a> {
    pub task: &'a Task,
    pub verdicts: Vec<Verdict>,
}

/// One check whose program ran, and failed.
pub struct Failure<'a> {
    pub task: &'a Task,
    pub case: &'a Case,
    /// Its place among the task's checks.
    pub index: usize,
    pub verdict: &'a mut Verdict,
}

impl<'a> Failure<'a> {
    /// Of the public checks, or else of the hidden ones. The quickest to run again come first.
    pub fn all(settled: &'a mut [Settled], known: Visibility) -> Vec<Failure<'a>> {
        let mut all = Vec::new();
        for Settled { task, verdicts } in settled {
            let Some(case) = task.case() else { continue };
            for (index, verdict) in verdicts.iter_mut().enumerate() {
                let is_public = task.checks[index].visibility == Visibility::Public;
                if can_be_diagnosed(verdict) && is_public == (known == Visibility::Public) {
                    all.push(Failure {
                        task,
                        case,
                        index,
                        verdict,
                    });
                }
            }
        }
        all.sort_by_key(|it| (it.is_over_a_limit(), it.verdict.size));
        all
    }

    /// What was found while it was judged may be only the sign of another bug.
    pub fn has_no_sure_diagnosis(&self) -> bool {
        let found = self.verdict.diagnosis.as_ref().map(|it| &it.bug);
        matches!(
            found,
            None | Some(Bug::SameForEveryCall { .. } | Bug::Memory(_))
        )
    }

    /// Whether neither that nor its reason names the bug yet.
    pub fn is_open(&self) -> bool {
        self.has_no_sure_diagnosis() && !self.verdict.reason.names_its_bug()
    }

    /// It keeps what it has if nothing is found.
    pub fn put_down_to(&mut self, found: Option<Diagnosis>) {
        self.verdict.diagnosis = found.or(self.verdict.diagnosis.take());
    }

    /// Its task, with too little time for a second endless loop to cost much.
    pub fn task_to_run_again(&self) -> Task {
        let mut task = self.task.clone();
        if self.is_over_a_limit() {
            let limits = &mut task.procedure.limits;
            limits.cpu.0 = limits.cpu.0.min(LEAST_CPU.max(limits.cpu.0 / 10));
        }
        task
    }

    /// What it tries, unless it runs the whole program.
    pub fn part_of_program(&self) -> Option<String> {
        if self.case.runs_whole_program() {
            return None;
        }
        let called = self.verdict.called.as_ref().map(Location::to_string);
        Some(called.unwrap_or_else(|| self.task.checks[self.index].name.clone()))
    }

    pub fn is_over_a_limit(&self) -> bool {
        !matches!(
            self.verdict.status(),
            Status::Wrong | Status::Crashed | Status::MemoryError
        )
    }
}

/// A run that waited would only wait again.
fn can_be_diagnosed(verdict: &Verdict) -> bool {
    !matches!(
        verdict.status(),
        Status::Passed
            | Status::Skipped
            | Status::BuildFailed
            | Status::GraderError
            | Status::WallLimit
    )
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Experiment {
    LastLineEnd {
        was_wrong_answer: bool,
        was_ended: bool,
    },
    /// Functions that are called one by one may each have a bug of their own.
    Zeros { part: Option<String> },
}

/// What each experiment came to, by the program on which it was made.
type Findings = HashMap<(Experiment, Option<String>), Option<Diagnosis>>;

pub struct Patient<'a> {
    pub judge: Judge<'a>,
    pub runner: &'a dyn Runner,
    suspects: OnceCell<Vec<(&'a String, Suspects)>>,
    findings: RefCell<Findings>,
}

impl<'a> Patient<'a> {
    pub fn new(judge: Judge<'a>, runner: &'a dyn Runner) -> Patient<'a> {
        Patient {
            judge,
            runner,
            suspects: OnceCell::new(),
            findings: RefCell::default(),
        }
    }

    pub fn built_in(&self) -> Option<&'static BuiltIn> {
        self.runner.track().language.built_in()
    }

    /// Of each of the student's files that a task's program is built from.
    pub fn suspects(&self, task: &Task) -> Vec<(&'a String, &Suspects)> {
        let programs = &self.runner.track().programs;
        let program = task.procedure.program.as_ref();
        let program = program.and_then(|it| programs.get(it));

        let mut used = Vec::new();
        for (file, suspects) in self.suspects.get_or_init(|| self.read_all()) {
            let is_anothers = program.is_some_and(|own| {
                let is_named_by_some = programs.values().any(|it| it.names(file));
                own.replace.contains_key(*file) || (is_named_by_some && !own.names(file))
            });
            if !is_anothers {
                used.push((*file, suspects));
            }
        }
        used
    }

    fn read_all(&self) -> Vec<(&'a String, Suspects)> {
        let mut all = Vec::new();
        let Some(BuiltIn { grammar, .. }) = self.built_in() else {
            return all;
        };
        for (file, blob) in self.runner.files() {
            let is_code = BuiltIn::of_file(file).is_some() || file.contains(".h");
            if is_code && let Some(parsed) = blob.text().ok().and_then(|it| grammar.parse(it)) {
                all.push((file, grammar.suspects(&parsed)));
            }
        }
        all
    }

    pub fn shares_a_function(&self, file: &str, line: u32, other: &Location) -> bool {
        escape(file) == other.file
            && self.functions_of(file).is_some_and(|functions| {
                let around = functions.around(line);
                around.is_some() && around == functions.around(other.line)
            })
    }

    fn functions_of(&self, file: &str) -> Option<Functions> {
        let text = self.runner.files().get(file)?.text().ok()?;
        Functions::of(self.built_in()?.grammar, text)
    }

    /// Makes an experiment, unless it has been made on this task's program.
    pub fn once(
        &self,
        experiment: Experiment,
        task: &Task,
        make: impl FnOnce() -> Option<Diagnosis>,
    ) -> Option<Diagnosis> {
        let key = (experiment, task.procedure.program.clone());
        let mut findings = self.findings.borrow_mut();
        findings.entry(key).or_insert_with(make).clone()
    }
}

pub fn placed(file: &str, slip: Slip) -> Diagnosis {
    let (file, line) = (escape(file), slip.line);
    Diagnosis {
        bug: slip.bug,
        place: Some(Location { file, line }),
    }
}

pub fn unplaced(bug: Bug) -> Diagnosis {
    Diagnosis { bug, place: None }
}
