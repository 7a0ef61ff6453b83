//! A `[[test]]` table.

use super::at::{At, plain};
use super::check::{CheckSpec, Inherited};
use super::limits::LimitsTable;
use super::source::Source;
use super::table::Table;
use crate::language::Track;
use crate::results::{Credit, Points, Terms, Visibility};
use crate::support::error::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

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
    /// It is no part of any mark, and is run only when `--test` names it. Students get it, so that
    /// they can try their work on it.
    #[serde(default)]
    practice: bool,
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

pub type IsPractice = bool;

/// A test as the spec describes it.
pub struct TestSpec {
    pub terms: Terms,
    pub is_practice: bool,
    pub checks: Vec<CheckSpec>,
}

impl TestTable {
    /// `table` is this very test, unread. `outer` are the limits of the whole spec, and
    /// `earlier` the names of the tests before it.
    pub fn load(
        &self,
        source: &Source,
        table: Table,
        outer: LimitsTable,
        tracks: &[Arc<Track>],
        earlier: &BTreeMap<String, IsPractice>,
    ) -> Result<TestSpec> {
        let terms = self.terms(source, earlier)?;
        let inherited = Inherited {
            terms: &terms,
            limits: self.limits.within(outer),
            tracks,
        };

        let mut checks = Vec::with_capacity(self.check.len());
        let mut names = HashSet::new();
        for table in table.into_array("check") {
            let check = CheckSpec::load(source, table, &checks, &inherited)?;
            if !names.insert(check.name.clone()) {
                let problem = format!("an earlier check is also called {}", check.name);
                let help = "give each check of a test its own name";
                return Err(source.error(check.span, problem, help));
            }
            checks.push(check);
        }

        for Track { language, .. } in tracks.iter().map(Arc::as_ref) {
            if !checks.iter().any(|it| it.languages.contains(language)) {
                let problem = format!("this test has no check for {language}");
                let help = "add a [[test.check]]: points need evidence";
                return Err(source.error(self.name.span(), problem, help));
            }
        }
        let is_all_public = checks.iter().all(|it| it.visibility == Visibility::Public);
        if self.practice
            && (terms.max_score != Points::ZERO || !is_all_public || !self.needs.is_empty())
        {
            let problem = "a practice test is public, earns nothing and needs no other";
            let help = "write `points = 0`, and remove any `visibility` and `needs`";
            return Err(source.error(self.name.span(), problem, help));
        }
        Ok(TestSpec {
            terms,
            is_practice: self.practice,
            checks,
        })
    }

    fn terms(&self, source: &Source, earlier: &BTreeMap<String, IsPractice>) -> Result<Terms> {
        source.check_name(&self.name)?;
        if earlier.contains_key(&*self.name) {
            let problem = "an earlier test has this name";
            return Err(source.error(self.name.span(), problem, "give each test its own"));
        }
        if *self.points < Points::ZERO {
            let problem = "points cannot be negative";
            return Err(source.error(self.points.span(), problem, "write 0 or more"));
        }
        if let Some(need) = self
            .needs
            .iter()
            .find(|need| earlier.get(need.as_str()) != Some(&false))
        {
            let marked = earlier.keys().filter(|name| !earlier[*name]);
            return Err(source.unknown("earlier test", need, Vec::from_iter(marked)));
        }

        Ok(Terms {
            name: self.name.to_string(),
            max_score: *self.points,
            visibility: self.visibility,
            extra: self.extra,
            credit: self.credit,
            needs: plain(&self.needs),
        })
    }
}
