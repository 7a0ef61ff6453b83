//! The `--out` folder: results, the table of marks, and the pages for staff and for students.

use super::{Course, regrade};
use crate::report::{csv, html, json};
use crate::results::{self, Results, Reveal, Submission};

use crate::support::error::{self, Context, Error, Result};
use crate::support::files::update_whole;
use crate::support::files::write_durably;
use crate::support::files::write_whole;
use crate::support::parallel;
use crate::support::text;
use serde::Deserialize;
use std::collections::HashMap;
use std::fs::File;
use std::io::BufReader;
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
        path.join(RESULTS)
    } else {
        path.to_owned()
    };
    let open = || File::open(&path).map(BufReader::new).reading(&path);
    let results = serde_json::from_reader::<_, Results>(open()?);
    let format = match &results {
        Ok(results) => Some(results.format.into()),
        Err(_) => serde_json::from_reader::<_, Version>(open()?)
            .map_or(Some(results::FORMAT.into()), |version| version.format),
    };
    error::check_format(&path, format, results::FORMAT)?;
    results.map_err(|why| {
        Error::in_file(
            &path,
            format!("these results are damaged ({why}). Move the file away, and grade again"),
        )
    })
}

pub struct OutFolder(PathBuf);

impl OutFolder {
    /// Makes the folder, for its owner alone, unless it is there.
    pub fn create(path: &Path) -> Result<OutFolder> {
        let made = path
            .parent()
            .map_or(Ok(()), std::fs::create_dir_all)
            .and_then(|()| {
                std::fs::DirBuilder::new()
                    .recursive(true)
                    .mode(0o700)
                    .create(path)
            });
        made.map(|()| OutFolder(path.to_owned()))
            .map_err(|cause| Error::in_file(path, format!("cannot make this folder: {cause}")))
    }

    /// Where staff put files that stand in for a hand-in's own, under its id.
    pub fn fixes(&self) -> PathBuf {
        self.0.join("fixed")
    }

    /// The results that are here already, unless results like `new` would overwrite them and not add to them.
    pub fn earlier(&self, new: &Results) -> Result<Option<Results>> {
        let path = self.0.join(RESULTS);
        let Some(old) = path.exists().then(|| read_results(&path)).transpose()? else {
            return Ok(None);
        };
        let part = |results: &Results| {
            results
                .shard
                .as_ref()
                .map(|shard| (shard.index, shard.count))
        };
        let differences = [
            (old.assignment != new.assignment, "assignment"),
            (old.redacted != new.redacted, "audience"),
            (part(&old) != part(new), "shard"),
        ];
        match differences.iter().find(|(differs, _)| *differs) {
            Some((_, what)) => Err(Error::in_file(
                &path,
                format!("these results are for another {what}. Give --out a folder of its own"),
            )),
            None => Ok(Some(old)),
        }
    }

    /// Merges `new` in and writes every report. Gives the whole, warnings, and a line for each mark that changed.
    pub fn save(
        &self,
        mut new: Results,
        course: &Course,
        reveal: Option<bool>,
        jobs: usize,
    ) -> Result<(Results, Vec<String>, Vec<String>)> {
        // Two runs into one folder take turns, so that neither loses the other's marks. Not every file system can lock.
        let turn = File::open(&self.0).or_grader(format_args!("open {}", self.0.display()))?;
        let _ = turn.lock();
        let old = self.earlier(&new)?.filter(|old| !old.redacted);
        new.revealed = reveal
            .or(old.as_ref().map(|old| old.revealed))
            .unwrap_or_default();
        let before: Option<HashMap<String, Marks>> = old.as_ref().map(|old| {
            old.submissions
                .iter()
                .map(|own| (own.id.clone(), Marks::of(own)))
                .collect()
        });
        let mut warnings = Vec::new();
        let mut whole = match old {
            Some(old) => regrade(old, new, &mut warnings),
            None => new,
        };
        warnings.extend(if whole.redacted {
            Vec::new()
        } else {
            course.apply(&mut whole)
        });
        let changes = before.map(|before| {
            whole
                .submissions
                .iter()
                .filter_map(|own| Marks::change(&own.id, before.get(&own.id), &Marks::of(own)))
                .collect::<Vec<_>>()
        });
        write_durably(&self.0.join(RESULTS), |file| json::write(file, &whole))?;
        if whole.shard.is_none() {
            self.write_reports(&whole, jobs)?;
        }
        Ok((
            whole,
            warnings,
            changes.map_or(Vec::new(), |lines| {
                if lines.is_empty() {
                    vec!["no mark has changed".into()]
                } else {
                    lines
                }
            }),
        ))
    }

    fn write_reports(&self, results: &Results, jobs: usize) -> Result<()> {
        let reveal = if results.revealed {
            Reveal::Outcomes
        } else {
            Reveal::Nothing
        };
        if !results.redacted {
            write_whole(&self.0.join("grades.csv"), |file| csv::write(file, results))?;
            update_whole(
                &self.0.join("staff/index.html"),
                &html::class_page(results)?,
            )?;
        }
        let pages = |submission: &Submission| {
            let name = html::page_name(&submission.id);
            if results.redacted {
                return update_whole(
                    &self.0.join("students").join(name),
                    &html::student_page(&results.assignment, submission, false)?,
                );
            }
            update_whole(
                &self.0.join("staff/hand-ins").join(&name),
                &html::student_page(&results.assignment, submission, true)?,
            )?;
            update_whole(
                &self.0.join("students").join(name),
                &html::student_page(&results.assignment, &submission.for_student(reveal), false)?,
            )
        };
        parallel::map(&results.submissions, jobs, pages)
            .into_iter()
            .collect()
    }
}

/// What a list of changes compares.
#[derive(PartialEq)]
struct Marks {
    total: String,
    tests: Vec<(String, results::Points)>,
}

impl Marks {
    fn of(submission: &Submission) -> Marks {
        let total = if submission.absent {
            "no hand-in".into()
        } else {
            submission
                .final_score()
                .map_or("withheld".into(), |score| score.in_full())
        };
        Marks {
            total,
            tests: submission
                .tests
                .iter()
                .map(|test| (test.terms.name.clone(), test.score))
                .collect(),
        }
    }

    fn change(id: &str, before: Option<&Marks>, now: &Marks) -> Option<String> {
        let Some(before) = before else {
            return Some(format!("{id}: new, {}", now.total));
        };
        let tests: Vec<&String> = now
            .tests
            .iter()
            .filter(|test| !before.tests.contains(test))
            .map(|(name, _)| name)
            .collect();
        let which = if tests.is_empty() || before.tests.is_empty() {
            String::new()
        } else {
            format!(" ({})", text::list(tests))
        };
        (before != now).then(|| format!("{id}: {} → {}{which}", before.total, now.total))
    }
}
