//! Students' requests for a regrade, and the staff's answers.

use super::columns::Millis;
use super::connection::Tables;
use crate::support::error::Result;
use jiff::Timestamp;

pub struct Question {
    pub id: u64,
    pub team: String,
    pub person: String,
    pub at: Timestamp,
    pub text: String,
    pub answer: Option<Reply>,
}

pub struct Reply {
    pub text: String,
    pub by: String,
    pub at: Timestamp,
}

impl Tables<'_> {
    pub fn add_question(
        &self,
        assignment: &str,
        team: &str,
        person: &str,
        text: &str,
    ) -> Result<()> {
        let sql =
            "INSERT INTO questions (assignment, team, person, at, text) VALUES (?, ?, ?, ?, ?)";
        self.run(
            sql,
            (assignment, team, person, Millis(Timestamp::now()), text),
        )
        .map(drop)
    }

    /// `false` if it has an answer already.
    pub fn answer_question(&self, id: u64, by: &str, text: &str) -> Result<bool> {
        let sql = "UPDATE questions SET answer = ?, answered_by = ?, answered_at = ?
                   WHERE id = ? AND answer IS NULL";
        Ok(self.run(sql, (text, by, Millis(Timestamp::now()), id))? == 1)
    }

    /// Those of one team, or of all. The oldest is first.
    pub fn questions(&self, assignment: &str, team: Option<&str>) -> Result<Vec<Question>> {
        let sql =
            "SELECT id, team, person, at, text, answer, answered_by, answered_at FROM questions
                   WHERE assignment = ?1 AND (?2 IS NULL OR team = ?2) ORDER BY id";
        self.all(sql, (assignment, team), |row| {
            let answer = match row.get(5)? {
                None => None,
                Some(text) => Some(Reply {
                    text,
                    by: row.get(6)?,
                    at: row.get::<_, Millis>(7)?.0,
                }),
            };
            Ok(Question {
                id: row.get(0)?,
                team: row.get(1)?,
                person: row.get(2)?,
                at: row.get::<_, Millis>(3)?.0,
                text: row.get(4)?,
                answer,
            })
        })
    }
}
