//! Merges a regrade into the results that are there already.

use crate::results::{Mark, Note, Points, Results, Submission, TestResult, Withheld};
use crate::support::text::first_few;
use std::collections::{BTreeMap, HashMap};

/// `new`, with all of `old` that it does not replace.
pub fn regrade(old: Results, mut new: Results, warnings: &mut Vec<String>) -> Results {
    let version = new.submissions.iter().find_map(|fresh| fresh.spec.clone());
    let regraded = new.submissions.len();

    let mut all = BTreeMap::new();
    for kept in old.submissions {
        if !kept.is_absent() {
            all.insert(kept.id.clone(), kept);
        }
    }
    for fresh in std::mem::take(&mut new.submissions) {
        let merged = match all.remove(&fresh.id) {
            Some(earlier) => update(earlier, fresh, &new.tests),
            None => fresh,
        };
        all.insert(merged.id.clone(), merged);
    }
    new.submissions = all.into_values().collect();

    // The results claim only the layers of the sandbox that held for every mark in them.
    if new.submissions.len() > regraded {
        new.sandbox.retain(|layer| old.sandbox.contains(layer));
    }
    if let Some(version) = version {
        warnings.extend(warn_of_stale_marks(&new.submissions, &version));
    }
    new
}

fn warn_of_stale_marks(submissions: &[Submission], version: &String) -> Option<String> {
    let mut stale = Vec::new();
    for own in submissions {
        if own.spec.as_ref() != Some(version) && own.regrade_failed().is_none() {
            stale.push(own.id.clone());
        }
    }
    if stale.is_empty() {
        return None;
    }
    let who = first_few(stale);
    Some(format!(
        "the marks of {who} are from an earlier version of the spec. Grade them again"
    ))
}

/// `names` are those of all the spec's tests, in order.
fn update(mut earlier: Submission, mut fresh: Submission, names: &[String]) -> Submission {
    // A zero for files that cannot be read is the very mark that is withheld to avoid.
    let is_unread =
        fresh.was_never_graded() && !matches!(fresh.withheld(), Some(Withheld::Grader(_)));
    let is_worth_keeping = !is_unread || earlier.score() != Some(Points::ZERO);
    if let (Mark::Graded { regrade_failed, .. }, Some(why)) = (&mut earlier.mark, fresh.withheld())
        && is_worth_keeping
    {
        *regrade_failed = Some(why.clone());
        if !fresh.people.is_empty() {
            earlier.people = fresh.people;
        }
        return earlier;
    }

    // One student's folder, graded alone, says nothing of who or when.
    if fresh.people.is_empty() {
        fresh.people = earlier.people;
    }
    fresh.received = fresh.received.or(earlier.received);
    fresh.spec = fresh.spec.or(earlier.spec);
    if fresh.tests.is_empty() {
        return fresh;
    }

    let mut kept: Vec<TestResult> = earlier.tests;
    let places: HashMap<&String, usize> = names.iter().zip(0..).collect();
    let regraded = fresh.tests_by_name();
    kept.retain(|test| {
        places.contains_key(&test.terms.name) && !regraded.contains_key(test.terms.name.as_str())
    });
    if !kept.is_empty() && fresh.files != earlier.files {
        fresh.notes.push(Note::OlderMarksKept { tests: kept.len() });
    }

    let tests = &mut fresh.tests;
    tests.extend(kept);
    tests.sort_by_key(|test| places.get(&test.terms.name).copied());
    fresh.rescore();
    fresh
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::testing::{check, grader_fault, points, submission, test, wrong};
    use crate::results::{Verdict, Visibility};

    fn results(tests: &[(&str, Verdict)]) -> Results {
        let tests = tests.iter().cloned();
        let tests = tests.map(|(name, own)| test(name, "1", vec![check(Visibility::Public, own)]));
        Results {
            tests: vec!["a".into(), "b".into()],
            ..Results::new("lab", vec![submission(tests)])
        }
    }

    #[test]
    fn a_regrade_of_one_test_keeps_the_others_that_the_spec_still_has() {
        let passed = Verdict::passed;
        let old = results(&[("a", passed()), ("b", wrong("no")), ("gone", passed())]);
        let merged = regrade(old, results(&[("b", passed())]), &mut Vec::new());
        assert_eq!(merged.submissions[0].score(), Some(points("2")));
        assert_eq!(merged.submissions[0].tests[0].terms.name, "a");
    }

    #[test]
    fn a_regrade_that_fails_keeps_the_earlier_mark_and_says_so() {
        let old = results(&[("a", Verdict::passed())]);
        let merged = regrade(old, results(&[("a", grader_fault("x"))]), &mut Vec::new());
        assert_eq!(merged.submissions[0].score(), Some(points("1")));
        assert!(merged.submissions[0].regrade_failed().is_some());
    }
}
