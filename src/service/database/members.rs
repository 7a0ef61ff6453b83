//! Whom each person has handed in with.

use super::connection::Tables;
use crate::course::Team;
use crate::support::error::Result;

impl Tables<'_> {
    /// `None` until a team of theirs has handed in.
    pub fn team_of(&self, assignment: &str, person: &str) -> Result<Option<String>> {
        let sql = "SELECT team FROM members WHERE assignment = ? AND person = ?";
        self.first(sql, [assignment, person], |row| row.get(0))
    }

    pub fn members(&self, assignment: &str, team: &str) -> Result<Vec<String>> {
        let sql = "SELECT person FROM members WHERE assignment = ? AND team = ?";
        self.all(sql, [assignment, team], |row| row.get(0))
    }

    /// Each person with their team.
    pub fn all_members(&self, assignment: &str) -> Result<Vec<(String, String)>> {
        let sql = "SELECT person, team FROM members WHERE assignment = ? ORDER BY person";
        self.all(sql, [assignment], |row| Ok((row.get(0)?, row.get(1)?)))
    }

    pub fn keep_together(&self, assignment: &str, team: &Team) -> Result<()> {
        for person in &team.members {
            self.run(
                "INSERT OR REPLACE INTO members VALUES (?, ?, ?)",
                [assignment, person, &team.id],
            )?;
        }
        Ok(())
    }

    /// All who have handed in, or have a credential.
    pub fn people(&self) -> Result<Vec<String>> {
        let sql = "SELECT person FROM members UNION SELECT person FROM credentials";
        self.all(sql, [], |row| row.get(0))
    }

    pub fn rename_person(&self, former: &str, id: &str) -> Result<()> {
        for table in ["members", "credentials"] {
            self.run(
                &format!("UPDATE OR IGNORE {table} SET person = ? WHERE person = ?"),
                [id, former],
            )?;
        }
        Ok(())
    }
}
