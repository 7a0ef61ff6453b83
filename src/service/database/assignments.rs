//! Which edition of each assignment is in force, and whether its marks are published.

use super::columns::{Json, Millis};
use super::connection::Tables;
use crate::service::files::Listed;
use crate::store::Digest;
use crate::support::error::Result;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Clone, PartialEq)]
pub struct State {
    /// The key of the edition whose marks count.
    pub edition: String,
    /// That of the spec as it is now, if it differs.
    pub proposed: Option<String>,
    pub published: Option<Timestamp>,
}

/// All of an edition that changes no mark.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Materials {
    /// The files that tell students what to do.
    pub text: Listed,
    /// The zip for each language, with the usual one first.
    pub handouts: Vec<(String, Digest)>,
    pub sandbox: Vec<String>,
}

impl Tables<'_> {
    /// `None` until its reference has passed.
    pub fn state(&self, assignment: &str) -> Result<Option<State>> {
        let sql = "SELECT edition, proposed, published FROM assignments WHERE name = ?";
        self.first(sql, [assignment], |row| {
            Ok(State {
                edition: row.get(0)?,
                proposed: row.get(1)?,
                published: row.get::<_, Option<Millis>>(2)?.map(|it| it.0),
            })
        })
    }

    pub fn set_state(&self, assignment: &str, state: &State) -> Result<()> {
        let sql = "INSERT INTO assignments VALUES (?1, ?2, ?3, ?4)
                   ON CONFLICT DO UPDATE SET edition = ?2, proposed = ?3, published = ?4";
        let published = state.published.map(Millis);
        self.run(
            sql,
            (assignment, &state.edition, &state.proposed, published),
        )
        .map(drop)
    }

    pub fn materials(&self, edition: &str) -> Result<Materials> {
        let sql = "SELECT materials FROM editions WHERE key = ?";
        let found = self.first(sql, [edition], |row| row.get::<_, Json<Materials>>(0))?;
        Ok(found.map(|it| it.0).unwrap_or_default())
    }

    pub fn set_materials(&self, edition: &str, materials: &Materials) -> Result<()> {
        let sql = "INSERT INTO editions VALUES (?1, ?2) ON CONFLICT DO UPDATE SET materials = ?2";
        self.run(sql, (edition, Json(materials))).map(drop)
    }

    pub fn editions(&self) -> Result<Vec<String>> {
        self.all("SELECT key FROM editions", [], |row| row.get(0))
    }
}
