//! A `[[test.check]]` table, as far as its keys are common to all kinds.

use super::at::{At, Span};
use super::limits::LimitsTable;
use super::source::Source;
use super::table::Table;
use super::work::{GrowthTable, WorkLimit};
use crate::language::{Language, Track};
use crate::results::{Terms, Visibility};
use crate::sandbox::Limits;
use crate::support::error::Result;
use crate::support::units::Factor;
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
    "growth",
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
    /// Bounds the work of this check by a multiple of the work of an earlier one.
    growth: Option<At<GrowthTable>>,
    /// Advice that is shown when the check fails.
    hint: Option<String>,
}

/// What a check takes from its test and its spec.
pub struct Inherited<'a> {
    pub terms: &'a Terms,
    pub limits: LimitsTable,
    pub tracks: &'a [Arc<Track>],
}

pub struct GrowthSpec {
    /// The place in its test of the check with the small input.
    pub from: usize,
    pub times: Factor,
    pub span: Span,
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
    /// Only a check that runs a program has one.
    pub work: Option<WorkLimit>,
    /// It has a limit on work, and no program to count that in.
    pub ignores_work: bool,
    pub growth: Option<GrowthSpec>,
    pub hint: Option<String>,
}

impl CheckSpec {
    /// `earlier` are the checks of its test that come before it.
    pub(super) fn load(
        source: &Source,
        table: Table,
        earlier: &[CheckSpec],
        inherited: &Inherited,
    ) -> Result<CheckSpec> {
        let (common, _) = table.split(COMMON_KEYS);
        let keys: CheckTable = source.parse(&common, &[])?;
        let own_name = match &keys.name {
            Some(name) => {
                source.check_name(name)?;
                name.to_string()
            }
            None => (earlier.len() + 1).to_string(),
        };

        let limits = keys.limits.within(inherited.limits);
        let mut check = CheckSpec {
            span: common.span(),
            name: format!("{}/{own_name}", inherited.terms.name),
            languages: keys.languages(source, inherited.tracks)?,
            kind: keys.kind,
            visibility: keys.visibility.unwrap_or(inherited.terms.visibility),
            work: keys.program.as_ref().and(limits.work),
            ignores_work: keys.program.is_none() && limits.work.is_some(),
            growth: None,
            program: keys.program,
            sanitize: keys.sanitize,
            limits: limits.or(Limits::RUN),
            hint: keys.hint,
        };
        if let Some(growth) = &keys.growth {
            check.growth = Some(check.growth(source, growth, earlier)?);
        }
        if check.work.is_some() || check.growth.is_some() {
            check.ensure_countable(source, inherited.tracks)?;
        }
        Ok(check)
    }

    /// Its name within its test.
    fn own_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    fn growth(
        &self,
        source: &Source,
        table: &At<GrowthTable>,
        earlier: &[CheckSpec],
    ) -> Result<GrowthSpec> {
        let names: Vec<&str> = earlier.iter().map(CheckSpec::own_name).collect();
        let Some(from) = names.iter().position(|name| *name == *table.from) else {
            return Err(source.unknown("earlier check of this test", &table.from, names));
        };

        let small = &earlier[from];
        let (problem, help) =
            if self.program.is_none() || small.program.as_deref() != self.program.as_deref() {
                (
                    "the two checks do not run the same program",
                    "give both one `program`",
                )
            } else if small.visibility > self.visibility {
                (
                    "that check is more hidden than this one",
                    "give both one `visibility`",
                )
            } else if !self.languages.iter().all(|it| small.languages.contains(it)) {
                (
                    "that check is not for all the languages of this one",
                    "give both the same `languages`",
                )
            } else {
                let (times, span) = (table.times, table.from.span());
                return Ok(GrowthSpec { from, times, span });
            };
        Err(source.error(table.from.span(), problem, help))
    }

    fn ensure_countable(&self, source: &Source, tracks: &[Arc<Track>]) -> Result<()> {
        let program = self.program.as_ref().map_or("", |name| name);
        for track in tracks
            .iter()
            .filter(|it| self.languages.contains(&it.language))
        {
            let language = &track.language;
            let (problem, help) = if language.meter().is_none() {
                (
                    format!("this check limits work, and work cannot be counted in {language}"),
                    "it can be in c, cpp, rust and python. Name those in `languages`, \
                     or limit `cpu` instead",
                )
            } else if !track.builds_by_itself(program) {
                (
                    format!(
                        "this check limits work, and the {language} program `{program}` \
                         cannot count it"
                    ),
                    "give that program `sources` and no `build`, or limit `cpu` instead",
                )
            } else {
                continue;
            };
            return Err(source.error(self.span.clone(), problem, help));
        }
        Ok(())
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
