//! Chooses the marks that may be exported, and finds the row of each in a downloaded sheet.

use super::controls::Controls;
use super::scale::{Marked, Scale};
use crate::course::headings::Layout;
use crate::course::people::Directory;
use crate::course::roster::Roster;
use crate::results::{Points, Results, Submission};
use crate::support::error::{Error, Result};
use crate::support::sheet;
use crate::support::text::list;
use std::path::Path;

/// How to export, and what to tell the instructor afterwards.
pub struct Export<'a> {
    pub results: &'a Results,
    /// The gradebook's column, or the marking component.
    pub column: Option<&'a str>,
    /// Lower each mark that is above the maximum to it.
    pub cap: bool,
    pub scale: Option<Scale>,
    /// Write 0 for each student who has no hand-in.
    pub zeros: bool,
    pub controls: &'a Controls,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    pub written: usize,
}

/// A row of a downloaded sheet that gets a mark.
pub struct MarkedRow {
    pub row: usize,
    /// The submission's.
    pub id: String,
    pub mark: Marked,
    pub feedback: Vec<String>,
}

/// Refuses marks that cannot stand in one column, as after a regrade of some students with other
/// points. `path` is where the results are from.
pub fn check_one_scale(results: &Results, path: &Path) -> Result<()> {
    let submissions = results.submissions.iter();
    let mut whole = submissions.filter(|own| !own.tests.is_empty() && !results.is_partial(own));
    if let Some(first) = whole.next()
        && let Some(other) = whole.find(|other| other.max_score != first.max_score)
    {
        let (a, b) = (marked_out_of(first), marked_out_of(other));
        let problem = format!("{a}, but {b}. The spec has changed, so grade the whole class again");
        return Err(Error::in_file(path, problem));
    }
    Ok(())
}

fn marked_out_of(submission: &Submission) -> String {
    let (id, max) = (&submission.id, submission.max_score.in_full());
    format!("{id} is marked out of {max}")
}

/// The error says why there is none yet.
pub fn final_mark(results: &Results, submission: &Submission) -> Result<Points, String> {
    match (submission.final_score(), submission.pending()) {
        (None, _) => Err("the mark is withheld".into()),
        _ if results.is_partial(submission) => Err("only some tests were graded".into()),
        (_, Some(pending)) if pending > Points::ZERO => Err(format!(
            "{} of its points are pending, until they are marked by hand",
            pending.in_full()
        )),
        (Some(score), _) => Ok(score),
    }
}

/// What staff gave by hand and what they wrote, as lines of plain text for the student.
pub fn feedback(submission: &Submission) -> Vec<String> {
    let mut lines = Vec::new();
    for test in &submission.tests {
        if let Some(reason) = test.by_hand.as_ref().and_then(|it| it.reason.as_ref()) {
            let score = test.score.out_of(test.terms.max_score);
            lines.push(format!("{}: staff set {score}: {reason}", test.terms.name));
        }
    }
    lines.extend(submission.comment.clone());
    lines.extend(submission.line_comments.iter().map(ToString::to_string));
    lines
}

impl Export<'_> {
    /// The final score, or `None` with a warning that says why there is none to write.
    pub(super) fn mark(&mut self, submission: &Submission) -> Option<Marked> {
        let id = &submission.id;
        if submission.regrade_failed().is_some() {
            let warning = format!("{id} has an earlier mark, since its last regrade failed");
            self.warnings.push(warning);
        }

        if submission.is_marked_for_other_files() {
            let warning = format!("the files of {id} have changed since they were marked by hand");
            self.warnings.push(warning);
        }

        let standing = submission.standing.as_ref();
        let is_adjusted = standing.is_some_and(|own| own.adjustment != Points::ZERO);
        let why = match final_mark(self.results, submission) {
            Err(why) => why,
            Ok(_) if submission.is_absent() && !is_adjusted && !self.zeros => {
                let note = format!(
                    "to write 0 where there is no hand-in, use {}",
                    self.controls.zeros
                );
                add_once(&mut self.notes, note);
                "there is no hand-in".into()
            }
            Ok(score) => {
                let out_of = submission.max_score;
                return Some(Marked { score, out_of });
            }
        };
        self.leave(id, &why);
        None
    }

    /// Warns that a student's entry in the LMS is not changed.
    pub(super) fn leave(&mut self, id: &str, why: &str) {
        self.warnings.push(format!("{id} is left as it is: {why}"));
    }

    /// The mark as `--scale` asks for it. `most` is the column's maximum, if the sheet has one.
    pub(super) fn scaled(&mut self, mark: Marked, most: Option<Points>) -> Result<Marked> {
        let scaled = match self.scale {
            Some(scale) => mark.scaled(scale, most, self.controls)?,
            None => mark,
        };

        if let Some(most) = most.filter(|&most| most != scaled.out_of) {
            let (most, own) = (most.in_full(), scaled.out_of.in_full());
            let mut warning = format!("the column is out of {most} and the marks are out of {own}");
            if self.scale.is_none() {
                warning += &format!(
                    ". They are not scaled: use {} to scale them",
                    self.controls.scale
                );
            }
            add_once(&mut self.warnings, warning);
        } else if most.is_none() && self.scale.is_none() {
            let note = format!(
                "the marks are out of {}. If the LMS has another maximum, give it with {}",
                mark.out_of.in_full(),
                self.controls.scale_to
            );
            add_once(&mut self.notes, note);
        }
        Ok(scaled)
    }

    pub(super) fn marked_rows(&mut self, roster: &Roster) -> Result<Vec<MarkedRow>> {
        let (submissions, path) = (&self.results.submissions, &roster.sheet.path);
        let directory = Directory::new(&roster.people);
        let theirs = directory.assign(submissions, &path.display().to_string(), &mut self.warnings);
        if theirs.iter().all(Vec::is_empty) {
            let problem = "none of the graded students is in it. \
                           Download it from the same course and assignment";
            return Err(Error::in_file(path, problem));
        }

        let mut rows = Vec::new();
        for (own_rows, theirs) in roster.rows.iter().zip(theirs) {
            match theirs[..] {
                [] => {}
                [own] => {
                    if let Some(mark) = self.mark(&submissions[own]) {
                        for &row in own_rows {
                            let id = submissions[own].id.clone();
                            let feedback = feedback(&submissions[own]);
                            rows.push(MarkedRow {
                                row,
                                id,
                                mark,
                                feedback,
                            });
                        }
                    }
                }
                _ => {
                    let ids = list(theirs.iter().map(|&own| &submissions[own].id));
                    let warning =
                        format!("{ids} are the same student's, whose row is left as it is");
                    self.warnings.push(warning);
                }
            }
        }
        Ok(rows)
    }
}

fn add_once(messages: &mut Vec<String>, message: String) {
    if !messages.contains(&message) {
        messages.push(message);
    }
}

/// Reads a sheet that must have this layout, which `looks` describes.
pub fn read_download(path: &Path, layout: Layout, looks: &str) -> Result<Roster> {
    let roster = Roster::load(path)?;
    if roster.headings.layout != layout {
        return Err(Error::in_file(path, format!("this is not {looks}")));
    }
    Ok(roster)
}

pub fn points_in(cell: &str) -> Option<Points> {
    sheet::number(cell)?.parse().ok()
}
