//! The diagnoses of how a program treats its input.

use super::patient::{Experiment, Failure, Patient, Settled, placed, unplaced};
use crate::engine::frozen::{Task, TaskState};
use crate::language::syntax::Slip;
use crate::results::{Bug, Diagnosis, Status, Visibility};
use crate::store::{Blob, Digest};
use std::collections::{BTreeMap, HashSet};

/// A longer input is not run again.
const MAX_INPUT: u64 = 4 << 20;

/// A program that does not end may have several loops that each wait for a line end.
const LINE_ENDS_FOR_LOOPS: usize = 16;

/// Runs a case again with a line end after its input, or with several.
pub fn try_a_last_line_end(patient: &Patient, failures: &mut [Failure]) {
    for failure in failures.iter_mut().filter(|it| it.is_open()) {
        let stdin = failure
            .case
            .stdin()
            .filter(|it| (1..=MAX_INPUT).contains(&it.len));
        let Some(Ok(input)) = stdin.map(Blob::bytes) else {
            continue;
        };
        let was_wrong_answer = failure.verdict.status() == Status::Wrong;
        let was_ended = input.ends_with(b"\n");
        if was_ended && (was_wrong_answer || line_loop(patient, failure).is_none()) {
            continue;
        }

        let experiment = Experiment::LastLineEnd {
            was_wrong_answer,
            was_ended,
        };
        let found = patient.once(experiment, failure.task, || {
            tracing::info!("running it with a line end after its input, to find the cause");
            let has_loop = !was_wrong_answer && line_loop(patient, failure).is_some();
            let counts: &[usize] = if has_loop {
                &[1, LINE_ENDS_FOR_LOOPS]
            } else {
                &[1]
            };

            // Many other bugs hide behind more input. So unless the code has a loop that misses the
            // end, only the right answer shows anything.
            let is_cured = counts.iter().any(|&count| {
                let again = with_line_ends(patient, failure, &input, count);
                again == Some(Status::Passed) || (again == Some(Status::Wrong) && has_loop)
            });
            is_cured.then(|| of_missing_the_end(patient, failure))
        });
        failure.put_down_to(found);
    }
}

fn with_line_ends(
    patient: &Patient,
    failure: &Failure,
    input: &[u8],
    count: usize,
) -> Option<Status> {
    let longer = Blob::new([input, &b"\n".repeat(count)].concat());
    let mut task = failure.task_to_run_again();
    task.procedure.state = TaskState::Ready(failure.case.with_stdin(longer)?);
    Some(patient.judge.unblamed(patient.runner, &task)[0].status())
}

/// The last line of the input is most likely read by the last such loop.
fn line_loop(patient: &Patient, failure: &Failure) -> Option<Diagnosis> {
    let mut files = patient.suspects(failure.task).into_iter().rev();
    let (file, line) = files.find_map(|(file, it)| Some((file, *it.line_loops.last()?)))?;
    let bug = Bug::RunsPastEndOfInput;
    Some(placed(file, Slip { bug, line }))
}

fn of_missing_the_end(patient: &Patient, failure: &Failure) -> Diagnosis {
    line_loop(patient, failure).unwrap_or(unplaced(match failure.is_over_a_limit() {
        true => Bug::RunsPastEndOfInput,
        false => Bug::NeedsLastLineEnd,
    }))
}

/// The programs that print one thing in all their `known` checks, where those ask for several.
pub fn programs_with_one_output(settled: &[Settled], known: Visibility) -> Vec<String> {
    let mut by_program: BTreeMap<&String, Vec<&Settled>> = BTreeMap::new();
    for own in settled {
        if let (Some(program), Some(_)) = (&own.task.procedure.program, right_answer(own.task))
            && own.task.checks[0].visibility <= known
            && own.verdicts[0].status() != Status::Skipped
        {
            by_program.entry(program).or_default().push(own);
        }
    }

    by_program.retain(|_, all| {
        let printed: HashSet<_> = all.iter().map(|it| &it.verdicts[0].answer).collect();
        let wanted: HashSet<_> = all.iter().map(|it| right_answer(it.task)).collect();
        let wrong = all
            .iter()
            .filter(|it| it.verdicts[0].status() == Status::Wrong);
        printed.len() == 1 && !printed.contains(&None) && wanted.len() > 1 && wrong.count() > 1
    });
    by_program.into_keys().cloned().collect()
}

fn right_answer(task: &Task) -> Option<Digest> {
    task.case()?.right_answer()
}

pub fn note_one_output(programs: &[String], failures: &mut [Failure]) {
    for failure in failures {
        let (verdict, program) = (&mut failure.verdict, &failure.task.procedure.program);
        if program.as_ref().is_some_and(|it| programs.contains(it))
            && verdict.status() == Status::Wrong
            && verdict.diagnosis.is_none()
            && !verdict.reason.is_near_miss()
        {
            verdict.diagnosis = Some(unplaced(Bug::SameForEveryInput));
        }
    }
}
