//! The course's own files, its roster and its policy, and how they are applied to results.

use super::enrolment::Enrolment;
use super::identical::identical;
use super::marking::Desk;
use super::people::Directory;
use super::policy::{Policy, Rules};
use super::roster::Roster;
use super::term::{LateDays, Term};
use super::{attendance, copies, places};
use crate::results::{Possible, Results, Terms};
use crate::support::error::{Error, Result};
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Where the files are, if there are any.
#[derive(Clone, Default)]
pub struct CourseFiles {
    pub policy: Option<PathBuf>,
    pub roster: Option<PathBuf>,
    /// The `course.toml`.
    pub course: Option<PathBuf>,
}

impl CourseFiles {
    /// These, and for any that is lacking the one that the course has for this assignment.
    fn or_of_course(&self, assignment: &str) -> Result<CourseFiles> {
        match &self.course {
            Some(path) => self.or_of_term(&Term::load(path)?, assignment),
            None => Ok(self.clone()),
        }
    }

    fn or_of_term(&self, term: &Term, assignment: &str) -> Result<CourseFiles> {
        let own = &term.assignments[term.place_of(assignment)?];
        Ok(CourseFiles {
            policy: self.policy.clone().or(own.policy.clone()),
            roster: self.roster.clone().or(term.roster.clone()),
            course: Some(term.path.clone()),
        })
    }

    /// These, and for any that is lacking the one that the `earlier` results in `folder` were made
    /// with.
    pub fn or_remembered(
        &self,
        earlier: &Results,
        folder: &Path,
        warnings: &mut Vec<String>,
    ) -> Result<CourseFiles> {
        let mut files = self.clone();
        if let (None, Some(place)) = (&self.course, &earlier.course_file) {
            let way = earlier.course_from_here.as_deref();
            files.course = Some(find_again("course", place, way, earlier, folder, warnings)?);
        }
        files = files.or_of_course(&earlier.assignment)?;

        if let (None, Some(place)) = (&files.policy, &earlier.policy_file) {
            let way = earlier.policy_from_here.as_deref();
            files.policy = Some(find_again("policy", place, way, earlier, folder, warnings)?);
        }
        if let (None, Some(place)) = (&files.roster, &earlier.roster_file) {
            let way = earlier.roster_from_here.as_deref();
            files.roster = Some(find_again("roster", place, way, earlier, folder, warnings)?);
        }
        Ok(files)
    }
}

/// `what` is the name of the file's flag.
fn find_again(
    what: &str,
    place: &Path,
    way: Option<&Path>,
    earlier: &Results,
    folder: &Path,
    warnings: &mut Vec<String>,
) -> Result<PathBuf> {
    let old = place.display();
    let mut found = places::find(place, way, folder);
    if way.is_none()
        && let Some(namesake) = copies::nearer_namesake(place, folder, &earlier.assignment)
    {
        if namesake.is_in_a_copy {
            found = Some(namesake.path);
        } else if differ(&namesake.path, place) {
            warnings.push(format!(
                "the {what} is still {old}, although {} is nearer and differs from it. \
                 To use that one, give --{what}",
                namesake.path.display()
            ));
        }
    }

    let Some(found) = found else {
        let problem = format!(
            "these marks were made with the {what} {old}, which is not there now. \
             Give --{what} with the place of that file"
        );
        return Err(Error::in_file(folder, problem));
    };

    let new = found.display();
    if way.is_none() && !place.exists() {
        warnings.push(format!(
            "the {what} {old} is gone, so {new} is taken for it. If it is not, give --{what}"
        ));
    } else if found != place && differ(&found, place) {
        warnings.push(format!(
            "this folder was copied or moved, so the {what} is now {new}, which differs from \
             {old}. To use that one, give --{what}"
        ));
    }
    Ok(found)
}

fn differ(a: &Path, b: &Path) -> bool {
    matches!((fs::read(a), fs::read(b)), (Ok(a), Ok(b)) if a != b)
}

/// The files, read and checked.
#[derive(Default)]
pub struct Course {
    files: CourseFiles,
    policy: Option<Arc<Policy>>,
    roster: Option<Arc<Roster>>,
    late_days: Option<LateDays>,
    /// In the place of `late_days`: how many each submission may spend, by its id.
    days_by_id: HashMap<String, u32>,
    /// Where the `course.toml` looks for this assignment's marks.
    marks: Option<PathBuf>,
}

