//! Marking by hand on the server. The marks are kept where `grade --marking` keeps them: in the
//! assignment's folder of marks.

use super::books::Books;
use super::office::Office;
use super::setup::{Assigned, Setup};
use crate::course::{Desk, OutFolder, Typed};
use crate::results::{Mark, Points, Submission, TestResult};
use crate::support::error::{Context, Result};
use crate::support::sheet::Sheet;
use crate::support::text::count;
use jiff::Timestamp;

/// How far one team's marking has come.
pub struct ToMark {
    pub id: String,
    pub names: String,
    pub given: Points,
    pub pending: Points,
    /// It was marked for other files than those that count now.
    pub is_flagged: bool,
    pub has_comment: bool,
}

impl ToMark {
    pub fn is_done(&self) -> bool {
        self.pending == Points::ZERO && !self.is_flagged
    }
}

impl Books<'_> {
    /// It reads no result in full, and so is quick in a large class.
    pub fn to_mark(&self, assigned: &Assigned) -> Result<Vec<ToMark>> {
        let (edition, desk) = (self.edition(assigned)?, assigned.desk()?);
        let mut all = Vec::new();
        for work in self.all_work(assigned)? {
            let Some(attempt) = &work.counted else {
                continue;
            };
            let graded = self
                .outcome(assigned, attempt)?
                .and_then(|outcome| outcome.files);
            let mut stub = [Submission {
                files: graded.or(Some(attempt.files.clone())),
                tests: edition
                    .tests
                    .iter()
                    .map(|terms| TestResult::new(terms.clone(), Vec::new()))
                    .collect(),
                ..Submission::new(&work.team.id, Mark::graded(Points::ZERO))
            }];
            desk.mark(&mut stub);

            let [stub] = stub;
            let manual = stub.tests.iter().filter(|test| test.terms.manual);
            all.push(ToMark {
                names: self.names(&work.team.members),
                given: manual
                    .filter_map(|test| Some(test.by_hand.as_ref()?.score))
                    .sum(),
                pending: stub.pending().unwrap_or_default(),
                is_flagged: stub.is_marked_for_other_files(),
                has_comment: stub.comment.is_some() || !stub.line_comments.is_empty(),
                id: stub.id,
            });
        }
        Ok(all)
    }

    pub fn marking_sheet(&self, assigned: &Assigned) -> Result<Vec<u8>> {
        let (desk, mut sheet) = (assigned.desk()?, Vec::new());
        let results = self.class_by(assigned, &desk)?;
        desk.write_sheet(&mut sheet, &results)
            .or_grader("write the marking sheet")?;
        Ok(sheet)
    }
}

impl Office {
    /// Gives a line for each thing that the marker should know, such as a clash with another.
    pub fn enter_marks(
        &self,
        setup: &Setup,
        assigned: &Assigned,
        team: &str,
        version: &str,
        typed: &[Typed],
        who: &str,
    ) -> Result<Vec<String>> {
        let edition = self.books(setup, |books| books.edition(assigned))?;
        let marker = format!("{who} at {:.3}", Timestamp::now());
        let entered = self.change_hand_marks(assigned, who, |desk| {
            desk.enter(team, &edition.tests, &marker, version, typed)
        });
        Ok(entered?.0)
    }

    /// Gives what was taken, and any warnings.
    pub fn take_marking_sheet(
        &self,
        setup: &Setup,
        assigned: &Assigned,
        mut sheet: Sheet,
        who: &str,
    ) -> Result<Vec<String>> {
        let (edition, results) = self.books(setup, |books| {
            Ok((books.edition(assigned)?, books.class(assigned)?))
        })?;
        // Two markers' copies may well have one name.
        sheet.path = format!("{} from {who}", sheet.path.display()).into();

        let (mut lines, edits) = self.change_hand_marks(assigned, who, |desk| {
            desk.read_sheet(sheet, &edition.tests, &results)
        })?;
        lines.insert(0, format!("Took in {}.", count(edits, "change")));
        Ok(lines)
    }

    /// Gives the number of edits too.
    pub(super) fn change_hand_marks<T>(
        &self,
        assigned: &Assigned,
        who: &str,
        change: impl FnOnce(&mut Desk) -> Result<T>,
    ) -> Result<(T, usize)> {
        let (outcome, edits) =
            OutFolder::create(&assigned.files.marks)?.change_hand_marks(|desk| {
                let revision = desk.revision();
                Ok((change(desk)?, desk.edits_since(revision)))
            })?;
        assigned.hand_marks.forget();

        self.record_edits(assigned, who, &edits)?;
        Ok((outcome, edits.len()))
    }

    pub(super) fn record_edits(
        &self,
        assigned: &Assigned,
        who: &str,
        edits: &[(String, String)],
    ) -> Result<()> {
        self.database.write(|tables| {
            edits
                .iter()
                .try_for_each(|(team, what)| tables.record(who, &assigned.name, team, what))
        })
    }
}
