//! A `[[test.check]]` table, as far as its keys are common to all kinds.

use super::at::{At, Span};
use super::limits::LimitsTable;
use super::source::Source;
use super::table::Table;
use crate::language::{Language, Track};
use crate::results::{Terms, Visibility};
use crate::sandbox::Limits;
use crate::support::error::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use std::sync::Arc;

pub const COMMON_KEYS: &[&str] = &[
    "kind",
    "name",
    "visibility",
    "languages",
    "program",
    "sanitize",
    "limits",
    "hint",
];

#[derive(Deserialize, JsonSchema)]
pub struct CheckTable {
    kind: Option<At<String>>,
    /// The check's name within its test. The default is its number.
    name: Option<At<String>>,
    /// The default is the test's visibility.
    visibility: Option<Visibility>,
    /// The languages that the check applies to. The default is all.
    #[serde(default)]
    languages: Vec<At<String>>,
    /// The program to run.
    program: Option<At<String>>,
    /// Run a sanitized build, and fail on a memory error, undefined behaviour or a leak.
    #[serde(default)]
    sanitize: bool,
    #[serde(default)]
    limits: LimitsTable,
    /// Advice that is shown when the check fails.
    hint: Option<String>,
}

/// What a check takes from its test and its spec.
pub struct Inherited<'a> {
    pub terms: &'a Terms,
    pub limits: LimitsTable,
    pub tracks: &'a [Arc<Track>],
}

/// A check's table, with every default filled in. Its kind may make many checks of it.
pub struct CheckSpec {
    /// Where the table is in the spec.
    pub span: Span,
    /// `test/check`.
    pub name: String,
    pub kind: Option<At<String>>,
    pub visibility: Visibility,
    pub languages: Vec<Language>,
    pub program: Option<At<String>>,
    pub sanitize: bool,
    pub limits: Limits,
    pub hint: Option<String>,
}

impl CheckSpec {
    /// `number` is its place in its test, from 1.
    pub(super) fn load(
        source: &Source,
        table: Table,
        number: usize,
        inherited: &Inherited,
    ) -> Result<CheckSpec> {
        let (common, _) = table.split(COMMON_KEYS);
        let keys: CheckTable = source.parse(&common, &[])?;
        let own_name = match &keys.name {
            Some(name) => {
                source.check_name(name)?;
                name.to_string()
            }
            None => number.to_string(),
        };

        Ok(CheckSpec {
            span: common.span(),
            name: format!("{}/{own_name}", inherited.terms.name),
            languages: keys.languages(source, inherited.tracks)?,
            kind: keys.kind,
            visibility: keys.visibility.unwrap_or(inherited.terms.visibility),
            program: keys.program,
            sanitize: keys.sanitize,
            limits: keys.limits.within(inherited.limits).or(Limits::RUN),
            hint: keys.hint,
        })
    }
}

impl CheckTable {
    /// Those that the check applies to. Each must have its program.
    fn languages(&self, source: &Source, tracks: &[Arc<Track>]) -> Result<Vec<Language>> {
        for name in &self.languages {
            let known = tracks.iter().map(|track| track.language.name());
            source.one_of("language", name, known)?;
        }

        let mut languages = Vec::new();
        for track in tracks {
            let language = &track.language;
            let is_named = self.languages.iter().any(|name| **name == language.name());
            if !is_named && !self.languages.is_empty() {
                continue;
            }
            if let Some(program) = &self.program {
                source.one_of(
                    &format!("{language} program"),
                    program,
                    track.programs.keys(),
                )?;
            }
            languages.push(language.clone());
        }
        Ok(languages)
    }
}
