//! Finds the checks that nearly everybody fails alike, since the spec may be what is wrong.

use crate::results::{Explanation, Results, Status};
use crate::support::text::first_few;
use std::collections::BTreeMap;

/// A check is in doubt if at least so many hand-ins fail it alike, and they are this share of those
/// that got as far.
const LEAST_ALIKE: usize = 5;
const PERCENT_ALIKE: usize = 80;

/// The words of a cause, and the hash of the answer if the words do not tell it.
type Way = (String, Option<String>);

#[derive(Default)]
struct Tally {
    tried: usize,
    not_built: usize,
    /// How many fail in each way, and the first of them.
    ways: BTreeMap<Way, (usize, Explanation)>,
}

struct Doubt {
    checks: Vec<String>,
    alike: usize,
    out_of: usize,
    example: Explanation,
}

/// A warning for each such way of failing.
pub fn doubts_about_the_spec(results: &Results) -> Vec<String> {
    let mut doubts: BTreeMap<String, Doubt> = BTreeMap::new();
    for (check, tally) in tallies(results) {
        let Some((alike, example)) = tally.ways.into_values().max_by_key(|it| it.0) else {
            continue;
        };
        let out_of = match example.status {
            Status::BuildFailed => tally.tried,
            _ => tally.tried - tally.not_built,
        };
        if alike < LEAST_ALIKE || alike * 100 < out_of * PERCENT_ALIKE {
            continue;
        }

        let doubt = doubts.entry(example.group().into()).or_insert(Doubt {
            checks: Vec::new(),
            alike,
            out_of,
            example,
        });
        doubt.checks.push(check.into());
    }
    doubts.into_values().map(Doubt::in_words).collect()
}

/// A fault of the grader has a warning of its own.
fn tallies(results: &Results) -> BTreeMap<&str, Tally> {
    let mut tallies: BTreeMap<&str, Tally> = BTreeMap::new();
    let tests = results.submissions.iter().flat_map(|own| &own.tests);
    for check in tests.flat_map(|test| &test.checks) {
        let status = check.verdict.status();
        if matches!(status, Status::Skipped | Status::GraderError) {
            continue;
        }

        let tally = tallies.entry(&check.name).or_default();
        tally.tried += 1;
        tally.not_built += usize::from(status == Status::BuildFailed);
        if status != Status::Passed {
            let explanation = check.verdict.explain();
            let way = (explanation.group().to_owned(), explanation.answer.clone());
            tally.ways.entry(way).or_insert((0, explanation)).0 += 1;
        }
    }
    tallies
}

impl Doubt {
    fn in_words(self) -> String {
        let Doubt { alike, out_of, .. } = self;
        let first = self.checks[0].clone();
        format!(
            "nearly everybody fails {} alike, so the spec or the handout may be what is wrong. \
             In {first}, for {alike} of {out_of} hand-ins, {}",
            first_few(self.checks),
            self.example.summary,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::testing::{check, submission, test, wrong};
    use crate::results::{Verdict, Visibility};

    /// Each letter is one hand-in's answer, and a dot is the right one.
    fn doubts(answers: &str) -> usize {
        let submissions = answers.chars().map(|answer| {
            let verdict = match answer {
                '.' => Verdict::passed(),
                _ => wrong(&answer.to_string()),
            };
            submission([test("t", "1", vec![check(Visibility::Public, verdict)])])
        });
        doubts_about_the_spec(&Results::new("lab", submissions.collect())).len()
    }

    #[test]
    fn a_check_is_in_doubt_only_if_many_fail_it_in_one_way() {
        let found = ["aaaaaaaa.b", "aaaaaaa..b", "aaaa", "abcdefghij"].map(doubts);
        assert_eq!(found, [1, 0, 0, 0]);
    }
}
