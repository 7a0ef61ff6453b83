//! Each change that staff have made, with who and when. Nothing is ever taken out of it.

use super::columns::Millis;
use super::connection::Tables;
use crate::support::error::Result;
use jiff::Timestamp;

/// An assignment or a team that a change is not about is empty.
pub struct Change {
    pub id: u64,
    pub at: Timestamp,
    pub who: String,
    pub assignment: String,
    pub team: String,
    pub what: String,
}

impl Tables<'_> {
    pub fn record(&self, who: &str, assignment: &str, team: &str, what: &str) -> Result<()> {
        let sql = "INSERT INTO history (at, who, assignment, team, what) VALUES (?, ?, ?, ?, ?)";
        self.run(sql, (Millis(Timestamp::now()), who, assignment, team, what))
            .map(drop)
    }

    /// The newest first, from below the id `before`. `about` is an assignment and a team.
    pub fn history(
        &self,
        about: Option<(&str, &str)>,
        before: i64,
        most: usize,
    ) -> Result<Vec<Change>> {
        let sql = "SELECT id, at, who, assignment, team, what FROM history
                   WHERE id < ?3 AND (?1 IS NULL OR (assignment = ?1 AND team = ?2))
                   ORDER BY id DESC LIMIT ?4";
        let (assignment, team) = about.unzip();
        self.all(sql, (assignment, team, before, most), |row| {
            Ok(Change {
                id: row.get(0)?,
                at: row.get::<_, Millis>(1)?.0,
                who: row.get(2)?,
                assignment: row.get(3)?,
                team: row.get(4)?,
                what: row.get(5)?,
            })
        })
    }
}
