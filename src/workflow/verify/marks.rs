//! The marks that `verify.toml` declares for a hand-in, and how they differ from those it gets.

use crate::results::{Points, Status, Submission};
use crate::spec::At;
use serde::Deserialize;
use std::collections::BTreeMap;

/// Every test that is not named must pass. So the default is full marks.
#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Marks {
    pub score: Option<Points>,
    pub fails: Option<At<Fails>>,
}

#[derive(Clone, Deserialize)]
#[serde(
    untagged,
    expecting = "write a list of tests, or a table of tests with their statuses, \
                 such as { a = \"wrong\" }"
)]
pub enum Fails {
    Tests(Vec<String>),
    Statuses(BTreeMap<String, Status>),
}

impl Marks {
    /// The tests that must fail, each with its status if that is declared.
    pub fn failing(&self) -> BTreeMap<&str, Option<Status>> {
        match self.fails.as_deref() {
            None => BTreeMap::new(),
            Some(Fails::Tests(names)) => names.iter().map(|name| (name.as_str(), None)).collect(),
            Some(Fails::Statuses(statuses)) => statuses
                .iter()
                .map(|(name, status)| (name.as_str(), Some(*status)))
                .collect(),
        }
    }

    /// A line for each way in which the submission's marks are not these.
    pub fn differences(&self, submission: &Submission) -> Vec<String> {
        let failing = self.failing();
        let mut lines = Vec::new();

        for test in &submission.tests {
            let (name, status) = (test.terms.name.as_str(), test.status);
            match failing.get(name) {
                None if status != Status::Passed => lines.push(format!(
                    "{name} should pass, but is {status}. \
                     If that is right, declare it in verify.toml"
                )),
                Some(_) if status == Status::Passed => lines.push(format!(
                    "{name} should fail, but passes: no check of it catches this"
                )),
                Some(Some(declared)) if *declared != status => {
                    lines.push(format!("{name} should be {declared}, but is {status}"));
                }
                _ => {}
            }
        }

        if let (Some(declared), Some(score)) = (self.score, submission.score())
            && declared != score
        {
            let (declared, score) = (declared.in_full(), score.in_full());
            lines.push(format!("the score should be {declared}, but is {score}"));
        }
        lines
    }
}

/// The line of `[sample]` that would declare the marks that this submission got.
pub fn declaration(submission: &Submission) -> String {
    let mut fails = Vec::new();
    for test in &submission.tests {
        if test.status != Status::Passed {
            fails.push(format!("{:?} = \"{}\"", test.terms.name, test.status));
        }
    }

    let score = submission.score().unwrap_or_default().in_full();
    let fails = fails.join(", ");
    format!(
        "{:?} = {{ score = {score}, fails = {{ {fails} }} }}",
        submission.id
    )
}
