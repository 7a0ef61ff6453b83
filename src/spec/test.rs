//! A `[[test]]` table, and the keys that all of its checks have in common.

use super::check_name;
use super::limits::LimitsTable;
use super::source::{At, Source, Table, plain};

use crate::language::Track;
use crate::results::{Credit, Points, Terms, Visibility};
use crate::sandbox::Limits;
use crate::support::error::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::collections::BTreeMap;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Test")]
pub struct TestTable {
    name: At<String>,
    /// What the test is worth, with at most six decimals.
    points: At<Points>,
    #[serde(default)]
    visibility: Visibility,
    /// Extra credit counts towards the score but not towards the maximum.
    #[serde(default)]
    extra: bool,
    #[serde(default)]
    credit: Credit,
    /// Earlier tests that must pass for this one to count.
    #[serde(default)]
    needs: Vec<At<String>>,
    #[serde(default)]
    limits: LimitsTable,
    /// One or more checks.
    #[schemars(schema_with = "checks_schema")]
    check: Vec<BTreeMap<String, IgnoredAny>>,
}

fn checks_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({"type": "array", "minItems": 1, "items": {"$ref": "#/$defs/Check"}})
}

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
    pub kind: Option<At<String>>,
    /// The check's name within its test. The default is its number.
    name: Option<At<String>>,
    /// The default is the test's visibility.
    visibility: Option<Visibility>,
    /// The languages that the check applies to. The default is all.
    #[serde(default)]
    languages: Vec<At<String>>,
    /// The program to run.
    pub program: Option<At<String>>,
    /// Run a sanitized build, and fail on a memory error, undefined behaviour or a leak.
    #[serde(default)]
    pub sanitize: bool,
    #[serde(default)]
    limits: LimitsTable,
    /// Advice that is shown when the check fails.
    pub hint: Option<String>,
}

pub struct Test {
    pub terms: Terms,
    pub checks: Vec<Check>,
}

pub struct Check {
    /// `test/check`.
    pub name: String,
    pub visibility: Visibility,
    pub languages: Vec<String>,
    pub limits: Limits,
    pub common: CheckTable,
    /// The keys that belong to the check's kind.
    pub body: Table,
}

impl TestTable {
    pub fn load(
        &self,
        source: &Source,
        raw: &Table,
        outer: LimitsTable,
        languages: &[Track],
        earlier: &[Test],
    ) -> Result<Test> {
        check_name(source, &self.name)?;
        let earlier_names = || earlier.iter().map(|test| &test.terms.name);
        if earlier_names().any(|name| *name == *self.name) {
            return Err(source.error(
                self.name.span(),
                "an earlier test has this name",
                "give each test its own",
            ));
        }
        if *self.points < Points::ZERO {
            return Err(source.error(
                self.points.span(),
                "points cannot be negative",
                "write 0 or more",
            ));
        }
        for need in &self.needs {
            source.one_of("earlier test", need, earlier_names())?;
        }
        let mut checks: Vec<Check> = Vec::with_capacity(self.check.len());
        let mut names = std::collections::HashSet::new();
        for (index, table) in raw.array("check").iter().enumerate() {
            let check = self.check(source, table, index, outer, languages)?;
            if !names.insert(check.name.clone()) {
                let problem = format!("an earlier check is also called {}", check.name);
                return Err(source.error(
                    table.span(),
                    problem,
                    "give each check of a test its own name",
                ));
            }
            checks.push(check);
        }
        if let Some(bare) = languages.iter().find(|l| {
            !checks
                .iter()
                .any(|check| check.languages.contains(&l.language.to_string()))
        }) {
            let problem = format!("this test has no check for {}", bare.language.to_string());
            return Err(source.error(
                self.name.span(),
                problem,
                "add a [[test.check]]: points need evidence",
            ));
        }
        let terms = Terms {
            name: self.name.to_string(),
            max_score: *self.points,
            visibility: self.visibility,
            extra: self.extra,
            credit: self.credit,
            needs: plain(&self.needs),
        };
        Ok(Test { terms, checks })
    }

    fn check(
        &self,
        source: &Source,
        table: &Table,
        index: usize,
        outer: LimitsTable,
        all: &[Track],
    ) -> Result<Check> {
        let (common, body) = table.split(COMMON_KEYS);
        let common: CheckTable = source.parse(&common, &[])?;
        common
            .name
            .iter()
            .try_for_each(|name| check_name(source, name))?;
        for name in &common.languages {
            source.one_of(
                "language",
                name,
                all.iter().map(|language| language.language.name()),
            )?;
        }
        let chosen = plain(&common.languages);
        let applies = || {
            all.iter().filter(|language| {
                chosen.is_empty() || chosen.contains(&language.language.to_string())
            })
        };
        if let Some(program) = &common.program {
            for language in applies() {
                source.one_of(
                    &format!("{} program", language.language.to_string()),
                    program,
                    language.programs.keys(),
                )?;
            }
        }
        let own_name = common
            .name
            .as_deref()
            .cloned()
            .unwrap_or_else(|| (index + 1).to_string());
        Ok(Check {
            name: format!("{}/{own_name}", *self.name),
            visibility: common.visibility.unwrap_or(self.visibility),
            languages: applies()
                .map(|language| language.language.to_string().clone())
                .collect(),
            limits: common
                .limits
                .within(self.limits)
                .within(outer)
                .or(Limits::RUN),
            common,
            body,
        })
    }
}
