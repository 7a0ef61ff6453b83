//! The recorded hand marks, together with the sheets that a run is to read.

use super::apply::apply;
use super::columns::Columns;
use super::copies;
use super::edits::Editor;
use super::record::Record;
use super::rows::Row;
use super::students::Students;
use super::version::{files_of, short_hash};
use super::write::write_sheet;
use crate::course::people::people_of;
use crate::course::renames::Renames;
use crate::results::{Results, Submission, Terms};
use crate::support::error::{Context, Error, Result};
use crate::support::files::write_whole;
use crate::support::sheet::Sheet;
use crate::support::text::{clip, count, list};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const RECORD: &str = "hand-marks.json";
const SHEET: &str = "marking.csv";

/// So many bad rows are listed, and the rest only counted.
const MAX_LISTED: usize = 20;

#[derive(Clone, Default)]
pub struct Desk {
    pub(super) record: Record,
    sheets: Vec<Arc<Sheet>>,
    /// The folder's own sheet, if it has columns that will not be written again.
    to_keep: Option<PathBuf>,
}

impl Desk {
    pub fn with_sheets(paths: &[PathBuf]) -> Result<Desk> {
        let mut desk = Desk::default();
        for path in paths {
            desk.sheets.push(Arc::new(Sheet::read(path)?));
        }
        Ok(desk)
    }

    /// What an `--out` folder has recorded, with no sheet to read.
    pub fn of_record(folder: &Path) -> Result<Desk> {
        Ok(Desk {
            record: Record::read(&Desk::record_in(folder))?,
            ..Desk::default()
        })
    }

    pub fn record_in(folder: &Path) -> PathBuf {
        folder.join(RECORD)
    }

    /// It goes up with each change.
    pub fn revision(&self) -> u32 {
        self.record.revision
    }

    /// Records what is new in one more sheet, as [`Desk::read_sheets`] does.
    pub fn read_sheet(
        &mut self,
        sheet: Sheet,
        tests: &[Terms],
        results: &Results,
    ) -> Result<Vec<String>> {
        self.sheets = vec![Arc::new(sheet)];
        self.read_sheets(tests, results)
    }

    /// `results` have had these marks added.
    pub fn write_sheet(&self, out: &mut dyn Write, results: &Results) -> io::Result<()> {
        write_sheet(out, &self.record, results)
    }

    pub(in crate::course) fn has_same_record(&self, other: &Desk) -> bool {
        self.record == other.record
    }

    /// Gives a warning for each mark that both have changed.
    pub(in crate::course) fn take_in(&mut self, copy: &Desk) -> Vec<String> {
        copies::take_in(&mut self.record, &copy.record)
    }

    /// Puts these marks in the place of those of a `copy` in `folder`, which they have taken in.
    pub(in crate::course) fn replace(
        &mut self,
        copy: &Desk,
        folder: &Path,
        results: &Results,
    ) -> Result<()> {
        let mut marked = results.clone();
        self.mark(&mut marked.submissions);
        self.to_keep.clone_from(&copy.to_keep);
        self.save(folder, &marked, &mut Vec::new())
    }

    /// These sheets, with what an `--out` folder holds now. Its own sheet may have been edited in
    /// place, so it is always read before it is written again.
    pub fn within(&self, folder: &Path, earlier: Option<&Results>) -> Result<Desk> {
        let mut desk = self.clone();
        let (record, own) = (Desk::record_in(folder), folder.join(SHEET));
        desk.record = Record::read(&record)?;

        if own.exists() {
            desk.sheets
                .retain(|sheet| identity(&sheet.path) != identity(&own));
            desk.sheets.insert(0, Arc::new(Sheet::read(&own)?));
        }
        if desk.sheets.is_empty() && !record.exists() && earlier.is_some_and(has_hand_marks) {
            let problem = "the results have hand marks, but this file of them is gone. Restore \
                           it, or give --marking with a sheet that has them";
            return Err(Error::in_file(&record, problem));
        }
        Ok(desk)
    }

    /// Refuses `results` that lack edits which have been made to their folder's own sheet.
    pub fn check_is_read(folder: &Path, results: &Results) -> Result<()> {
        let mut desk = Desk::default().within(folder, None)?;
        let revision = desk.record.revision;
        desk.read_sheets(&results.terms(), results)?;
        if desk.record.revision == revision {
            return Ok(());
        }
        let problem = format!(
            "this has edits that are not in the marks yet. Take them in with \
             `fairmark grade SPEC --out {}`",
            folder.display()
        );
        Err(Error::in_file(&folder.join(SHEET), problem))
    }

    pub fn rename(&mut self, renames: &Renames) {
        for (former, id) in renames {
            self.record.rename(former, id);
        }
    }

    /// Records what is new in the sheets, and gives warnings. If a row is refused, nothing is.
    pub(in crate::course) fn read_sheets(
        &mut self,
        tests: &[Terms],
        results: &Results,
    ) -> Result<Vec<String>> {
        let people = people_of(&results.submissions);
        let warnings =
            self.follow_students(&Students::new(&results.submissions, &people, &self.record));
        let mut reader = Reader {
            students: Students::new(&results.submissions, &people, &self.record),
            record: self.record.clone(),
            tests,
            assignment: short_hash(&results.assignment),
            warnings,
            problems: Vec::new(),
        };

        for sheet in &self.sheets {
            let columns = Columns::find(sheet, tests)?;
            if !columns.unknown.is_empty() && sheet.path.ends_with(SHEET) {
                self.to_keep.get_or_insert(sheet.path.clone());
            }
            reader.read(sheet, &columns);
        }
        if !reader.problems.is_empty() {
            return Err(refusal(reader.problems));
        }

        if reader.record != self.record {
            self.record = reader.record;
            self.record.revision += 1;
        }
        Ok(reader.warnings)
    }

