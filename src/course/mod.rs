//! From scores to a course's marks: the roster, the policy, the `--out` folder, and exports to an LMS.

pub mod export;
mod folder;
mod merge;
mod people;
mod policy;
mod roster;
pub mod tokens;

pub use folder::{OutFolder, read_results};
pub use merge::{join_shards, regrade, shard_of};

use crate::results::{Results, Submission};
use crate::support::error::Result;
use policy::Policy;
use roster::Roster;
use std::path::PathBuf;

/// The course's own files, read and checked before any grading.
#[derive(Default)]
pub struct Course {
    policy: Option<(PathBuf, Policy)>,
    roster: Option<(PathBuf, Roster)>,
}

impl Course {
    /// Where a file is not given, the one that `earlier` results were made with still holds.
    pub fn load(
        policy: Option<PathBuf>,
        roster: Option<PathBuf>,
        earlier: Option<&Results>,
    ) -> Result<Course> {
        let whole = |path: PathBuf| std::path::absolute(&path).unwrap_or(path);
        let policy = policy
            .map(whole)
            .or(earlier.and_then(|results| results.policy_file.clone()));
        let roster = roster
            .map(whole)
            .or(earlier.and_then(|results| results.roster_file.clone()));
        Ok(Course {
            policy: policy
                .map(|path| Policy::load(&path).map(|policy| (path, policy)))
                .transpose()?,
            roster: roster
                .map(|path| Roster::load(&path).map(|roster| (path, roster)))
                .transpose()?,
        })
    }

    /// Lists those who handed in nothing, and puts each final score beside its raw one. Gives warnings.
    pub fn apply(&self, results: &mut Results) -> Vec<String> {
        results.policy_file = self.policy.as_ref().map(|(path, _)| path.clone());
        results.roster_file = self.roster.as_ref().map(|(path, _)| path.clone());
        results.submissions.retain(|submission| !submission.absent);
        let mut warnings = Vec::new();
        // A shard has only some of the class. Who is absent, and whom the policy names, shows once they are merged.
        let is_whole = results.shard.is_none();
        if let Some((_, roster)) = self.roster.as_ref().filter(|_| is_whole) {
            let max_score = results
                .submissions
                .iter()
                .map(|submission| submission.max_score)
                .max()
                .unwrap_or_default();
            let absent = roster.call(&mut results.submissions, &mut warnings);
            let entry = |(id, person)| Submission {
                id,
                people: vec![person],
                absent: true,
                score: Some(Default::default()),
                max_score,
                ..Submission::default()
            };
            results.submissions.extend(absent.into_iter().map(entry));
        }
        if let Some((_, policy)) = self.policy.as_ref().filter(|_| is_whole) {
            policy.apply(&mut results.submissions, &mut warnings);
        }
        warnings
    }
}

/// A roster's reader, and the matching of people, as a target for fuzzing.
#[cfg(any(test, fuzzing))]
pub fn fuzz(bytes: &[u8]) {
    if let Ok(roster) =
        crate::support::sheet::Sheet::parse("roster.csv".as_ref(), bytes).and_then(Roster::of)
    {
        let absent = roster.call(
            &mut [Submission {
                id: "41".into(),
                ..Submission::default()
            }],
            &mut Vec::new(),
        );
        let ids: std::collections::HashSet<&String> = absent.iter().map(|(id, _)| id).collect();
        assert!(
            ids.len() == absent.len()
                && ids
                    .iter()
                    .all(|id| !id.chars().any(crate::support::text::is_invisible))
        );
    }
}
