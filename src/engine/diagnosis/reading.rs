//! The diagnoses that need no rerun, since the code itself shows them.

use super::patient::{Failure, Patient, placed};
use crate::results::{Bug, Status};

pub fn explain_exit_codes(patient: &Patient, failures: &mut [Failure]) {
    for failure in failures {
        let Some(code) = failure.verdict.reason.needless_exit_code() else {
            continue;
        };
        let mut mains = patient.suspects(failure.task);
        mains.retain(|(_, suspects)| suspects.main.is_some());

        if let [(file, suspects)] = mains[..] {
            let cause = suspects.main.as_ref().and_then(|it| it.cause_of_exit(code));
            failure.verdict.diagnosis = cause.map(|slip| placed(file, slip));
        }
    }
}

/// A slip is blamed only for a failure whose run can have come by it.
pub fn blame_slips(patient: &Patient, failures: &mut [Failure]) {
    for failure in failures.iter_mut().filter(|it| it.is_open()) {
        let verdict = &failure.verdict;
        let mut slips = Vec::new();
        for (file, suspects) in patient.suspects(failure.task) {
            for slip in &suspects.slips {
                let mut lines_run = verdict.called.iter().chain(&verdict.location);
                let is_reached = failure.case.runs_whole_program()
                    || lines_run.any(|other| patient.shares_a_function(file, slip.line, other));
                if is_reached && can_cause(&slip.bug, verdict.status()) {
                    slips.push(placed(file, slip.clone()));
                }
            }
        }

        // A crash on the very line of a slip is that slip's.
        slips.sort_by_key(|it| it.place != verdict.location);
        failure.put_down_to(slips.into_iter().next());
    }
}

fn can_cause(bug: &Bug, status: Status) -> bool {
    match bug {
        Bug::AsksForEndTooSoon => status == Status::Wrong,
        _ => status != Status::WorkLimit,
    }
}