    /// Moves the marks of each id that the results no longer have, as of one who was absent, to
    /// that student's hand-in. Gives a warning for each.
    fn follow_students(&mut self, students: &Students) -> Vec<String> {
        let gone = self
            .record
            .students
            .iter()
            .filter(|(id, history)| !students.has_id(id) && !history.is_blank());
        let mut warnings = Vec::new();
        for id in Vec::from_iter(gone.map(|(id, _)| id.clone())) {
            warnings.push(match students.find(&id, None) {
                Ok(own) => {
                    self.record.rename(&id, &own.id);
                    format!("the hand marks of {id} now count for {}", own.id)
                }
                Err(_) => format!(
                    "the hand marks of {} are kept, but no hand-in has that id",
                    clip(&id, 60)
                ),
            });
        }
        warnings
    }

    /// Adds the recorded marks, and gives warnings.
    pub fn mark(&self, submissions: &mut [Submission]) -> Vec<String> {
        apply(&self.record, submissions)
    }

    pub(in crate::course) fn save_record(&mut self, folder: &Path) -> Result<()> {
        self.record.write(&Desk::record_in(folder))
    }

    /// The record comes first, so that the sheet is never the only place of a mark that was read.
    pub(in crate::course) fn save(
        &mut self,
        folder: &Path,
        results: &Results,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        if !self.record.students.is_empty() || !self.record.renamed.is_empty() {
            self.save_record(folder)?;
        }

        let own = folder.join(SHEET);
        if self.to_keep.as_ref() == Some(&own) {
            let names = (1..).map(|number| folder.join(format!("marking-{number}.csv")));
            let copy = names
                .into_iter()
                .find(|path| !path.exists())
                .unwrap_or_default();
            fs::copy(&own, &copy).or_grader(format_args!("write {}", copy.display()))?;
            warnings.push(format!(
                "the sheet with those columns is kept as {}",
                copy.display()
            ));
        }
        write_whole(&own, |file| write_sheet(file, &self.record, results))
    }
}

fn has_hand_marks(results: &Results) -> bool {
    let mut submissions = results.submissions.iter();
    submissions.any(|own| own.comment.is_some() || own.tests.iter().any(|it| it.by_hand.is_some()))
}

/// What the record calls a sheet.
fn identity(path: &Path) -> String {
    let whole = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    whole.to_string_lossy().into_owned()
}

fn refusal(mut problems: Vec<String>) -> Error {
    let rows = count(problems.len(), "row");
    if problems.len() > MAX_LISTED {
        let more = problems.split_off(MAX_LISTED).len();
        problems.push(format!("and {more} more"));
    }
    let problems = problems.join("\n  ");
    Error::Usage(format!(
        "{rows} cannot be taken, so no mark has been changed:\n  {problems}"
    ))
}

struct Reader<'a> {
    students: Students<'a>,
    record: Record,
    tests: &'a [Terms],
    /// As a row's version has it.
    assignment: String,
    warnings: Vec<String>,
    problems: Vec<String>,
}

impl Reader<'_> {
    fn read(&mut self, sheet: &Sheet, columns: &Columns) {
        let (path, name) = (sheet.path.display(), identity(&sheet.path));
        if !columns.unknown.is_empty() {
            self.warnings.push(format!(
                "{path}: passed over the columns that are no manual test's: {}",
                list(&columns.unknown)
            ));
        }

        for at in columns.row + 1..sheet.rows.len() {
            let row = Row { sheet, columns, at };
            if let Err(why) = self.read_row(&row, &name) {
                let (number, id) = (sheet.row_numbers[at], clip(row.id(), 60));
                self.problems
                    .push(format!("{path}, row {number} ({id}): {why}"));
            }
        }
    }

    fn read_row(&mut self, row: &Row, sheet: &str) -> Result<(), String> {
        // Two sheets that were joined end to end have the headings twice.
        if row.sheet.rows[row.at] == row.sheet.rows[row.columns.row] {
            return Ok(());
        }
        let entries = row.entries(self.tests, &self.students, &self.record)?;
        if entries.is_empty() {
            return Ok(());
        }

        let version = row.version()?;
        if version
            .as_ref()
            .is_some_and(|it| it.assignment != self.assignment)
        {
            return Err("it was written for another assignment".into());
        }
        let submission = self.students.find(row.id(), version.as_ref())?;

        let mut editor = Editor {
            id: &submission.id,
            revision: self.record.revision + 1,
            seen: version
                .as_ref()
                .map(|it| it.revision.min(self.record.revision)),
            sheet,
            files: version.map_or_else(|| files_of(submission), |it| it.files),
            history: self
                .record
                .students
                .entry(submission.id.clone())
                .or_default(),
            warnings: &mut self.warnings,
        };
        editor.record(&entries, self.tests)
    }
}
