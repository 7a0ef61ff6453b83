//! The program under test, and the terms on which it runs.

use super::frames::frames;
use super::printed::Printed;
use super::runner::{Finished, Input, Runner};
use crate::language::plan::{BuildMode, MeterState};
use crate::results::{Choice, Judged, Location, Verdict, WorkDone};
use crate::sandbox::{End, Limits, Usage};
use crate::support::text;
use crate::support::units::Factor;
use serde::Serialize;
use std::cell::{Cell, RefCell};

pub struct Subject<'a> {
    pub runner: &'a dyn Runner,
    pub program: &'a str,
    pub limits: Limits,
    pub mode: BuildMode,
    /// Not at hand in a student's handout or a bundle. It only ever makes an example smaller.
    pub reference: Option<&'a dyn Runner>,
    /// The most that any one run has used.
    pub usage: Cell<Usage>,
    /// In a check of growth, which may do less than `limits` say.
    pub growth: Option<GrowthBound>,
    /// That of the counted run that did most.
    pub work: Cell<Option<WorkDone>>,
    /// What was left out in order to build any programs that the check made up.
    pub choices: RefCell<Vec<Choice>>,
    /// By the probe's last run.
    pub printed: RefCell<Printed>,
}

/// A run may do `allowed` times the steps that the `small` input took.
#[derive(Clone, Copy, Serialize)]
pub struct GrowthBound {
    pub small: u64,
    pub allowed: Factor,
}

impl GrowthBound {
    pub fn limit(self) -> u64 {
        self.allowed.of(self.small.max(1))
    }
}

impl<'a> Subject<'a> {
    /// One that is built plainly, and has no reference at hand.
    pub fn new(runner: &'a dyn Runner, program: &'a str, limits: Limits) -> Subject<'a> {
        Subject {
            runner,
            program,
            limits,
            mode: BuildMode::Plain,
            growth: None,
            work: Cell::default(),
            choices: RefCell::default(),
            printed: RefCell::default(),
            reference: None,
            usage: Cell::default(),
        }
    }

    /// The same program of the reference.
    pub fn in_reference(&self) -> Option<Subject<'a>> {
        let reference = self.reference?;
        let has_program = reference.track().programs.contains_key(self.program);
        has_program.then(|| Subject::new(reference, self.program, self.limits))
    }

    pub fn is_sanitized(&self) -> bool {
        self.mode == BuildMode::Sanitized
    }

    pub fn run(&self, input: &Input, mut limits: Limits) -> Judged<Finished> {
        if let Some(growth) = self.growth {
            limits.work = Some(growth.limit().min(limits.work.unwrap_or(u64::MAX)));
        }
        let finished = self.runner.run(self.program, self.mode, input, limits)?;

        // What it used is counted in the terms of the check's own limits, which it may exceed.
        let (mut usage, given) = (finished.run.usage, finished.limits);
        let scaled = u128::from(usage.memory) * u128::from(limits.memory.0);
        usage.memory = (scaled / u128::from(given.memory.0)) as u64;
        if given.cpu != limits.cpu {
            usage.cpu = usage
                .cpu
                .mul_f64(limits.cpu.0.div_duration_f64(given.cpu.0));
            usage.wall = usage
                .wall
                .mul_f64(limits.wall.0.div_duration_f64(given.wall.0));
        }
        self.usage.set(self.usage.get().max(usage));

        let so_far = self.work.get().into_iter().chain(self.work_of(&finished));
        self.work.set(so_far.max_by_key(|work| work.steps));
        Ok(finished)
    }

    /// `None` if the run was not counted.
    pub(super) fn work_of(&self, finished: &Finished) -> Option<WorkDone> {
        let tally = finished.tally.as_ref()?;
        let stopped =
            tally.state == MeterState::Stopped || matches!(finished.run.end, End::Over(_));
        Some(WorkDone {
            steps: tally.steps,
            limit: finished.limits.work?,
            stopped,
            small: self.growth.map(|growth| growth.small),
        })
    }

    /// A probe's request as the student's language would spell it.
    pub fn call(&self, request: &str) -> String {
        let operation = request.split(' ').next().unwrap_or_default();
        match self.runner.track().calls.get(operation) {
            Some(form) => text::clip(filled_in(form, request), 100),
            None => text::clip(request, 100),
        }
    }

    /// Puts a failure at the first of the student's lines, which come innermost first, and quotes
    /// them.
    pub fn placed(&self, verdict: Verdict, lines: Vec<Location>) -> Verdict {
        let mut verdict = verdict.at(lines.first().cloned());
        verdict.details.extend(frames(self.runner.files(), lines));
        verdict
    }

    /// A place in a tool's report, if it is in one of the student's own files.
    pub(super) fn own_line(&self, path: &str, line: &str) -> Option<Location> {
        let replaced = &self.runner.track().programs.get(self.program)?.replace;
        let mut names = self.runner.files().keys();
        let file = names.find(|name| !replaced.contains_key(*name) && leads_to(path, name))?;
        Some(Location {
            file: text::escape(file),
            line: line.parse().ok()?,
        })
    }
}

/// `{1}` in the form stands for the request's first argument.
pub(super) fn filled_in(form: &str, request: &str) -> String {
    let mut call = form.to_owned();
    for (index, word) in request.split(' ').enumerate() {
        call = call.replace(&format!("{{{index}}}"), word);
    }
    call
}

fn leads_to(path: &str, name: &str) -> bool {
    let folder = path.strip_suffix(name);
    folder.is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
}