impl Course {
    pub fn load(files: &CourseFiles, assignment: &str) -> Result<Course> {
        Course::default().reload(files, assignment)
    }

    /// Of files that were read earlier, whatever they hold now.
    pub fn as_read(enrolment: &Enrolment, rules: &Rules, days: HashMap<String, u32>) -> Course {
        Course {
            policy: rules.stated(),
            roster: Some(Arc::clone(&enrolment.roster)),
            days_by_id: days,
            ..Course::default()
        }
    }

    /// Reads `files` as they are now. One that cannot be read twice, such as a pipe, stays as it
    /// was read.
    pub fn reload(mut self, files: &CourseFiles, assignment: &str) -> Result<Course> {
        let mut files = files.clone();
        if let Some(path) = &files.course {
            let term = Term::load(path)?;
            files = files.or_of_term(&term, assignment)?;
            self.late_days = Some(LateDays::before(&term, assignment)?);
            self.marks = Some(term.assignments[term.place_of(assignment)?].marks.clone());
        }

        files.policy = files.policy.map(places::absolute);
        files.roster = files.roster.map(places::absolute);
        if let Some(path) = to_be_read(&files.policy, &self.files.policy) {
            self.policy = Some(Arc::new(Policy::load(path)?));
        }
        if let Some(path) = to_be_read(&files.roster, &self.files.roster) {
            self.roster = Some(Arc::new(Roster::load(path)?));
        }
        Ok(Course { files, ..self })
    }

    pub(super) fn roster(&self) -> Option<&Roster> {
        self.roster.as_deref()
    }

    pub(super) fn doubt_about_folder(&self, folder: &Path) -> Option<String> {
        let marks = self.marks.as_ref()?;
        (marks.canonicalize().ok() != folder.canonicalize().ok()).then(|| {
            format!(
                "the course looks for these marks in {}, so the term does not count this folder or \
                 its late days. Give that to --out, or set `marks` in course.toml",
                marks.display()
            )
        })
    }

    pub(super) fn policy(&self) -> Option<&Policy> {
        self.policy.as_deref()
    }

    /// A function that gives the place of the one whom the roster shows to be meant.
    pub fn settler(&self) -> impl Fn(&[Possible]) -> Option<usize> {
        let directory = self.roster().map(|roster| Directory::new(&roster.people));
        move |possible| directory.as_ref()?.settle(possible)
    }

    /// Lists those who handed in nothing, adds the hand marks, and puts each final score beside its
    /// raw one. What may be amiss is left in the results' warnings. `tests` are the spec's.
    pub fn apply(&self, results: &mut Results, desk: &mut Desk, tests: &[Terms]) -> Result<()> {
        results.course_file.clone_from(&self.files.course);
        results.policy_file.clone_from(&self.files.policy);
        results.roster_file.clone_from(&self.files.roster);
        results.submissions.retain(|own| !own.is_absent());
        results.warnings.clear();

        // A shard has only some of the class. Who is absent, and whom the policy names, shows once
        // the shards are merged.
        if results.shard.is_some() {
            return Ok(());
        }

        if let Some(roster) = &self.roster {
            attendance::take(roster, &mut results.submissions, &mut results.warnings);
        } else {
            attendance::warn_of_like_ids(&results.submissions, &mut results.warnings);
        }
        results.identical = identical(&results.submissions);

        let of_sheets = desk.read_sheets(tests, results)?;
        results.warnings.extend(of_sheets);
        results.warnings.extend(desk.mark(&mut results.submissions));

        if let Some(policy) = &self.policy {
            let days = match &self.late_days {
                Some(days) => days.available(&results.submissions),
                None => {
                    let ids = results.submissions.iter().map(|own| &own.id);
                    ids.map(|id| *self.days_by_id.get(id).unwrap_or(&0))
                        .collect()
                }
            };
            policy.apply(&mut results.submissions, &days, &mut results.warnings)?;
            policy.withhold_for_other_commits(&mut results.submissions, &mut results.warnings)?;
        }
        Ok(())
    }
}

fn to_be_read<'a>(path: &'a Option<PathBuf>, loaded: &Option<PathBuf>) -> Option<&'a Path> {
    let is_new = path != loaded;
    path.as_deref().filter(|path| is_new || path.is_file())
}
