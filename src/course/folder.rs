//! The `--out` folder: results, the table of marks, and the pages for staff and for students.

use super::changes::MarksBefore;
use super::code::{CodeShelf, hashes_in};
use super::files::{Course, CourseFiles};
use super::fixes::{self, FIXED};
use super::marking::Desk;
use super::merge::regrade;
use super::people::{Directory, Match, authors, people_of};
use super::results_file::{RESULTS, read_results};
use super::stand_ins::Origins;
use super::{pages, places};
use crate::report::csv;
use crate::results::{ClassView, Results, Shard, Terms};
use crate::support::error::{Context, Error, Result};
use crate::support::files::{write_durably, write_whole};
use crate::support::parallel;
use serde::Serialize;
use std::collections::{BTreeSet, HashSet};
use std::fs::{self, DirBuilder, File};
use std::io::Write;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

pub struct OutFolder(PathBuf);

/// A run's marks, and all that decides how they join those in a folder.
pub struct Update {
    pub results: Results,
    /// The files that the run was given. Any other is the one that the folder remembers.
    pub given: CourseFiles,
    /// As it was read before the run.
    pub course: Course,
    /// With the marking sheets that the run was given.
    pub desk: Desk,
    /// Those of the spec, if the run has read it.
    pub tests: Option<Vec<Terms>>,
    pub origins: Origins,
    /// The ids whose earlier marks stay, if they have any.
    pub outdated: BTreeSet<String>,
    /// Without this, the students' pages show as much as they did.
    pub reveal: Option<bool>,
    /// The results have every attempt that counts on the server, so the earlier ones from there go.
    pub is_all_of_a_server: bool,
}

/// What a folder holds after a save.
pub struct Saved {
    pub results: Results,
    pub warnings: Vec<String>,
    /// A line for each mark that changed, if the folder held marks before.
    pub changes: Option<Vec<String>>,
}

/// Results may be added to those in a folder only if they are alike in these.
struct Scope<'a> {
    assignment: &'a str,
    is_for_students: bool,
    /// Its index and the count.
    shard: Option<(u32, u32)>,
}

impl Scope<'_> {
    fn of(results: &Results) -> Scope<'_> {
        let shard = results.shard.as_ref();
        Scope {
            assignment: &results.assignment,
            is_for_students: results.is_students_copy,
            shard: shard.map(|Shard { index, count, .. }| (*index, *count)),
        }
    }
}

