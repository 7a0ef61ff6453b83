//! Every hand-in that has been given a receipt. None is ever removed.

use super::columns::{Json, Millis};
use super::connection::Tables;
use crate::results::Received;
use crate::service::files::Listed;
use crate::support::error::Result;
use jiff::Timestamp;
use rusqlite::Row;

const COLUMNS: &str = "receipt, assignment, team, sender, at, received, files, names, is_chosen";

pub struct NewAttempt<'a> {
    pub sender: &'a str,
    pub at: Timestamp,
    pub received: Received,
    /// The files as they came.
    pub upload: Listed,
    pub files: String,
    pub names: Vec<String>,
}

#[derive(Clone)]
pub struct Attempt {
    pub receipt: u64,
    pub assignment: String,
    pub team: String,
    /// A member of the team, or one of the staff.
    pub sender: String,
    /// It puts the attempts in order. Lateness goes by `received`, which an LMS may leave vague.
    pub at: Timestamp,
    pub received: Received,
    /// The hash of the files to grade, and their names.
    pub files: String,
    pub names: Vec<String>,
    /// Staff have made it the one that counts.
    pub is_chosen: bool,
}

fn attempt(row: &Row) -> rusqlite::Result<Attempt> {
    let receipt = row.get(0)?;
    Ok(Attempt {
        receipt,
        assignment: row.get(1)?,
        team: row.get(2)?,
        sender: row.get(3)?,
        at: row.get::<_, Millis>(4)?.0,
        received: Received {
            receipt: Some(receipt),
            ..row.get::<_, Json<Received>>(5)?.0
        },
        files: row.get(6)?,
        names: row.get::<_, Json<_>>(7)?.0,
        is_chosen: row.get(8)?,
    })
}

impl Tables<'_> {
    /// Gives the number of its receipt.
    pub fn add_attempt(&self, assignment: &str, team: &str, new: &NewAttempt) -> Result<u64> {
        let sql =
            "INSERT INTO attempts (assignment, team, sender, at, received, upload, files, names)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
        let (received, upload, names) = (Json(&new.received), Json(&new.upload), Json(&new.names));
        self.insert(
            sql,
            (
                assignment,
                team,
                new.sender,
                Millis(new.at),
                received,
                upload,
                &new.files,
                names,
            ),
        )
    }

    pub fn attempt(&self, receipt: u64) -> Result<Option<Attempt>> {
        let sql = format!("SELECT {COLUMNS} FROM attempts WHERE receipt = ?");
        self.first(&sql, [receipt.min(i64::MAX as u64)], attempt)
    }

    /// The oldest first.
    pub fn attempts_of(&self, assignment: &str, team: &str) -> Result<Vec<Attempt>> {
        let sql = format!(
            "SELECT {COLUMNS} FROM attempts WHERE assignment = ? AND team = ? ORDER BY at, receipt"
        );
        self.all(&sql, [assignment, team], attempt)
    }

    pub fn upload(&self, receipt: u64) -> Result<Listed> {
        let sql = "SELECT upload FROM attempts WHERE receipt = ?";
        let found = self.first(sql, [receipt], |row| row.get::<_, Json<Listed>>(0))?;
        Ok(found.map(|it| it.0).unwrap_or_default())
    }

    pub fn receipts(&self) -> Result<Vec<u64>> {
        self.all("SELECT receipt FROM attempts", [], |row| row.get(0))
    }

    /// Those that have an attempt, in order.
    pub fn teams(&self, assignment: &str) -> Result<Vec<String>> {
        let sql = "SELECT DISTINCT team FROM attempts WHERE assignment = ? ORDER BY team";
        self.all(sql, [assignment], |row| row.get(0))
    }

    pub fn assignments_with_attempts(&self) -> Result<Vec<String>> {
        self.all("SELECT DISTINCT assignment FROM attempts", [], |row| {
            row.get(0)
        })
    }

    /// With no receipt, the policy picks again.
    pub fn choose(&self, assignment: &str, team: &str, receipt: Option<u64>) -> Result<()> {
        let sql =
            "UPDATE attempts SET is_chosen = (receipt IS ?) WHERE assignment = ? AND team = ?";
        self.run(sql, (receipt, assignment, team)).map(drop)
    }

    /// The tokens that were spent on them, and the team's questions, go with them.
    pub fn move_attempts(&self, assignment: &str, from: &str, to: &str) -> Result<()> {
        for table in ["attempts", "questions"] {
            let sql = format!("UPDATE {table} SET team = ? WHERE assignment = ? AND team = ?");
            self.run(&sql, [to, assignment, from])?;
        }
        Ok(())
    }
}
