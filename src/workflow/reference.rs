//! Tells the spec's author of the checks that the reference itself fails.

use crate::engine::{Job, ReferenceResult};
use crate::results::{GraderFault, Reason};
use crate::support::error::{Error, Result};
use crate::support::text::count;

/// So many checks are explained, and the rest only counted.
const MAX_LISTED: usize = 5;

/// One warning for all the checks that withhold marks, of those that have been tried.
pub fn warning(job: &Job) -> Option<String> {
    let mut failures = job.reference_failures();
    failures.retain(|it| it.withholds_marks() && fault_of_machine(it).is_none());

    let cure = "A hand-in that fails there too has its mark withheld, until the spec is mended";
    (!failures.is_empty()).then(|| format!("{}\n{cure}", listed(&failures)))
}

/// Tries the reference on every check. It may leave out the files for extra credit. The error
/// ends with `way_on`, which says what becomes of the spec meanwhile.
pub fn demand_full_marks(job: &Job, way_on: &str) -> Result<()> {
    job.try_reference();
    let mut failures = job.reference_failures();
    failures.retain(|it| it.withholds_marks() || !(it.is_extra_credit || is_unchecked(it)));
    if failures.is_empty() {
        return Ok(());
    }

    Err(match failures.iter().find_map(fault_of_machine) {
        Some(fault) => Error::Grader(format!("the reference cannot be tried: {fault}\n{way_on}")),
        None => Error::Usage(format!(
            "{}\nMend the spec or the reference. {way_on}",
            listed(&failures)
        )),
    })
}

/// It has passed in all that this machine can check.
fn is_unchecked(result: &ReferenceResult) -> bool {
    result.verdict.reason == GraderFault::NoLeakChecker.into()
}

fn fault_of_machine(result: &ReferenceResult) -> Option<&GraderFault> {
    match &result.verdict.reason {
        Reason::GraderError(
            fault @ (GraderFault::Machine(_) | GraderFault::DuringRun(_) | GraderFault::Stopped(_)),
        ) => Some(fault),
        _ => None,
    }
}

/// The first is explained in full.
fn listed(failures: &[ReferenceResult]) -> String {
    let mut text = format!("the reference fails {}:", count(failures.len(), "check"));
    for (index, failure) in failures.iter().take(MAX_LISTED).enumerate() {
        let mut explanation = failure.verdict.explain();
        // The check's name holds it.
        explanation.suite_test = None;
        text += &format!("\n  {}: {}", failure.check, explanation.headline());
        if index == 0 {
            for line in explanation.detail_lines() {
                text += &format!("\n      {line}");
            }
        }
    }

    if failures.len() > MAX_LISTED {
        text += &format!("\n  and {} more", failures.len() - MAX_LISTED);
    }
    text
}
