//! Writes what a server has taken in as a folder of marks. It is safe while the server runs.

use super::data::DataFolder;
use super::database::Stage;
use super::grader::Grader;
use super::office::{BY_COMMAND, Office};
use super::setup::{Assigned, Setup};
use crate::course::{
    Counts, Course, CourseFiles, Desk, MarksBefore, Origins, OutFolder, Saved, Update,
};
use crate::engine::Engine;
use crate::results::{Results, Visibility};
use crate::support::error::Result;
use crate::support::stop::Stop;
use crate::workflow::{Listener, announce};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// So many attempts are held in memory at once.
const BATCH: usize = 64;

pub struct Request {
    pub assignment: String,
    pub out: PathBuf,
    pub sheets: Vec<PathBuf>,
    /// Make a changed spec count.
    pub regrades: bool,
}

struct Collector<'a> {
    office: &'a Office,
    setup: &'a Setup,
    grader: Grader,
    listener: &'a dyn Listener,
}

/// Gives all the results that the folder then holds.
pub fn collect(
    office: &Office,
    engine: Engine,
    request: &Request,
    listener: &dyn Listener,
) -> Result<Results> {
    let setup = office.setup();
    let assigned = setup.assignment(&request.assignment)?;
    let desk = Desk::with_sheets(&request.sheets)?;
    let out = OutFolder::create(&request.out)?;
    out.earlier(&Results::new(&assigned.name, Vec::new()))?;

    let _hidden = engine.hide(&[out.path().to_owned()])?;
    let threads = engine.threads();
    let collector = Collector {
        office,
        setup: &setup,
        grader: Grader::new(engine, office)?,
        listener,
    };
    collector.look_at_spec(assigned, request.regrades)?;

    // The late days that they have left are read from their folders.
    for earlier in &setup.assignments[..assigned.place] {
        if earlier.rules.has_penalty()
            && assigned.rules.has_penalty()
            && has_attempts(office, earlier)?
        {
            collector.grade_counted(earlier, false)?;
            save_at_home(office, &setup, earlier, threads)?;
        }
    }

    collector.grade_counted(assigned, false)?;
    let saved = save(office, &setup, assigned, &out, desk, threads)?;
    Ok(announce(saved, listener))
}

/// Brings each assignment's own folder of marks up to date. It grades nothing, so a hand-in that is
/// still waiting has its mark withheld.
pub fn save_all(office: &Office, threads: usize, listener: &dyn Listener) -> Result<()> {
    let setup = office.setup();
    for assigned in &setup.assignments {
        if has_attempts(office, assigned)? {
            let saved = save_at_home(office, &setup, assigned, threads)?;
            for change in saved.changes.iter().flatten() {
                listener.note(&format!("{}: {change}", assigned.name));
            }
        }
    }
    Ok(())
}

/// A line for each mark that the course's server now has otherwise than these collected results.
pub fn changes_since(results: &Results) -> Result<Vec<String>> {
    let mut received = results
        .submissions
        .iter()
        .filter_map(|own| own.received.as_ref());
    let course = results.course_file.as_deref().filter(|path| path.exists());
    let (Some(course), true) = (course, received.any(|it| it.receipt.is_some())) else {
        return Ok(Vec::new());
    };
    if !DataFolder::of(course)?.has_been_served() {
        return Ok(Vec::new());
    }

    let office = Office::open(course)?;
    let setup = office.setup();
    let now = office.books(&setup, |books| {
        books.class(setup.assignment(&results.assignment)?)
    })?;
    Ok(MarksBefore::of(results).changes(&now))
}

fn has_attempts(office: &Office, assigned: &Assigned) -> Result<bool> {
    Ok(!office
        .database
        .read(|tables| tables.teams(&assigned.name))?
        .is_empty())
}

