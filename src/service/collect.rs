//! Writes what a server has taken in as the folders that the other commands work on. It is safe
//! while the server runs.

use super::database::{Attempt, Stage};
use super::grader::{Grader, fault_of_machine};
use super::office::{BY_COMMAND, Office, hand_in_of};
use super::setup::{Assigned, Setup};
use crate::course::{Course, CourseFiles, Desk, Origins, OutFolder, Saved, Update};
use crate::engine::Engine;
use crate::intake::{self, Collected, Manifest};
use crate::language::Track;
use crate::report::page_name;
use crate::results::{Received, Results, Visibility};
use crate::spec::Outline;
use crate::store::{self, Blob, Files};
use crate::support::error::{Context, Error, Result};
use crate::support::stop::Stop;
use crate::workflow::{Listener, announce};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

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
    office
        .database
        .write(|tables| tables.forget_faulty_results())?;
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
pub fn save_all(office: &Office, threads: usize) -> Result<()> {
    let setup = office.setup();
    for assigned in &setup.assignments {
        if has_attempts(office, assigned)? {
            save_at_home(office, &setup, assigned, threads)?;
        }
    }
    Ok(())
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

    /// Where the best attempt counts, each team's are graded in turn until the best is known.
    fn grade_counted(&self, assigned: &Assigned, is_preview: bool) -> Result<()> {
        loop {
            let (edition, waiting) = self.office.books(self.setup, |books| {
                let preview = books.previewing(assigned);
                let books = if is_preview { &preview } else { books };
                let mut waiting: Vec<Attempt> = Vec::new();
                for attempt in books
                    .all_work(assigned)?
                    .into_iter()
                    .filter_map(|work| work.counted)
                {
                    if books.outcome(assigned, &attempt)?.is_none() {
                        waiting.push(attempt);
                    }
                }
                Ok((books.edition(assigned)?, waiting))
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
                        let is_faulty = fault_of_machine(submission).is_some();
                        tables.add_result(
                            attempt.receipt,
                            &edition.key,
                            Stage::Whole,
                            submission,
                            is_faulty,
                        )?;
                    }
                    Ok(())
                })?;
            }
        }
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

/// Writes the attempts that count as a class for `grade --class`, with their authors and their
/// times. Gives how many there are.
pub fn write_class(office: &Office, assignment: &str, folder: &Path) -> Result<usize> {
    let setup = office.setup();
    let assigned = setup.assignment(assignment)?;
    let all = office.books(&setup, |books| books.all_work(assigned))?;
    if all.is_empty() {
        return Err(Error::Usage(format!(
            "nobody has handed {} in yet",
            assigned.name
        )));
    }

    let tracks = Outline::load(&assigned.files.spec)?.tracks;
    let (mut hand_ins, mut receipts) = (Vec::new(), Vec::new());
    for work in all {
        let Some(attempt) = work.counted else {
            continue;
        };
        receipts.push(attempt.receipt);
        hand_ins.push(Collected {
            folder: page_name(&work.team.id)
                .trim_end_matches(".html")
                .to_owned(),
            id: work.team.id,
            people: work
                .team
                .members
                .iter()
                .map(|id| setup.enrolment.person(id))
                .collect(),
            received: attempt.received,
        });
    }

    let folders = Vec::from_iter(hand_ins.iter().map(|it| folder.join(&it.folder)));
    let manifest =
        serde_json::to_vec_pretty(&Manifest::of(hand_ins)).or_grader("list the class")?;
    store::write_folder(
        folder,
        &Files::from([(Manifest::NAME.into(), Blob::new(manifest))]),
        |_| false,
    )?;
    for (own, receipt) in folders.iter().zip(receipts) {
        let files = plainest(office.uploaded_files(receipt)?, &tracks);
        store::write_folder(own, &files, |_| false)?;
    }
    Ok(folders.len())
}

/// The files to grade, out of any archive. If anything had to be guessed to find those, it is the
/// upload as it came, so that `grade` notes the same.
fn plainest(upload: Files, tracks: &[Arc<Track>]) -> Files {
    match intake::open(&hand_in_of("", &upload, Received::default()), tracks) {
        Ok(work) if work.notes.is_empty() && !work.files.is_empty() => work.files,
        _ => upload,
    }
}
