//! Turns a run's scores into marks, and saves them.

use super::request::Request;
use crate::course::{Course, Desk, Origins, OutFolder, Update};
use crate::results::{ClassView, Results, Reveal, Submission, Terms};
use crate::support::error::Result;
use crate::workflow::listener::Listener;
use crate::workflow::saving::{announce, tell_of_identical};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

/// All that is needed to turn a run's scores into marks, and to save them.
pub struct Destination<'a> {
    pub request: &'a Request,
    pub course: Course,
    pub desk: Desk,
    /// Those of all the spec's tests.
    pub tests: Vec<Terms>,
    pub origins: Origins,
    pub out: Option<OutFolder>,
    /// The folder that `out`, if it is a shard's, was merged into.
    pub merged: Option<OutFolder>,
    pub listener: &'a dyn Listener,
}

impl Destination<'_> {
    /// The paths that hold students' work or marks, which no other student's code may read.
    pub fn students_files(&self) -> Vec<PathBuf> {
        let mut paths = self.request.hand_ins.clone();
        paths.extend(self.request.class.clone());
        paths.extend(self.request.out.clone());
        paths.extend(
            self.request
                .marking
                .sheets
                .iter()
                .filter(|it| it.is_file())
                .cloned(),
        );
        paths.extend(self.origins.followed().values().cloned());
        paths.extend(self.merged.iter().map(|merged| merged.path().to_owned()));
        paths
    }

    pub fn for_staff(mut self, mut results: Results, threads: usize) -> Result<Results> {
        let Some(out) = &self.out else {
            self.course
                .apply(&mut results, &mut self.desk, &self.tests)?;
            self.listener.warn_of(&results.warnings);
            tell_of_identical(&results, self.listener);
            self.drop_absent_unless_a_class(&mut results);
            return Ok(results);
        };

        let mut graded = HashSet::new();
        let mut withheld = HashMap::new();
        for submission in &results.submissions {
            graded.insert(submission.id.clone());
            if submission.withheld().is_some() {
                withheld.insert(submission.id.clone(), submission.clone());
            }
        }

        let update = Update {
            results,
            given: self.request.marking.files.clone(),
            course: std::mem::take(&mut self.course),
            desk: std::mem::take(&mut self.desk),
            tests: Some(self.tests.clone()),
            origins: std::mem::take(&mut self.origins),
            outdated: BTreeSet::new(),
            reveal: self.request.marking.reveal,
            is_all_of_a_server: false,
        };
        let mut results = announce(out.save(update, threads)?, self.listener);

        let is_class = self.request.class.is_some();
        let submissions = &mut results.submissions;
        submissions.retain(|own| graded.contains(&own.id) || (own.is_absent() && is_class));
        self.show_failed_regrades(submissions, withheld);
        self.advise_on_unread(out, submissions);
        Ok(results)
    }

    /// The course's warnings are left out, since they may be about other students.
    pub fn for_students(mut self, mut results: Results, threads: usize) -> Result<ClassView> {
        self.course
            .apply(&mut results, &mut self.desk, &self.tests)?;
        self.drop_absent_unless_a_class(&mut results);

        let reveal = Reveal::outcomes_if(self.request.marking.reveal == Some(true));
        let view = ClassView::of(&results, reveal);
        if let Some(out) = &self.out {
            out.save_for_students(&view, self.request.is_whole_class(), threads)?;
            self.advise_on_unread(out, &results.submissions);
        }
        Ok(view)
    }

    fn drop_absent_unless_a_class(&self, results: &mut Results) {
        if self.request.class.is_none() {
            results.submissions.retain(|own| !own.is_absent());
        }
    }

    /// A mark that could not be graded again stays in the folder, but this run reports what it
    /// found.
    fn show_failed_regrades(
        &self,
        submissions: &mut [Submission],
        mut withheld: HashMap<String, Submission>,
    ) {
        for submission in submissions {
            if submission.regrade_failed().is_none() {
                continue;
            }

            let id = &submission.id;
            self.listener.warn(&format!(
                "{id} could not be graded again, so the earlier mark stays in the folder"
            ));
            if let Some(fresh) = withheld.remove(id) {
                *submission = fresh;
            }
        }
    }

    fn advise_on_unread(&self, out: &OutFolder, submissions: &[Submission]) {
        let mut submissions = submissions.iter();
        let unread = submissions.find(|own| own.was_never_graded());

        if let Some(unread) = unread {
            self.listener.note(&format!(
                "to settle a hand-in that cannot be read, put its files in a folder such as {}, \
                 and run this again",
                out.fixes().join(&unread.id).display()
            ));
        }
    }
}