impl Collector<'_> {
    fn look_at_spec(&self, assigned: &Assigned, regrades: bool) -> Result<()> {
        let taken = self.grader.take_spec(
            self.office,
            assigned,
            Stop::without_deadline(),
            self.listener,
        );
        let has_edition = self
            .office
            .database
            .read(|tables| tables.state(&assigned.name))?
            .is_some();
        match taken.map(|state| state.proposed) {
            Err(error) if regrades || !has_edition => return Err(error),
            Err(error) => self
                .listener
                .warn(&format!("these marks are by the last good spec: {error}")),
            Ok(None) => {}
            Ok(Some(key)) if regrades => {
                self.grade_counted(assigned, true)?;
                for change in self
                    .office
                    .accept_regrade(self.setup, assigned, &key, BY_COMMAND)?
                {
                    self.listener
                        .note(&format!("by the changed spec, {change}"));
                }
            }
            Ok(Some(_)) => self.listener.warn(
                "the spec has changed, but these marks are by the earlier one. To make the change \
                 count, give --regrade, or use the server's page \"Regrade\"",
            ),
        }
        Ok(())
    }

    /// As `grade` does, it tries again each verdict that may be the machine's fault. Where the best
    /// attempt counts, any may be the best.
    fn grade_counted(&self, assigned: &Assigned, is_preview: bool) -> Result<()> {
        let (edition, waiting) = self.office.books(self.setup, |books| {
            let preview = books.previewing(assigned);
            let books = if is_preview { &preview } else { books };
            let (edition, mut waiting) = (books.edition(assigned)?, Vec::new());
            for work in books.all_work(assigned)? {
                let attempts = match assigned.rules.counts() {
                    Counts::Best => work.attempts,
                    Counts::Latest => Vec::from_iter(work.counted),
                };
                for attempt in attempts {
                    if !books.tables.is_settled(attempt.receipt, &edition.key)? {
                        waiting.push(attempt);
                    }
                }
            }
            Ok((edition, waiting))
        })?;
        if waiting.is_empty() {
            return Ok(());
        }

        let mut lent = self.grader.lend(&edition, Visibility::Secret)?;
        lent.job.threads = self.grader.engine.threads();
        let progress = self
            .listener
            .begin("grading", waiting.len() * edition.expected.tasks().count());
        for batch in waiting.chunks(BATCH) {
            let graded = lent.grade(self.office, batch, &progress)?;
            self.office.database.write_lightly(|tables| {
                for (attempt, submission) in batch.iter().zip(&graded) {
                    tables.add_result(attempt.receipt, &edition.key, Stage::Whole, submission)?;
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}

fn save_at_home(
    office: &Office,
    setup: &Setup,
    assigned: &Assigned,
    threads: usize,
) -> Result<Saved> {
    let home = OutFolder::create(&assigned.files.marks)?;
    save(office, setup, assigned, &home, Desk::default(), threads)
}

/// Hand marks that `out` has gained, or that `desk` has sheets for, reach the server too.
fn save(
    office: &Office,
    setup: &Setup,
    assigned: &Assigned,
    out: &OutFolder,
    desk: Desk,
    threads: usize,
) -> Result<Saved> {
    let (edition, results, all) = office.books(setup, |books| {
        Ok((
            books.edition(assigned)?,
            books.computed_class(assigned)?.0,
            books.all_work(assigned)?,
        ))
    })?;
    for attempt in all.iter().filter_map(|work| work.counted.as_ref()) {
        if let Some(work) = office.graded_files(attempt, &edition)? {
            out.code().keep(&work.track, &work.files);
        }
    }

    let home = OutFolder::create(&assigned.files.marks)?;
    let revision = assigned.desk()?.revision();
    let mut warnings = home.share_hand_marks(out, &results)?;
    let update = Update {
        reveal: Some(results.revealed),
        results,
        given: CourseFiles {
            course: Some(setup.term.path.clone()),
            ..CourseFiles::default()
        },
        course: Course::default(),
        desk,
        tests: Some(edition.tests.clone()),
        origins: Origins::default(),
        outdated: BTreeSet::new(),
        is_all_of_a_server: true,
    };
    let mut saved = out.save(update, threads)?;

    warnings.extend(home.share_hand_marks(out, &saved.results)?);
    saved.warnings.extend(warnings);
    office.record_edits(
        assigned,
        BY_COMMAND,
        &assigned.desk()?.edits_since(revision),
    )?;
    Ok(saved)
}
