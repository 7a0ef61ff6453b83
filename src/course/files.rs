//! The course's own files, its roster and its policy, and how they are applied to results.

use super::attendance;
use super::policy::Policy;
use super::roster::Roster;
use crate::results::{Results, Submission};
use crate::support::error::Result;
use std::path::PathBuf;

/// Where the files are, if there are any.
#[derive(Clone, Default)]
pub struct CourseFiles {
    pub policy: Option<PathBuf>,
    pub roster: Option<PathBuf>,
}

/// The files, read and checked before any grading.
pub struct Course {
    files: CourseFiles,
    policy: Option<Policy>,
    roster: Option<Roster>,
}

impl Course {
    /// Where a file is not given, the one that `earlier` results were made with still holds.
    pub fn load(given: &CourseFiles, earlier: Option<&Results>) -> Result<Course> {
        let mut files = CourseFiles {
            policy: given.policy.clone().map(absolute),
            roster: given.roster.clone().map(absolute),
        };
        if let Some(earlier) = earlier {
            files.policy = files.policy.or(earlier.policy_file.clone());
            files.roster = files.roster.or(earlier.roster_file.clone());
        }
        Ok(Course {
            policy: files.policy.as_deref().map(Policy::load).transpose()?,
            roster: files.roster.as_deref().map(Roster::load).transpose()?,
            files,
        })
    }

    /// Lists those who handed in nothing, and puts each final score beside its raw one. Gives
    /// warnings.
    pub fn apply(&self, results: &mut Results) -> Vec<String> {
        results.policy_file.clone_from(&self.files.policy);
        results.roster_file.clone_from(&self.files.roster);
        results.submissions.retain(|own| !own.is_absent());

        // A shard has only some of the class. Who is absent, and whom the policy names, shows once
        // the shards are merged.
        let mut warnings = Vec::new();
        if results.shard.is_some() {
            return warnings;
        }

        let submissions: &mut Vec<Submission> = &mut results.submissions;
        if let Some(roster) = &self.roster {
            attendance::take(roster, submissions, &mut warnings);
        }
        if let Some(policy) = &self.policy {
            policy.apply(submissions, &mut warnings);
        }
        warnings
    }
}

/// A regrade may be started from another folder.
fn absolute(path: PathBuf) -> PathBuf {
    std::path::absolute(&path).unwrap_or(path)
}
