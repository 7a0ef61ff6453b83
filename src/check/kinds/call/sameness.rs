//! Holds a function's answers against each other. A starter's stub gives the same in every case.

use super::bench::{Tried, completed};
use crate::language::calls::protocol::Reply;
use crate::results::{Bug, CallFault, Diagnosis, Mistake, NumberSlip, Reason, Status, Verdict};
use crate::support::text::escape;
use std::collections::{BTreeMap, HashSet};

/// With fewer different calls than this, it may well be chance.
const LEAST_CALLS: usize = 3;

/// The names of such functions. Only cases of a single call count.
pub fn constant_functions(all: &[Option<Tried>]) -> Vec<String> {
    let mut by_function: BTreeMap<&str, Vec<(&str, Option<&Reply>)>> = BTreeMap::new();
    for tried in all.iter().flatten() {
        let Tried::Ran(ran) = tried else { continue };
        let mut calls = ran.bound.calls();
        calls.retain(|it| !it.callee.entry.starts_with(':'));
        if let [only] = calls[..] {
            let reply = completed(tried).and_then(|it| it.response.reply.as_ref().ok());
            let replies = by_function.entry(&only.callee.name).or_default();
            replies.push((&ran.steps.request, reply));
        }
    }

    by_function.retain(|_, replies| {
        let requests: HashSet<&str> = replies.iter().map(|it| it.0).collect();
        let first = replies[0].1;
        requests.len() >= LEAST_CALLS
            && matches!(first, Some(Reply::Shown(_)))
            && replies.iter().all(|it| it.1 == first)
    });
    by_function.into_keys().map(escape).collect()
}

/// A function that is wrong in only one case may rightly give the same in the others.
pub fn diagnose(constant: &[String], verdicts: &mut [Verdict]) {
    for name in constant {
        let mut own = Vec::from_iter(verdicts.iter_mut().filter(|it| is_answer_of(name, it)));
        if own.len() < 2 {
            continue;
        }
        for verdict in &mut own {
            let function = name.clone();
            verdict.diagnosis = Some(Diagnosis {
                bug: Bug::SameForEveryCall { function },
                place: verdict.called.clone(),
            });
        }
    }
}

/// One wrong number may look like a slip by chance, as 3 does for 3.14. So all the wrong answers of
/// a function must show it.
pub fn drop_slips_by_chance(verdicts: &mut [Verdict]) {
    let is_slip = |it: &Verdict| {
        matches!(
            it.diagnosis,
            Some(Diagnosis {
                bug: Bug::Number(NumberSlip::FractionLost),
                ..
            })
        )
    };
    let others = verdicts
        .iter()
        .filter(|it| it.status() == Status::Wrong && !is_slip(it));
    let otherwise_wrong = Vec::from_iter(others.map(|it| it.called.clone()));

    for verdict in verdicts {
        if is_slip(verdict) && otherwise_wrong.contains(&verdict.called) {
            verdict.diagnosis = None;
        }
    }
}

fn is_answer_of(name: &str, verdict: &Verdict) -> bool {
    matches!(
        &verdict.reason,
        Reason::Wrong(Mistake::Call(CallFault::Gave { function, .. })) if function == name
    )
}
