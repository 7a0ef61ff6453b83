//! The file that records every token spent on one assignment.

use super::Spend;
use crate::support::error::{self, Context, Error, Result};
use crate::support::files::write_durably;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

pub const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Ledger {
    pub format: u32,
    pub assignment: String,
    /// By student.
    pub spent: BTreeMap<String, Vec<Spend>>,
}

impl Ledger {
    pub fn new(assignment: &str) -> Ledger {
        Ledger {
            format: FORMAT,
            assignment: assignment.into(),
            spent: BTreeMap::new(),
        }
    }

    /// Changes one student's entry under a lock. The change is on disk before this returns, and so before anything is
    /// revealed. After a crash, the file is either the old one or the new one.
    pub fn update<T>(
        path: &Path,
        assignment: &str,
        student: &str,
        change: impl FnOnce(&mut Vec<Spend>) -> T,
    ) -> Result<T> {
        // The ledger itself is replaced each time, so the lock is on a file that stays.
        let mut lock_path = path
            .canonicalize()
            .unwrap_or(path.to_owned())
            .into_os_string();
        let path = &std::path::PathBuf::from(&lock_path);
        lock_path.push(".lock");
        let turn = path
            .parent()
            .map_or(Ok(()), std::fs::create_dir_all)
            .and_then(|()| File::create(&lock_path));
        let turn = turn.or_grader(format_args!("lock {}", path.display()))?;
        turn.lock()
            .or_grader(format_args!("lock {}", path.display()))?;
        let mut ledger = if path.exists() {
            Ledger::read(path, assignment)?
        } else {
            Ledger::new(assignment)
        };
        let spends = ledger
            .spent
            .entry(student.trim().to_lowercase())
            .or_default();
        let before = spends.len();
        let answer = change(spends);
        if spends.len() > before {
            write_durably(path, |file| {
                Ok(serde_json::to_writer_pretty(file, &ledger)?)
            })?;
        }
        Ok(answer)
    }

    fn read(path: &Path, assignment: &str) -> Result<Ledger> {
        let damaged = |why: serde_json::Error| {
            Error::in_file(
                path,
                format!(
                    "this ledger is damaged ({why}). Restore it; without it, everyone gets their tokens back"
                ),
            )
        };
        let value: serde_json::Value =
            serde_json::from_slice(&crate::support::files::read_bounded(path, 256 << 20)?)
                .map_err(damaged)?;
        error::check_format(path, value["format"].as_u64(), FORMAT)?;
        let ledger: Ledger = serde_json::from_value(value).map_err(damaged)?;
        if ledger.assignment != assignment {
            return Err(Error::in_file(
                path,
                format!(
                    "this is the ledger of {}. Give each assignment its own",
                    ledger.assignment
                ),
            ));
        }
        Ok(ledger)
    }
}
