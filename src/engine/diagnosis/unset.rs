//! Finds a variable that is used before it is set. That costs a second build, and so is tried only
//! where the code has a read that may come before any write.

use super::patient::{Experiment, Failure, Patient, placed, unplaced};
use crate::check::{Input, Runner};
use crate::language::plan::{BuildMode, Examiner, Program};
use crate::language::syntax::{Slip, UnsetUse};
use crate::results::{Bug, Diagnosis, Status, Verdict};
use crate::sandbox::{Limits, Stream};
use crate::support::text::owned;
use std::sync::Arc;

const PROGRAM: &str = "warnings";

const MOST_NAMED: usize = 5;

/// What the code of one program leaves in doubt, with the file of each.
#[derive(Default)]
struct Doubts<'a> {
    uses: Vec<(&'a String, &'a UnsetUse)>,
    open_strings: Vec<(&'a String, &'a Slip)>,
}

pub fn try_zeros(patient: &Patient, failures: &mut [Failure]) {
    let Some(examiner) = patient.built_in().and_then(|it| it.toolchain.examiner()) else {
        return;
    };

    for failure in failures.iter_mut().filter(|it| it.is_open()) {
        let doubts = Doubts::about(patient, failure);
        if doubts.uses.is_empty() && doubts.open_strings.is_empty() {
            continue;
        }
        let experiment = Experiment::Zeros {
            part: failure.part_of_program(),
        };
        let found = patient.once(experiment, failure.task, || {
            doubts.resolve(patient, examiner, failure)
        });
        failure.put_down_to(found);
    }
}

impl<'a> Doubts<'a> {
    fn about(patient: &'a Patient, failure: &Failure) -> Doubts<'a> {
        let mut doubts = Doubts::default();
        for (file, suspects) in patient.suspects(failure.task) {
            doubts
                .uses
                .extend(suspects.unset.iter().map(|it| (file, it)));
            let open_strings = suspects.unterminated.iter().map(|it| (file, it));
            doubts.open_strings.extend(open_strings);
        }

        let is_in_called = |(file, it): &(&String, &UnsetUse)| {
            let called = failure.verdict.called.as_ref();
            called.is_some_and(|called| patient.shares_a_function(file, it.line, called))
        };
        if doubts.uses.iter().any(is_in_called) {
            doubts.uses.retain(is_in_called);
        }
        doubts.uses.sort_by_key(|(_, it)| !it.is_certain);
        doubts
    }

    fn resolve(
        &self,
        patient: &Patient,
        examiner: &Examiner,
        failure: &Failure,
    ) -> Option<Diagnosis> {
        let zeroed = with_zeros(patient, examiner, failure)?;
        let has_changed = (&zeroed.reason, &zeroed.answer)
            != (&failure.verdict.reason, &failure.verdict.answer)
            && zeroed.status() != Status::CpuLimit;
        let mut certain = self.uses.clone();
        certain.retain(|(_, it)| it.is_certain);

        // A variable that is only tested for a value may be unset, and yet do no harm.
        if let Some((file, only)) = certain.iter().min_by_key(|(_, it)| it.is_only_tested)
            && (zeroed.is_pass() || has_changed)
            && (!only.is_only_tested || self.open_strings.is_empty())
        {
            return Some(of_use(file, only));
        }
        if zeroed.is_pass() {
            return Some(self.likeliest(patient, examiner, failure));
        }

        // It may have been zero all along, where it should have started at something else.
        let (file, suspect) = certain
            .into_iter()
            .find(|(_, it)| it.needs_more_than_zero)?;
        let is_reached = failure.case.runs_whole_program()
            || (failure.verdict.called.as_ref())
                .is_some_and(|called| patient.shares_a_function(file, suspect.line, called));
        is_reached.then(|| of_use(file, suspect))
    }

    /// For a program that passes once its variables start as zeros.
    fn likeliest(&self, patient: &Patient, examiner: &Examiner, failure: &Failure) -> Diagnosis {
        match (&self.uses[..], self.open_strings.first()) {
            (_, Some((file, slip))) => placed(file, (*slip).clone()),
            ([(file, only)], None) => of_use(file, only),
            _ => {
                let warned_of = self.warned_of(patient, examiner, failure);
                let names = self
                    .uses
                    .iter()
                    .take(MOST_NAMED)
                    .map(|(_, it)| it.name.clone())
                    .collect();
                warned_of.unwrap_or(unplaced(Bug::SomethingUnset { names }))
            }
        }
    }

    /// Asks the optimiser which of several variables it is.
    fn warned_of(
        &self,
        patient: &Patient,
        examiner: &Examiner,
        failure: &Failure,
    ) -> Option<Diagnosis> {
        let (file, _) = self.uses.first()?;
        let track = patient.runner.track();
        let program = failure.task.procedure.program.as_ref();
        let flags = program.map_or(Some(&track.flags), |it| {
            Some(&track.programs.get(it)?.flags)
        })?;

        let command = (examiner.warning_command)(flags, file);
        let (name, line) = (examiner.first_unset)(&stderr_of(patient.runner, &command)?, file)?;
        let known = self.uses.iter().find(|(_, it)| it.name == name);
        let declared = known.map(|(_, it)| it.declared);
        let bug = Bug::Unset { name, declared };
        Some(placed(file, Slip { bug, line }))
    }
}

fn of_use(file: &str, unset: &UnsetUse) -> Diagnosis {
    let bug = Bug::Unset {
        name: unset.name.clone(),
        declared: Some(unset.declared),
    };
    let line = unset.line;
    placed(file, Slip { bug, line })
}

/// The verdict of the same check, or `None` if the compiler cannot start variables as zeros.
fn with_zeros(patient: &Patient, examiner: &Examiner, failure: &Failure) -> Option<Verdict> {
    tracing::info!("running it with its variables set to zero, to find the cause");
    let mut track = patient.runner.track().clone();
    let programs = track.programs.values_mut().map(|it| &mut it.flags);
    for flags in programs.chain([&mut track.flags]) {
        flags.push(examiner.zeroing_flag.into());
    }

    let zeroed = patient
        .runner
        .derive(Arc::new(track), patient.runner.files().clone());
    let verdicts = patient
        .judge
        .unblamed(&*zeroed, &failure.task_to_run_again());
    let verdict = verdicts.into_iter().nth(failure.index)?;
    let has_run = !matches!(verdict.status(), Status::BuildFailed | Status::GraderError);
    has_run.then_some(verdict)
}

/// The command runs as a build, and so only once for the same files.
fn stderr_of(hand_in: &dyn Runner, command: &str) -> Option<String> {
    let program = Program {
        build: Some(format!("{command} 2> {PROGRAM}; true")),
        keep: owned([PROGRAM]),
        run: Some(owned(["cat", PROGRAM])),
        ..Program::default()
    };
    let mut track = hand_in.track().clone();
    track.programs = [(PROGRAM.to_owned(), program)].into();

    let runner = hand_in.derive(Arc::new(track), hand_in.files().clone());
    let finished = runner.run(PROGRAM, BuildMode::Plain, &Input::default(), Limits::RUN);
    finished.ok()?.run.output(Stream::Stdout).ok()?.text().ok()
}
