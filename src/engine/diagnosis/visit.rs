//! Tries each diagnosis in turn, the most certain first.

use super::patient::{Failure, Patient, Settled};
use super::{input, reading, unset};
use crate::check::Runner;
use crate::engine::judge::Judge;
use crate::results::{Bug, Diagnosis, Visibility};

/// A public check is diagnosed from public checks alone. So its words tell nothing of a hidden one,
/// and are the same on a student's own machine.
pub fn diagnose(judge: Judge, runner: &dyn Runner, settled: &mut [Settled]) {
    let patient = Patient::new(judge, runner);
    for known in [Visibility::Public, Visibility::Secret] {
        let same_for_all = input::programs_with_one_output(settled, known);
        let mut failures = Failure::all(settled, known);
        if failures.is_empty() {
            continue;
        }

        reading::explain_exit_codes(&patient, &mut failures);
        input::try_a_last_line_end(&patient, &mut failures);
        reading::blame_slips(&patient, &mut failures);
        unset::try_zeros(&patient, &mut failures);
        input::note_one_output(&same_for_all, &mut failures);
        share_crash_sites(&mut failures);
    }
}

/// Only the first crash of a test is run with sanitizers. The same crash of the same program is
/// taken to have its cause.
fn share_crash_sites(failures: &mut [Failure]) {
    let mut found = Vec::new();
    for Failure { task, verdict, .. } in failures.iter().filter(|it| it.case.runs_whole_program()) {
        if let Some(
            diagnosis @ Diagnosis {
                bug: Bug::Memory(_),
                ..
            },
        ) = &verdict.diagnosis
        {
            found.push((
                &task.procedure.program,
                verdict.reason.clone(),
                diagnosis.clone(),
            ));
        }
    }

    for failure in failures
        .iter_mut()
        .filter(|it| it.verdict.diagnosis.is_none())
    {
        let own = (&failure.task.procedure.program, &failure.verdict.reason);
        let same = found
            .iter()
            .find(|(program, reason, _)| (*program, reason) == own);
        failure.verdict.diagnosis = same.map(|(.., diagnosis)| diagnosis.clone());
    }
}
