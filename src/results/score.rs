//! Verdicts → scores. This is the only place where a mark is worked out.

use super::{Credit, Points, Status, Submission, Terms, Test, Verdict};
use num_rational::BigRational;
use num_traits::Zero;

impl Submission {
    /// Works out every status and score afresh from the checks' own verdicts.
    ///
    /// Where checks have been hidden, a score is the least that they could leave, and the rest is undecided.
    pub fn rescore(&mut self) {
        if self.tests.is_empty() {
            return;
        }
        let (mut total, mut undecided, mut is_open) =
            (BigRational::zero(), BigRational::zero(), Vec::new());
        for index in 0..self.tests.len() {
            let (earlier, rest) = self.tests.split_at_mut(index);
            let test = &mut rest[0];
            let needs: Vec<usize> = (0..index)
                .filter(|&other| test.terms.needs.contains(&earlier[other].terms.name))
                .collect();
            let unmet = needs
                .iter()
                .map(|&other| &earlier[other])
                .find(|other| other.failures().next().is_some());
            test.apply_needs(unmet.map(|other| other.terms.name.as_str()));
            let waits = needs.iter().any(|&other| is_open[other]);
            is_open.push(waits || test.hidden_checks > 0);
            let least = if waits {
                BigRational::zero()
            } else {
                test.earned(Points::ZERO)
            };
            let more = if is_open[index] && unmet.is_none() {
                test.earned(Points::ONE) - &least
            } else {
                BigRational::zero()
            };
            let status = test
                .failures()
                .next()
                .map_or(Status::Passed, |check| check.verdict.status);
            (test.status, test.score, test.undecided) = (
                status,
                Points::floor(&least),
                Some(Points::floor(&more)).filter(|_| !more.is_zero()),
            );
            total += least;
            undecided += more;
        }
        self.max_score = Terms::total(self.tests.iter().map(|test| &test.terms));
        let mut checks = self.tests.iter().flat_map(|test| &test.checks);
        self.withheld = checks
            .find(|check| check.verdict.status == Status::GraderError)
            .map(|check| check.verdict.summary.clone());
        self.score = self.withheld.is_none().then(|| Points::floor(&total));
        self.undecided = is_open.contains(&true).then(|| Points::floor(&undecided));
    }
}

impl Test {
    fn apply_needs(&mut self, unmet: Option<&str>) {
        for check in &mut self.checks {
            if let Some(own) = check.set_aside.take() {
                check.verdict = *own;
            }
            if let Some(name) = unmet {
                let skip = Verdict::new(Status::Skipped, format!("skipped until {name} passes"));
                check.set_aside = Some(Box::new(std::mem::replace(&mut check.verdict, skip)));
            }
        }
    }

    /// What the test earns if each hidden check earns the share `hidden`.
    fn earned(&self, hidden: Points) -> BigRational {
        let credits = self
            .checks
            .iter()
            .map(|check| check.verdict.credit())
            .chain(std::iter::repeat_n(hidden, self.hidden_checks));
        let count = (self.checks.len() + self.hidden_checks).max(1);
        let share = match self.terms.credit {
            Credit::AllOrNothing => credits.min().unwrap_or_default().exact(),
            Credit::Proportional => {
                credits.sum::<Points>().exact() / BigRational::from_integer(count.into())
            }
        };
        share * self.terms.max_score.exact()
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Check, Reveal, Visibility};
    use super::*;
    use proptest::prelude::*;

    /// For each test: thousandths of points, whether it is proportional, whether it needs the one before, and its
    /// checks, each with whether it is hidden and whether it passes.
    type Shape = Vec<TestShape>;
    type TestShape = (u32, bool, bool, Vec<(bool, bool)>);

    fn shapes() -> impl Strategy<Value = Shape> {
        prop::collection::vec(
            (
                1..9000u32,
                any::<bool>(),
                any::<bool>(),
                prop::collection::vec(any::<(bool, bool)>(), 1..8),
            ),
            1..6,
        )
    }

    fn scored(shape: &Shape, hidden_passes: Option<bool>) -> Submission {
        let test = |(index, (points, proportional, needs, checks)): (usize, &TestShape)| {
            let check = |&(hidden, passes): &(bool, bool)| Check {
                name: if hidden { "MARKER" } else { "open" }.into(),
                visibility: if hidden {
                    Visibility::Secret
                } else {
                    Visibility::Public
                },
                verdict: if hidden_passes.filter(|_| hidden).unwrap_or(passes) {
                    Verdict::passed()
                } else {
                    Verdict::wrong(if hidden { "MARKER" } else { "no" })
                },
                set_aside: None,
            };
            let terms = Terms {
                name: format!("t{index}"),
                max_score: (f64::from(*points) / 1000.0).to_string().parse().unwrap(),
                visibility: Visibility::Public,
                extra: false,
                credit: if *proportional {
                    Credit::Proportional
                } else {
                    Credit::AllOrNothing
                },
                needs: Vec::from_iter((*needs && index > 0).then(|| format!("t{}", index - 1))),
            };
            Test::new(terms, checks.iter().map(check).collect())
        };
        let mut submission = Submission {
            tests: shape.iter().enumerate().map(test).collect(),
            ..Submission::default()
        };
        submission.rescore();
        submission
    }

    proptest! {
        #![proptest_config(crate::support::testing::seeded())]
        #[test]
        fn the_maximum_is_reached_and_shown_exactly_when_all_pass(mut shape in shapes(), all_pass: bool) {
            shape.iter_mut().flat_map(|test| &mut test.3).for_each(|check| check.1 |= all_pass);
            let submission = scored(&shape, None);
            let (score, max) = (submission.score.unwrap(), submission.max_score);
            prop_assert_eq!(score.out_of(max) == max.out_of(max), shape.iter().flat_map(|test| &test.3).all(|check| check.1));
            let stored: Submission = serde_json::from_str(&serde_json::to_string(&submission).unwrap()).unwrap();
            prop_assert_eq!(stored, submission);
        }

        #[test]
        fn what_a_student_sees_does_not_depend_on_hidden_checks_and_bounds_the_score(shape in shapes()) {
            let [real, worst, best] = [None, Some(false), Some(true)].map(|hidden| scored(&shape, hidden));
            let seen = real.for_student(Reveal::Nothing);
            prop_assert!(seen == worst.for_student(Reveal::Nothing) && seen == best.for_student(Reveal::Nothing));
            prop_assert_eq!(seen.score, worst.score);
            prop_assert!(best.score.unwrap() - seen.score.unwrap() - seen.undecided.unwrap_or_default() <= "0.000001".parse().unwrap());
            let opened = real.for_student(Reveal::Outcomes);
            prop_assert_eq!(opened.score, real.score);
            prop_assert!(!serde_json::to_string(&(seen, opened)).unwrap().contains("MARKER"));
        }
    }
}
