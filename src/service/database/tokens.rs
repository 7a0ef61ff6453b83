//! Requests for release tokens, and their answers.

use super::attempts::Attempt;
use super::columns::{Json, Millis};
use super::connection::Tables;
use crate::course::tokens::{Answer, Spend};
use crate::results::Release;
use crate::support::error::Result;
use jiff::Timestamp;
use rusqlite::Row;

const COLUMNS: &str = "id, attempt, at, answer";

pub struct TokenRequest {
    pub id: u64,
    pub receipt: u64,
    pub at: Timestamp,
    pub answer: Option<(Answer, Release)>,
}

fn request(row: &Row) -> rusqlite::Result<TokenRequest> {
    Ok(TokenRequest {
        id: row.get(0)?,
        receipt: row.get(1)?,
        at: row.get::<_, Millis>(2)?.0,
        answer: row.get::<_, Option<Json<_>>>(3)?.map(|it| it.0),
    })
}

impl Tables<'_> {
    /// It replaces the attempt's earlier requests that cost and revealed nothing. Gives its id.
    pub fn add_token_request(&self, receipt: u64, person: &str, at: Timestamp) -> Result<u64> {
        self.run(
            "DELETE FROM tokens WHERE attempt = ? AND spent_on IS NULL AND revealed_by IS NULL",
            [receipt],
        )?;
        let sql = "INSERT INTO tokens (attempt, person, at) VALUES (?, ?, ?)";
        self.insert(sql, (receipt, person, Millis(at)))
    }

    /// `spent_on` is the hash of the files, if it cost a token.
    pub fn answer_token_request(
        &self,
        id: u64,
        answer: (Answer, &Release),
        spent_on: Option<&str>,
    ) -> Result<()> {
        let sql = "UPDATE tokens SET answer = ?, spent_on = ? WHERE id = ? AND answer IS NULL";
        self.run(sql, (Json(answer), spent_on, id)).map(drop)
    }

    pub fn note_revealed(&self, id: u64, edition: &str, files: &str) -> Result<()> {
        let sql = "UPDATE tokens SET revealed_by = ?, revealed_of = ? WHERE id = ?";
        self.run(sql, (edition, files, id)).map(drop)
    }

    /// What this edition has revealed of these files to the attempt's team.
    pub fn revealed(
        &self,
        attempt: &Attempt,
        edition: &str,
        files: &str,
    ) -> Result<Option<Release>> {
        let sql = "SELECT answer FROM attempts JOIN tokens ON attempt = receipt
                   WHERE assignment = ? AND team = ? AND revealed_by = ? AND revealed_of = ?";
        let values = [&attempt.assignment, &attempt.team, edition, files];
        let answer = self.first(sql, values, |row| row.get::<_, Json<(Answer, Release)>>(0))?;
        Ok(answer.map(|Json((_, release))| release))
    }

    pub fn last_token_request(&self, receipt: u64) -> Result<Option<TokenRequest>> {
        let sql = format!("SELECT {COLUMNS} FROM tokens WHERE attempt = ? ORDER BY id DESC");
        self.first(&sql, [receipt], request)
    }

    pub fn unanswered_token_requests(&self) -> Result<Vec<TokenRequest>> {
        self.all(
            &format!("SELECT {COLUMNS} FROM tokens WHERE answer IS NULL"),
            [],
            request,
        )
    }

    pub fn spends(&self, assignment: &str, team: &str) -> Result<Vec<Spend>> {
        let sql = "SELECT tokens.at, spent_on FROM attempts JOIN tokens ON attempt = receipt
                   WHERE assignment = ? AND team = ? AND spent_on IS NOT NULL";
        self.all(sql, [assignment, team], |row| {
            Ok(Spend {
                at: row.get::<_, Millis>(0)?.0,
                files: row.get(1)?,
            })
        })
    }
}
