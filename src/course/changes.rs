//! Tells which marks a regrade changed.

use crate::results::{Points, Results, Submission};
use crate::support::text::list;
use std::collections::{BTreeSet, HashMap};
use std::fmt::{self, Display};

/// The marks of a class before a regrade, by id.
pub struct MarksBefore(HashMap<String, Marks>);

impl MarksBefore {
    pub fn of(results: &Results) -> MarksBefore {
        let submissions = results.submissions.iter();
        MarksBefore(
            submissions
                .map(|own| (own.id.clone(), Marks::of(own)))
                .collect(),
        )
    }

    /// A line for each submission that is new, or whose marks differ now.
    pub fn changes(&self, now: &Results) -> Vec<String> {
        let mut lines = Vec::new();
        for submission in &now.submissions {
            let (id, now) = (&submission.id, Marks::of(submission));
            match self.0.get(id) {
                None => lines.push(format!("{id}: new, {}", now.total)),
                Some(before) if *before != now => {
                    lines.push(format!("{id}: {}", before.change_to(&now)));
                }
                Some(_) => {}
            }
        }
        lines
    }
}

#[derive(PartialEq)]
struct Marks {
    total: Total,
    tests: Vec<(String, Points)>,
}

#[derive(PartialEq)]
enum Total {
    Final(Points),
    Withheld,
    Absent,
}

impl Display for Total {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Total::Final(score) => f.write_str(&score.in_full()),
            Total::Withheld => f.write_str("withheld"),
            Total::Absent => f.write_str("no hand-in"),
        }
    }
}

impl Marks {
    fn of(submission: &Submission) -> Marks {
        let total = match submission.final_score() {
            _ if submission.is_absent() => Total::Absent,
            Some(score) => Total::Final(score),
            None => Total::Withheld,
        };
        let tests = submission.tests.iter();
        let tests = tests.map(|test| (test.terms.name.clone(), test.score));
        Marks {
            total,
            tests: tests.collect(),
        }
    }

    fn change_to(&self, now: &Marks) -> String {
        let before: BTreeSet<_> = self.tests.iter().collect();
        let changed = now.tests.iter().filter(|test| !before.contains(test));
        let names: Vec<&String> = changed.map(|(name, _)| name).collect();
        if names.is_empty() || self.tests.is_empty() {
            format!("{} → {}", self.total, now.total)
        } else {
            format!("{} → {} ({})", self.total, now.total, list(names))
        }
    }
}
