//! The words for what a release token revealed.

use crate::results::{Points, Release};

/// The points, and then a line for each release test. None, if the request was refused.
pub fn revealed_lines(release: &Release) -> Vec<String> {
    let mut lines = Vec::new();
    if let (Some(score), Some(max)) = (release.score, release.max_score) {
        let extra = release.extra_credit.unwrap_or_default();
        let mut line = format!("Release tests: {}", (score - extra).out_of(max));
        if extra > Points::ZERO {
            line += &format!(", and {} of extra credit", extra.in_full());
        }
        lines.push(line);
    }

    for (test, number) in release.tests.iter().zip(1..) {
        let (sign, outcome) = if test.passed {
            ('✓', "passes")
        } else {
            ('✗', "fails")
        };
        let mut line = match &test.name {
            Some(name) => format!("{sign} number {number}, {name}, {outcome}"),
            None => format!("{sign} number {number} {outcome}"),
        };
        if let Some(points) = test.max_score {
            let apart = if test.extra { ", as extra credit" } else { "" };
            line += &format!(" (worth {}{apart})", points.in_full());
        }
        lines.push(line);
    }
    lines
}
