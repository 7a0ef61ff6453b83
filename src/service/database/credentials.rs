//! Sign-in links and sessions. Only the hash of each secret is kept.

use super::columns::Millis;
use super::connection::Tables;
use crate::store::Digest;
use crate::support::error::Result;
use jiff::Timestamp;

/// A person has no more of one kind. Those that expire first give way.
const MOST: u32 = 50;

/// A secret of one kind is worthless as another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CredentialKind {
    Link,
    Browser,
    Terminal,
}

impl CredentialKind {
    fn name(self) -> &'static str {
        match self {
            CredentialKind::Link => "link",
            CredentialKind::Browser => "browser",
            CredentialKind::Terminal => "terminal",
        }
    }
}

fn hash(secret: &str) -> String {
    Digest::of_bytes(secret.as_bytes()).to_string()
}

impl Tables<'_> {
    pub fn add_credential(
        &self,
        secret: &str,
        kind: CredentialKind,
        person: &str,
        expires: Timestamp,
    ) -> Result<()> {
        let sql = "DELETE FROM credentials WHERE hash IN (
                       SELECT hash FROM credentials WHERE person = ? AND kind = ?
                       ORDER BY expires DESC LIMIT -1 OFFSET ?)";
        self.run(sql, (person, kind.name(), MOST - 1))?;

        let sql = "INSERT INTO credentials VALUES (?, ?, ?, ?)";
        self.run(sql, (hash(secret), kind.name(), person, Millis(expires)))
            .map(drop)
    }

    /// Whose it is, unless it has expired or is revoked.
    pub fn holder(&self, secret: &str, kind: CredentialKind) -> Result<Option<String>> {
        let sql = "SELECT person FROM credentials WHERE hash = ? AND kind = ? AND expires > ?";
        self.first(
            sql,
            (hash(secret), kind.name(), Millis(Timestamp::now())),
            |row| row.get(0),
        )
    }

    pub fn revoke(&self, secret: &str) -> Result<()> {
        self.run("DELETE FROM credentials WHERE hash = ?", [hash(secret)])
            .map(drop)
    }

    /// Gives how many there were.
    pub fn revoke_all_of(&self, person: &str) -> Result<usize> {
        self.run("DELETE FROM credentials WHERE person = ?", [person])
    }

    pub fn people_signed_in(&self) -> Result<Vec<String>> {
        let sql = "SELECT DISTINCT person FROM credentials WHERE kind != 'link' AND expires > ?";
        self.all(sql, [Millis(Timestamp::now())], |row| row.get(0))
    }
}
