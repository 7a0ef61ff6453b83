//! The file that records every token spent on one assignment.

use super::spend::Spend;
use crate::support::error::{self, Context, Error, Result};
use crate::support::files::{read_bounded, write_durably};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::Path;

pub const FORMAT: u32 = 1;
const MAX_BYTES: u64 = 256 << 20;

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

    /// Changes one student's entry under a lock. The change is on disk before this returns, and so
    /// before anything is revealed. After a crash, the file is either the old one or the new one.
    pub fn update<T>(
        path: &Path,
        assignment: &str,
        student: &str,
        change: impl FnOnce(&mut Vec<Spend>) -> T,
    ) -> Result<T> {
        // All links to one ledger share its lock.
        let path = &path.canonicalize().unwrap_or(path.to_owned());
        let _turn = lock_beside(path).or_grader(format_args!("lock {}", path.display()))?;
        let mut ledger = if path.exists() {
            Ledger::read(path, assignment)?
        } else {
            Ledger::new(assignment)
        };

        let student = student.trim().to_lowercase();
        let spends = ledger.spent.entry(student).or_default();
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
        let bytes = read_bounded(path, MAX_BYTES)?;
        let value: Value = serde_json::from_slice(&bytes).map_err(|why| damaged(path, &why))?;
        error::check_format(path, value["format"].as_u64(), FORMAT)?;

        let ledger: Ledger = serde_json::from_value(value).map_err(|why| damaged(path, &why))?;
        if ledger.assignment != assignment {
            let other = ledger.assignment;
            let problem = format!("this is the ledger of {other}. Give each assignment its own");
            return Err(Error::in_file(path, problem));
        }
        Ok(ledger)
    }
}

/// The ledger itself is replaced each time, so the lock is on a file that stays.
fn lock_beside(ledger: &Path) -> io::Result<File> {
    if let Some(folder) = ledger.parent() {
        fs::create_dir_all(folder)?;
    }
    let mut path = ledger.as_os_str().to_owned();
    path.push(".lock");
    let file = File::create(path)?;
    file.lock()?;
    Ok(file)
}

fn damaged(path: &Path, why: &serde_json::Error) -> Error {
    let problem = format!(
        "this ledger is damaged ({why}). Restore it; without it, everyone gets their tokens back"
    );
    Error::in_file(path, problem)
}
