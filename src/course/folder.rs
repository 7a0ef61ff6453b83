//! The `--out` folder: results, the table of marks, and the pages for staff and for students.

use super::changes::MarksBefore;
use super::files::Course;
use super::merge::regrade;
use crate::report::{self, csv, page_name};
use crate::results::{self, ClassView, Results, Reveal, Shard, StudentView, Submission};
use crate::support::error::{self, Context, Error, Result};
use crate::support::files::{update_whole, write_durably, write_whole};
use crate::support::parallel;
use serde::{Deserialize, Serialize};
use std::fs::{self, DirBuilder, File};
use std::io::{BufReader, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

const RESULTS: &str = "results.json";

/// Reads a results file, or the one in a folder.
pub fn read_results(path: &Path) -> Result<Results> {
    #[derive(Deserialize)]
    struct Version {
        format: Option<u64>,
    }

    let path = if path.is_dir() {
        &path.join(RESULTS)
    } else {
        path
    };
    match serde_json::from_reader::<_, Results>(open(path)?) {
        Ok(results) => {
            error::check_format(path, Some(results.format.into()), results::FORMAT)?;
            Ok(results)
        }
        Err(why) => {
            // A file of another format is not damaged, however little of it can be read.
            if let Ok(Version { format }) = serde_json::from_reader(open(path)?) {
                error::check_format(path, format, results::FORMAT)?;
            }
            let problem =
                format!("these results are damaged ({why}). Move the file away, and grade again");
            Err(Error::in_file(path, problem))
        }
    }
}

fn open(path: &Path) -> Result<BufReader<File>> {
    File::open(path).map(BufReader::new).reading(path)
}

pub struct OutFolder(PathBuf);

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

    /// Where staff put files that stand in for a hand-in's own, under its id.
    pub fn fixes(&self) -> PathBuf {
        self.0.join("fixed")
    }

    /// The results that are here already. It is an error if results like `new` could not be added
    /// to them.
    pub fn earlier(&self, new: &Results) -> Result<Option<Results>> {
        self.earlier_within(&Scope::of(new))
    }

    /// Refuses to put what students see of this assignment in the place of any other results.
    pub fn check_for_students(&self, assignment: &str) -> Result<()> {
        let scope = Scope {
            assignment,
            is_for_students: true,
            shard: None,
        };
        self.earlier_within(&scope).map(drop)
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

    /// Merges `new` in, applies the course's files, and writes every report. Without `reveal`, the
    /// students' pages show as much as they did.
    pub fn save(
        &self,
        mut new: Results,
        course: &Course,
        reveal: Option<bool>,
        jobs: usize,
    ) -> Result<Saved> {
        let _turn = self.wait_for_turn()?;
        let old = self.earlier(&new)?;
        let before = old.as_ref().map(MarksBefore::of);
        new.revealed = reveal.unwrap_or(old.as_ref().is_some_and(|old| old.revealed));

        let mut warnings = Vec::new();
        let mut results = match old {
            Some(old) => regrade(old, new, &mut warnings),
            None => new,
        };
        warnings.extend(course.apply(&mut results));

        self.write_results(&results)?;
        if results.shard.is_none() {
            self.write_reports(&results, jobs)?;
        }
        Ok(Saved {
            changes: before.map(|before| before.changes(&results)),
            results,
            warnings,
        })
    }

    /// Writes only what students may see, in the place of any earlier view.
    pub fn save_for_students(&self, class: &ClassView, jobs: usize) -> Result<()> {
        let _turn = self.wait_for_turn()?;
        self.check_for_students(&class.assignment)?;
        self.write_results(class)?;
        let written = parallel::map(&class.submissions, jobs, |view| {
            self.write_student_page(&class.assignment, view)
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
        write_durably(&self.0.join(RESULTS), |file| {
            serde_json::to_writer_pretty(&mut *file, results)?;
            writeln!(file)
        })
    }

    fn write_reports(&self, results: &Results, jobs: usize) -> Result<()> {
        write_whole(&self.0.join("grades.csv"), |file| csv::write(file, results))?;
        let class_page = report::class_page(results)?;
        update_whole(&self.0.join("staff/index.html"), &class_page)?;

        let written = parallel::map(&results.submissions, jobs, |submission| {
            self.write_pages(results, submission)
        });
        written.into_iter().collect()
    }

    fn write_pages(&self, results: &Results, submission: &Submission) -> Result<()> {
        let path = self
            .0
            .join("staff/hand-ins")
            .join(page_name(&submission.id));
        update_whole(&path, &report::staff_page(&results.assignment, submission)?)?;

        let view = StudentView::of(submission, Reveal::outcomes_if(results.revealed));
        self.write_student_page(&results.assignment, &view)
    }

    fn write_student_page(&self, assignment: &str, view: &StudentView) -> Result<()> {
        let path = self.0.join("students").join(page_name(&view.id));
        update_whole(&path, &report::student_page(assignment, view)?)
    }
}
