//! The words for what staff mark by hand.

use super::card::{Card, TestCard};
use crate::results::{Points, Status};
use crate::support::text::{escape, on_one_line};

impl TestCard {
    /// What stands beside the score of a test that staff mark, or have overridden.
    pub fn hand_remark(&self) -> Option<String> {
        let reason = self.by_hand.as_ref().and_then(|it| it.reason.as_ref());
        match (self.status, reason) {
            (_, Some(reason)) => Some(format!("staff set this score: {}", on_one_line(reason))),
            (Status::Marked, None) => Some("marked by hand".into()),
            (Status::Pending, None) if self.undecided.is_some() => {
                Some("staff mark this by hand".into())
            }
            (Status::Pending, None) => Some("not marked yet".into()),
            _ => None,
        }
    }

    /// None, if the test was marked as a whole.
    pub fn rubric_lines(&self) -> Vec<String> {
        let given = self.by_hand.as_ref().map_or(&[][..], |it| &it.items);
        if given.is_empty() && self.status == Status::Marked {
            return Vec::new();
        }

        let mut lines = Vec::new();
        for item in &self.terms.rubric {
            let score = match given.iter().find(|it| it.name == item.name) {
                Some(own) => own.points.out_of(item.points),
                None => format!("?/{}", item.points.in_full()),
            };
            lines.push(format!("{}: {score}", item.name));
        }
        lines
    }
}

impl Card {
    /// The comment on the whole, and then those on lines of the code.
    pub fn comment_lines(&self) -> Vec<String> {
        let mut comments = Vec::from_iter(self.comment.clone());
        comments.extend(self.line_comments.iter().map(ToString::to_string));
        let lines = comments.iter().flat_map(|text| text.lines());
        lines.map(as_prose).collect()
    }

    pub(super) fn has_pending_points(&self) -> bool {
        self.pending.is_some_and(|points| points > Points::ZERO)
    }

    /// Those of the undecided points that are of manual tests.
    pub(super) fn undecided_by_hand(&self) -> Points {
        let manual = self.tests.iter().filter(|test| test.terms.manual);
        manual.filter_map(|test| test.undecided).sum()
    }

    pub(super) fn remark_on_changed_files(&self) -> Option<String> {
        let mut marks = self.tests.iter().filter_map(|test| test.by_hand.as_ref());
        let is_flagged = marks.any(|mark| mark.files_changed)
            || self.line_comments.iter().any(|it| it.files_changed);
        is_flagged.then(|| "the files have changed since they were marked by hand".into())
    }
}

/// Control characters are spelt out. The joiners that emoji and some scripts need are kept.
fn as_prose(line: &str) -> String {
    let each = line.chars().map(|c| match c {
        '\t' | '\u{a0}' => " ".to_owned(),
        '\u{200c}' | '\u{200d}' => c.to_string(),
        _ => escape(c.to_string()),
    });
    each.collect()
}
