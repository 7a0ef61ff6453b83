//! Decides whether a failure is the student's or the course's, by how the reference does in the
//! same check.

use super::frozen::ReferenceDoes;
use crate::results::{Block, BuildFailure, Crash, GraderFault, Mistake, Reason, Status, Verdict};

/// How the reference did in one check, here and now.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub verdict: &'a Verdict,
    /// The reference is in the hand-in's language, and so was built as the hand-in was.
    pub is_peer: bool,
}

/// Whether a failure says anything of a check itself.
pub fn counts_against_the_course(references: &Verdict) -> bool {
    match &references.reason {
        Reason::Passed | Reason::Skipped(_) => false,
        // The reference may leave out an optional file, and that is no fault of the spec.
        Reason::BuildFailed(BuildFailure::Missing { .. }) => false,
        // A checker or a test may give the best answer that is known less than all.
        Reason::Wrong(Mistake::Rejected { .. } | Mistake::Test { .. }) => {
            references.partial.is_none()
        }
        // It has passed in all that this machine can check.
        Reason::GraderError(GraderFault::NoLeakChecker) => false,
        _ => true,
    }
}

/// Whether a failure of the reference's is the check's, and not this machine's.
pub fn is_lasting(references: &Verdict) -> bool {
    counts_against_the_course(references) && references.status() != Status::GraderError
}

/// Whether the reference is worth trying for this verdict of a student's.
pub fn is_in_doubt(verdict: &Verdict, is_peer: bool) -> bool {
    match &verdict.reason {
        Reason::GraderError(fault) => matches!(fault, GraderFault::ProbeRefused { .. }),
        Reason::Passed | Reason::BuildFailed(BuildFailure::Missing { .. }) => false,
        // Of a check in another language, only the answers are the same.
        reason => is_peer || reason.status() == Status::Wrong,
    }
}

pub fn place(verdict: &mut Verdict, trial: Trial) {
    let Trial { is_peer, .. } = trial;
    let references = &trial.verdict.reason;
    if !is_in_doubt(verdict, is_peer) {
        return;
    }
    if !counts_against_the_course(trial.verdict) {
        return place_by_record(
            verdict,
            trial.verdict.is_pass().then_some(ReferenceDoes::Pass),
        );
    }

    let fault = match references {
        Reason::GraderError(GraderFault::Stopped(stopped)) => GraderFault::Stopped(*stopped),
        _ if !is_peer && references.status() != Status::Wrong => return,
        // No mending of the answer would make this hand-in build.
        _ if verdict.status() == Status::BuildFailed && !does_not_build(references) => return,
        _ if *references == verdict.reason => {
            GraderFault::ReferenceFailsAlike(Box::new(references.clone()))
        }
        _ => GraderFault::ReferenceFails,
    };
    withhold(verdict, fault);
}

/// The same where the reference is not at hand, by how it did when the check was packed.
pub fn place_by_record(verdict: &mut Verdict, record: Option<ReferenceDoes>) {
    match (&verdict.reason, record) {
        (Reason::GraderError(GraderFault::ProbeRefused { message }), Some(ReferenceDoes::Pass)) => {
            let message = message.clone();
            verdict.reason = Crash::Refused { message }.into();
        }
        (_, Some(ReferenceDoes::Fail)) if is_in_doubt(verdict, true) => {
            withhold(verdict, GraderFault::ReferenceFails);
        }
        _ => {}
    }
}

fn does_not_build(reason: &Reason) -> bool {
    matches!(
        reason,
        Reason::BuildFailed(_) | Reason::GraderError(GraderFault::CourseFile(_))
    )
}

/// The student's own failure stays in the details.
pub fn withhold(verdict: &mut Verdict, fault: GraderFault) {
    if !matches!(fault, GraderFault::ReferenceFailsAlike(_)) {
        let text = format!("This hand-in: {}.", verdict.reason);
        verdict.details.insert(0, Block::Text { text });
    }
    verdict.reason = fault.into();
    verdict.partial = None;
}
