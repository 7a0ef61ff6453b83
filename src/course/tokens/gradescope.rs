//! The ledger on Gradescope, where nothing lasts between runs but the last run's `extra_data`.

use super::Spend;
use super::ledger::{FORMAT, Ledger};
use jiff::Timestamp;
use serde_json::{Value, json};
use std::path::Path;

/// Gradescope gives each student, or group, a history of their own.
const STUDENT: &str = "self";

/// What `submission_metadata.json` says.
pub struct Metadata {
    /// When the hand-in was made. The clock would give another answer in a regrade.
    pub created_at: Option<Timestamp>,
    pub spends: Vec<Spend>,
}

impl Metadata {
    /// A file that is missing or damaged gives no time, and then no token can be spent.
    pub fn read(path: &Path) -> Metadata {
        let bytes = crate::support::files::read_bounded(path, 64 << 20).unwrap_or_default();
        let metadata: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        let time = |value: &Value| value.as_str()?.parse::<Timestamp>().ok();
        let created_at = time(&metadata["created_at"]);
        let all = metadata["previous_submissions"]
            .as_array()
            .into_iter()
            .flatten();
        let mut previous: Vec<(Timestamp, &Value)> = all
            .filter_map(|run| Some((time(&run["submission_time"])?, run)))
            .collect();
        previous.sort_by_key(|(at, _)| *at);
        let ledger = |run: &Value| {
            serde_json::from_value::<Ledger>(
                run["results"]["extra_data"]["fairmark_ledger"].clone(),
            )
            .ok()
            .filter(|ledger| ledger.format == FORMAT)
        };
        let last = previous
            .iter()
            .enumerate()
            .rev()
            .find_map(|(index, (_, run))| Some((index + 1, ledger(run)?)));
        let (known, mut spends) = last.map_or((0, Vec::new()), |(known, mut ledger)| {
            (known, ledger.spent.remove(STUDENT).unwrap_or_default())
        });
        // Where the chain is broken, each hand-in since may have spent a token. Otherwise a crash would refill them.
        let unknown = previous[known..]
            .iter()
            .filter(|(at, run)| run["autograder_error"] != true && Some(*at) != created_at);
        spends.extend(unknown.map(|(at, _)| Spend {
            at: *at,
            files: "unknown".into(),
        }));
        // In a regrade, the history may hold hand-ins that came after this one.
        spends.retain(|spend| created_at.is_none_or(|now| spend.at <= now));
        Metadata { created_at, spends }
    }

    /// The `extra_data` that carries the ledger to the next run.
    pub fn extra_data(&self, assignment: &str) -> Value {
        json!({"fairmark_ledger": Ledger { spent: [(STUDENT.into(), self.spends.clone())].into(), ..Ledger::new(assignment) }})
    }
}
