//! Takes out of the results all that a student may not see. It happens here, once, before any format.

use super::{
    Points, Release, ReleasedTest, Results, Status, Submission, Terms, Verdict, Visibility,
};

/// How much a student learns of hidden checks. Their inputs, answers and output are never shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reveal {
    Nothing,
    /// Their statuses and so the whole score, as after the deadline.
    Outcomes,
}

impl Results {
    pub fn for_students(&self, reveal: Reveal) -> Results {
        let submissions = self
            .submissions
            .iter()
            .map(|submission| submission.for_student(reveal))
            .collect();
        Results {
            redacted: true,
            sandbox: self.sandbox.clone(),
            ..Results::new(&self.assignment, submissions)
        }
    }
}

impl Submission {
    pub fn for_student(&self, reveal: Reveal) -> Submission {
        let mut seen = Submission {
            regrade_failed: None,
            spec: None,
            ..self.clone()
        };
        if reveal == Reveal::Outcomes {
            for test in &mut seen.tests {
                for check in test
                    .checks
                    .iter_mut()
                    .filter(|check| check.visibility != Visibility::Public)
                {
                    let Verdict {
                        status, partial, ..
                    } = check
                        .set_aside
                        .take()
                        .map_or(check.verdict.clone(), |own| *own);
                    let summary = match status {
                        Status::Passed => String::new(),
                        Status::Skipped => "a hidden check was not needed".into(),
                        Status::Wrong => "a hidden check got a wrong answer".into(),
                        Status::BuildFailed => {
                            "the program of a hidden check does not build".into()
                        }
                        Status::Crashed => "the program crashed in a hidden check".into(),
                        Status::MemoryError => {
                            "a hidden check found a leak or a memory error".into()
                        }
                        Status::GraderError => "the grader failed in a hidden check".into(),
                        limit => format!(
                            "the program went over its {} in a hidden check",
                            limit.to_string().replace('-', " ")
                        ),
                    };
                    (check.name, check.verdict) = (
                        format!("{}/hidden", test.terms.name),
                        Verdict {
                            partial,
                            ..Verdict::new(status, summary)
                        },
                    );
                }
            }
            seen.rescore();
            return seen;
        }
        seen = seen.up_to(Visibility::Public);
        seen.standing.iter_mut().for_each(|standing| {
            standing.final_score = standing
                .final_score
                .filter(|_| seen.undecided.is_none() && self.is_all_public())
        });
        let hidden: Vec<String> = seen
            .tests
            .extract_if(.., |test| test.checks.is_empty())
            .map(|test| test.terms.name)
            .collect();
        for test in &mut seen.tests {
            test.terms.needs.retain(|name| !hidden.contains(name));
            test.checks
                .iter_mut()
                .for_each(|check| check.set_aside = None);
        }
        seen
    }

    fn is_all_public(&self) -> bool {
        self.tests
            .iter()
            .flat_map(|test| &test.checks)
            .all(|check| check.visibility == Visibility::Public)
    }

    /// Scored as if nothing were known of the checks that are more hidden than `most`.
    pub fn up_to(mut self, most: Visibility) -> Submission {
        for test in &mut self.tests {
            test.hidden_checks += test
                .checks
                .extract_if(.., |check| check.visibility > most)
                .count();
        }
        self.rescore();
        self
    }

    /// Fills in what a token reveals: a row for each release test, of which the first `named` failures have their name.
    pub fn reveal_release(&self, mut named: u32, release: &mut Release) {
        let known = self.clone().up_to(Visibility::Release);
        let tests = || {
            known.tests.iter().filter(|test| {
                test.checks
                    .iter()
                    .any(|check| check.visibility == Visibility::Release)
            })
        };
        for test in tests() {
            let passed = test.status == Status::Passed;
            let is_named = !passed && named > 0;
            named -= u32::from(is_named);
            let max_score = (passed || is_named).then_some(test.terms.max_score);
            release.tests.push(ReleasedTest {
                passed,
                name: is_named.then(|| test.terms.name.clone()),
                max_score,
            });
        }
        release.score = Some(tests().map(|test| test.score).sum::<Points>());
        release.max_score = Some(Terms::total(tests().map(|test| &test.terms)));
    }
}
