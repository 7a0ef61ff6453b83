//! A `[[test]]` table.

use super::at::{At, plain};
use super::check::{CheckSpec, Inherited};
use super::limits::LimitsTable;
use super::rubric::{RubricTable, load_rubric};
use super::source::Source;
use super::table::Table;
use crate::language::Track;
use crate::results::{Credit, Points, SHEET_HEADINGS, Terms, Visibility};
use crate::support::error::Result;
use crate::support::text::letters;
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
    /// Staff mark it by hand, in the marking sheet. It has no checks.
    #[serde(default)]
    manual: bool,
    /// The items of a manual test with their points, such as { names = 2, comments = 3 }.
    rubric: Option<At<RubricTable>>,
    #[serde(default)]
    credit: Credit,
    /// Earlier tests that must pass for this one to count.
    #[serde(default)]
    needs: Vec<At<String>>,
    #[serde(default)]
    limits: LimitsTable,
    /// One or more checks, unless the test is manual.
    #[serde(default)]
    #[schemars(schema_with = "checks_schema")]
    check: Vec<BTreeMap<String, IgnoredAny>>,
}

fn checks_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({"type": "array", "minItems": 1, "items": {"$ref": "#/$defs/Check"}})
}

/// Whether a later test can need this one.
pub type CanBeNeeded = bool;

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
        earlier: &BTreeMap<String, CanBeNeeded>,
    ) -> Result<TestSpec> {
        let terms = self.terms(source, earlier)?;
        if self.manual {
            self.check_manual(source)?;
            return Ok(TestSpec {
                terms,
                is_practice: false,
                checks: Vec::new(),
            });
        }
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
                let help = "add a [[test.check]], or `manual = true`: points need evidence";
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

    fn check_manual(&self, source: &Source) -> Result<()> {
        let is_proportional = self.credit == Credit::Proportional;
        if !self.check.is_empty() || !self.needs.is_empty() || self.practice || is_proportional {
            let problem = "a manual test has no checks, and no `needs`, `credit` or `practice`";
            let help = "put what is automatic in a test of its own";
            return Err(source.error(self.name.span(), problem, help));
        }
        if SHEET_HEADINGS.map(letters).contains(&letters(&self.name)) {
            let problem = "the marking sheet has a column of this name already";
            return Err(source.error(self.name.span(), problem, "give the test another name"));
        }
        Ok(())
    }

    fn terms(&self, source: &Source, earlier: &BTreeMap<String, CanBeNeeded>) -> Result<Terms> {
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
            .find(|need| earlier.get(need.as_str()) != Some(&true))
        {
            if earlier.contains_key(need.as_str()) {
                let problem = "a manual test or a practice test cannot be needed";
                return Err(source.error(need.span(), problem, "take it out of `needs`"));
            }
            let marked = earlier.keys().filter(|name| earlier[*name]);
            return Err(source.unknown("earlier test", need, Vec::from_iter(marked)));
        }

        let rubric = match &self.rubric {
            Some(table) if !self.manual => {
                let problem = "only a manual test has a rubric";
                return Err(source.error(table.span(), problem, "add `manual = true`"));
            }
            Some(table) => load_rubric(source, table, *self.points)?,
            None => Vec::new(),
        };

        Ok(Terms {
            name: self.name.to_string(),
            max_score: *self.points,
            visibility: self.visibility,
            extra: self.extra,
            credit: self.credit,
            needs: plain(&self.needs),
            manual: self.manual,
            rubric,
        })
    }
}
