//! Marks → a file that an LMS imports. Only a mark that is known is ever written.

pub mod canvas;
pub mod coursys;
pub mod moodle;

use super::people::Directory;
use super::roster::{Layout, Roster};
use crate::results::{Points, Results, Submission};
use crate::support::error::{Error, Result};
use crate::support::text;
use std::path::Path;

/// How to export, and what to tell the instructor afterwards.
pub struct Export<'a> {
    pub results: &'a Results,
    /// The gradebook's column, or the marking component.
    pub column: Option<&'a str>,
    /// Lower each mark that is above the maximum to it.
    pub cap: bool,
    pub warnings: Vec<String>,
    pub written: usize,
}

/// Refuses marks that cannot stand in one column, as after a regrade of some students with other points.
pub fn check_one_scale(results: &Results) -> Result<(), String> {
    let mut whole = results
        .submissions
        .iter()
        .filter(|own| !own.tests.is_empty() && !results.is_partial(own));
    let Some(first) = whole.next() else {
        return Ok(());
    };
    whole
        .find(|other| other.max_score != first.max_score)
        .map_or(Ok(()), |other| {
            let [a, b] = [first, other]
                .map(|own| format!("{} is marked out of {}", own.id, own.max_score.in_full()));
            Err(format!(
                "{a}, but {b}. The spec has changed, so grade the whole class again"
            ))
        })
}

impl Export<'_> {
    /// The final score, or `None` with a warning that says why there is none to write.
    fn mark(&mut self, submission: &Submission) -> Option<Points> {
        let is_adjusted = submission
            .standing
            .as_ref()
            .is_some_and(|standing| standing.adjustment != Points::ZERO);
        if submission.regrade_failed.is_some() {
            self.warnings.push(format!(
                "{} has an earlier mark, since its last regrade failed",
                submission.id
            ));
        }
        let why = match submission.final_score() {
            None => "the mark is withheld",
            Some(_) if submission.absent && !is_adjusted => "there is no hand-in",
            Some(_) if self.results.is_partial(submission) => "only some tests were graded",
            score => return score,
        };
        self.warnings
            .push(format!("{} is left as it is: {why}", submission.id));
        None
    }

    /// Each row of a downloaded sheet that gets a mark, with whose it is.
    fn rows(&mut self, roster: &Roster) -> Result<Vec<(usize, String, Points)>> {
        let (submissions, name) = (
            &self.results.submissions,
            roster.sheet.path.display().to_string(),
        );
        let theirs = Directory::new(&roster.people).assign(submissions, &name, &mut self.warnings);
        if theirs.iter().all(Vec::is_empty) {
            return Err(Error::in_file(
                &roster.sheet.path,
                "none of the graded students is in it. Download it from the same course and assignment",
            ));
        }
        let mut rows = Vec::new();
        for (&row, theirs) in roster.rows.iter().zip(theirs) {
            match theirs[..] {
                [] => {}
                [own] => rows.extend(
                    self.mark(&submissions[own])
                        .map(|mark| (row, submissions[own].id.clone(), mark)),
                ),
                _ => self.warnings.push(format!(
                    "{} are the same student's, whose row is left as it is",
                    text::list(theirs.iter().map(|&own| &submissions[own].id))
                )),
            }
        }
        Ok(rows)
    }
}

fn downloaded(path: &Path, layout: Layout, looks: &str) -> Result<Roster> {
    Some(Roster::load(path)?)
        .filter(|roster| roster.layout == layout)
        .ok_or_else(|| Error::in_file(path, format!("this is not {looks}")))
}

/// A number with either decimal mark.
fn number(cell: &str) -> Option<Points> {
    cell.replace(',', ".").parse().ok()
}