impl OutFolder {
    /// Makes the folder, for its owner alone, unless it is there.
    pub fn create(path: &Path) -> Result<OutFolder> {
        let parents = path.parent().map_or(Ok(()), fs::create_dir_all);
        match parents.and_then(|()| DirBuilder::new().recursive(true).mode(0o700).create(path)) {
            Ok(()) => Ok(OutFolder(path.to_owned())),
            Err(cause) => Err(Error::in_file(
                path,
                format!("cannot make this folder: {cause}"),
            )),
        }
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Where staff put files that stand in for a hand-in's own, under its id.
    pub fn fixes(&self) -> PathBuf {
        self.0.join(FIXED)
    }

    pub fn code(&self) -> CodeShelf {
        CodeShelf::within(&self.0)
    }

    /// The folder that this shard was last merged into, whose fixes serve it too.
    pub fn merged_into(&self, assignment: &str) -> Option<OutFolder> {
        let merged = OutFolder(fixes::merged_folder(&self.0)?);

        // Since then, the folder may have been used for another assignment.
        let whole = Results::new(assignment, Vec::new());
        merged.earlier(&whole).is_ok().then_some(merged)
    }

    /// The results that are here already. It is an error if results like `new` could not be added
    /// to them.
    pub fn earlier(&self, new: &Results) -> Result<Option<Results>> {
        self.earlier_within(&Scope::of(new))
    }

    /// What students see of this assignment. It is an error if any other results are here.
    pub fn earlier_for_students(&self, assignment: &str) -> Result<Option<Results>> {
        let scope = Scope {
            assignment,
            is_for_students: true,
            shard: None,
        };
        self.earlier_within(&scope)
    }

    fn earlier_within(&self, new: &Scope) -> Result<Option<Results>> {
        let path = self.0.join(RESULTS);
        if !path.exists() {
            return Ok(None);
        }
        let results = read_results(&path)?;

        let old = Scope::of(&results);
        let what = if old.assignment != new.assignment {
            "assignment"
        } else if old.is_for_students != new.is_for_students {
            "audience"
        } else if old.shard != new.shard {
            "shard"
        } else {
            return Ok(Some(results));
        };
        let problem =
            format!("these results are for another {what}. Give --out a folder of its own");
        Err(Error::in_file(&path, problem))
    }

    /// Merges a run's marks in, applies the course's files, and writes every report. All that the
    /// folder remembers is read during this turn, since another run may have changed it.
    pub fn save(&self, update: Update, jobs: usize) -> Result<Saved> {
        let _turn = self.wait_for_turn()?;
        let mut new = update.results;
        let mut old = self.earlier(&new)?;
        if let Some(old) = &mut old {
            update
                .origins
                .rename(old, new.submissions.iter().map(|own| &own.id));
        }
        let before = old.as_ref().map(MarksBefore::of);
        let code_before = old.as_ref().map(hashes_in).unwrap_or_default();
        if let (Some(old), true) = (&mut old, update.is_all_of_a_server) {
            drop_superseded(old, &new);
        }

        let mut warnings = Vec::new();
        let mut files = update.given;
        if let Some(old) = &old {
            files = files.or_remembered(old, &self.0, &mut warnings)?;
            new.revealed = old.revealed;
            new.submissions
                .retain(|own| !(update.outdated.contains(&own.id) && has_mark(old, &own.id)));
        }
        new.revealed = update.reveal.unwrap_or(new.revealed);

        // An override may settle a fault of the grader, which would keep the earlier mark in place.
        let origins = update.origins;
        let mut desk = update.desk.within(&self.0, old.as_ref())?;
        desk.rename(origins.renames());
        desk.mark(&mut new.submissions);

        origins.settle(old.as_ref(), &mut new, &self.0, &mut warnings);
        let mut results = match old {
            Some(old) => regrade(old, new, &mut warnings),
            None => new,
        };

        let course = update.course.reload(&files, &results.assignment)?;
        let tests = update.tests.unwrap_or_else(|| results.terms());
        course.apply(&mut results, &mut desk, &tests)?;
        warnings.extend(results.warnings.iter().cloned());
        results.policy_from_here = self.way_to(results.policy_file.as_deref());
        results.roster_from_here = self.way_to(results.roster_file.as_deref());
        results.course_from_here = self.way_to(results.course_file.as_deref());

        if results.shard.is_none() {
            if !update.is_all_of_a_server {
                warnings.extend(course.doubt_about_folder(&self.0));
            }
            desk.save(&self.0, &results, &mut warnings)?;
        }
        self.write_results(&results)?;
        self.code().clear_out(&code_before, &results);
        if results.shard.is_none() {
            write_whole(&self.0.join("grades.csv"), |file| {
                csv::write(file, &results)
            })?;
            pages::write_all(&self.0, &results, jobs)?;
        }
        Ok(Saved {
            changes: before.map(|before| before.changes(&results)),
            results,
            warnings,
        })
    }

    /// Changes only the hand marks. What `change` records is on disk when this returns.
    pub fn change_hand_marks<T>(&self, change: impl FnOnce(&mut Desk) -> Result<T>) -> Result<T> {
        let _turn = self.wait_for_turn()?;
        let mut desk = Desk::of_record(&self.0)?;
        let before = desk.clone();

        let outcome = change(&mut desk)?;
        if !desk.has_same_record(&before) {
            desk.save_record(&self.0)?;
        }
        Ok(outcome)
    }

    /// Takes in the hand marks that only `copy` has, and gives `copy` all that are here. `results`
    /// are those that both are to hold.
    pub fn share_hand_marks(&self, copy: &OutFolder, results: &Results) -> Result<Vec<String>> {
        if places::is_same(&self.0, &copy.0) {
            return Ok(Vec::new());
        }
        let _turn = copy.wait_for_turn()?;
        let mut theirs = Desk::default().within(&copy.0, None)?;
        let mut warnings = theirs.read_sheets(&results.terms(), results)?;

        let mut all = self.change_hand_marks(|desk| {
            warnings.extend(desk.take_in(&theirs));
            Ok(desk.clone())
        })?;
        all.replace(&theirs, &copy.0, results)?;
        Ok(warnings)
    }

    fn way_to(&self, file: Option<&Path>) -> Option<PathBuf> {
        places::way_to(file?, &self.0)
    }

    /// Writes only what students may see, in the place of any earlier view. If this is the whole
    /// class, the pages of those who have left it go.
    pub fn save_for_students(&self, view: &ClassView, is_whole: bool, jobs: usize) -> Result<()> {
        let _turn = self.wait_for_turn()?;
        let earlier = self.earlier_for_students(&view.assignment)?;
        if let (Some(earlier), true) = (earlier, is_whole) {
            let ids: HashSet<&String> = view.submissions.iter().map(|own| &own.id).collect();
            for gone in earlier.submissions {
                if !ids.contains(&gone.id) {
                    pages::remove_for_student(&self.0, &gone.id)?;
                }
            }
        }

        self.write_results(view)?;
        let written = parallel::map(&view.submissions, jobs, |own| {
            pages::write_for_student(&self.0, &view.assignment, own)
        });
        written.into_iter().collect()
    }

    /// Two runs into one folder take turns, so that neither loses the other's marks. The turn lasts
    /// until the file is dropped.
    fn wait_for_turn(&self) -> Result<File> {
        let folder = File::open(&self.0).or_grader(format_args!("open {}", self.0.display()))?;
        // Not every file system can lock.
        let _ = folder.lock();
        Ok(folder)
    }

    fn write_results(&self, results: &impl Serialize) -> Result<()> {
        pages::remove_parts(&self.0);
        write_durably(&self.0.join(RESULTS), |file| {
            serde_json::to_writer_pretty(&mut *file, results)?;
            writeln!(file)
        })
    }
}

/// `new` has all that counts on a server. Only the marks that it knows nothing of stay.
fn drop_superseded(old: &mut Results, new: &Results) {
    let (people, _) = people_of(&new.submissions);
    let directory = Directory::new(&people);
    let ids: HashSet<&String> = new.submissions.iter().map(|own| &own.id).collect();
    old.submissions.retain(|own| {
        let mut found = authors(own).into_iter().map(|it| directory.find(&it));
        own.receipt().is_none()
            && !ids.contains(&own.id)
            && !found.any(|it| matches!(it, Match::These(_)))
    });
}

fn has_mark(results: &Results, id: &str) -> bool {
    let mut submissions = results.submissions.iter();
    submissions.any(|own| own.id == id && !own.is_absent() && own.score().is_some())
}
