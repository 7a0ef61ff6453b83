//! The little of a spec that is needed where nothing is graded. Its tests are not read.

use super::at::At;
use super::file::{Spec, load_tracks};
use super::language::LanguageTable;
use super::source::Source;
use crate::language::Track;
use crate::support::error::Result;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

#[derive(Deserialize)]
struct OutlineTable {
    name: At<String>,
    language: At<BTreeMap<At<String>, LanguageTable>>,
}

pub struct Outline {
    pub source: Source,
    pub name: String,
    pub tracks: Vec<Arc<Track>>,
}

impl Outline {
    /// Loads the file at `path`, or the `spec.toml` in it if it is a folder.
    pub fn load(path: &Path) -> Result<Outline> {
        let source = Spec::source_at(path)?;
        let top: OutlineTable = source.parse(&source.table()?, &[])?;
        source.check_name(&top.name)?;
        if top.language.is_empty() {
            let help = "a spec needs a [language.NAME] table";
            return Err(source.error(top.language.span(), "this is empty", help));
        }

        let tracks = load_tracks(&source, &top.language)?;
        Ok(Outline {
            name: top.name.to_string(),
            tracks,
            source,
        })
    }
}
