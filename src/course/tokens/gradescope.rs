//! The ledger on Gradescope, where nothing lasts between runs but the last run's `extra_data`.

use super::ledger::{FORMAT, Ledger};
use super::spend::Spend;
use crate::support::files::read_bounded;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};
use std::path::Path;

/// A file of this name in a hand-in asks for a token.
pub const REQUEST_FILE: &str = "RELEASE";

/// Gradescope gives each student, or group, a history of their own.
const STUDENT: &str = "self";
const MAX_BYTES: u64 = 64 << 20;

/// What `submission_metadata.json` says.
pub struct Metadata {
    /// When the hand-in was made. The clock would give another answer in a regrade.
    pub created_at: Option<Timestamp>,
    pub spends: Vec<Spend>,
}

/// An earlier hand-in of the same student.
struct Previous<'a> {
    at: Timestamp,
    record: &'a Value,
}

impl Metadata {
    /// A file that is missing or damaged gives no time, and then no token can be spent.
    pub fn read(path: &Path) -> Metadata {
        let bytes = read_bounded(path, MAX_BYTES).unwrap_or_default();
        Metadata::of(&serde_json::from_slice(&bytes).unwrap_or_default())
    }

    fn of(metadata: &Value) -> Metadata {
        let created_at = time(&metadata["created_at"]);

        // Walk back to the last ledger. Each hand-in since may have spent a token and lost the
        // record of it, so each counts as one. Otherwise a crash would refill them.
        let mut spends = Vec::new();
        for previous in history(metadata).iter().rev() {
            if let Some(recorded) = previous.recorded_spends() {
                spends.splice(0..0, recorded);
                break;
            }
            let is_gradescopes_fault = previous.record["autograder_error"] == true;
            if !is_gradescopes_fault && Some(previous.at) != created_at {
                let (at, files) = (previous.at, "unknown".into());
                spends.insert(0, Spend { at, files });
            }
        }

        // In a regrade, the history may hold hand-ins that came after this one.
        spends.retain(|spend| created_at.is_none_or(|now| spend.at <= now));
        Metadata { created_at, spends }
    }

    /// The `extra_data` that carries the ledger to the next run.
    pub fn extra_data(&self, assignment: &str) -> Value {
        let mut ledger = Ledger::new(assignment);
        ledger.spent.insert(STUDENT.into(), self.spends.clone());
        json!({"fairmark_ledger": ledger})
    }
}

impl Previous<'_> {
    fn recorded_spends(&self) -> Option<Vec<Spend>> {
        let stored = &self.record["results"]["extra_data"]["fairmark_ledger"];
        let mut ledger = Ledger::deserialize(stored).ok()?;
        let is_known = ledger.format == FORMAT;
        is_known.then(|| ledger.spent.remove(STUDENT).unwrap_or_default())
    }
}

/// The oldest first.
fn history(metadata: &Value) -> Vec<Previous<'_>> {
    let records = metadata["previous_submissions"].as_array();
    let mut history = Vec::new();
    for record in records.into_iter().flatten() {
        if let Some(at) = time(&record["submission_time"]) {
            history.push(Previous { at, record });
        }
    }
    history.sort_by_key(|previous| previous.at);
    history
}

fn time(value: &Value) -> Option<Timestamp> {
    value.as_str()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hand_ins_since_the_last_ledger_count_as_spent_unless_gradescope_failed() {
        let at = "2031-03-01T00:00:00Z".parse().unwrap();
        let first = Metadata {
            created_at: Some(at),
            spends: vec![Spend {
                at,
                files: "a".into(),
            }],
        };
        let carried = json!({"extra_data": first.extra_data("lab")});
        let metadata = Metadata::of(&json!({
            "created_at": "2031-03-05T00:00:00Z",
            "previous_submissions": [
                {"submission_time": "2031-03-02T00:00:00Z"},
                {"submission_time": "2031-03-01T00:00:00Z", "results": carried},
                {"submission_time": "2031-02-01T00:00:00Z"},
                {"submission_time": "2031-03-03T00:00:00Z", "autograder_error": true},
                {"submission_time": "2031-03-09T00:00:00Z"},
            ],
        }));
        let files: Vec<&str> = metadata.spends.iter().map(|own| &*own.files).collect();
        assert_eq!(files, ["a", "unknown"]);
    }
}
