//! The keys of a `suite` table, and which tests they pick.

use super::patterns;
use crate::language::framework::Found;
use crate::results::{Points, Visibility};
use crate::spec::At;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Keys {
    /// unittest, pytest, doctest, junit, googletest, catch2 or cargo.
    pub framework: At<String>,
    /// The course's tests, with their helpers and data: paths, globs or folders.
    pub sources: At<Vec<At<String>>>,
    /// Patterns of the names of the tests to take. The default is all.
    #[serde(default)]
    pub select: Vec<At<String>>,
    /// Patterns of those to leave out.
    #[serde(default)]
    pub exclude: Vec<At<String>>,
    /// How much the tests that match each pattern count. The first that matches wins.
    #[serde(default)]
    pub weights: BTreeMap<At<String>, At<Points>>,
    /// Also run the tests that are marked @Disabled, @Ignore, #[ignore], DISABLED_ or [.].
    #[serde(default)]
    pub run_disabled: bool,
    /// For tests in Python that start a compiled program: the shell command that makes it.
    pub build: Option<At<String>>,
}

impl Keys {
    pub fn picks(&self, test: &Found) -> bool {
        let is_selected = self.select.is_empty() || any_matches(&self.select, test);
        is_selected && !any_matches(&self.exclude, test)
    }

    pub fn patterns(&self) -> impl Iterator<Item = &At<String>> {
        let lists = self.select.iter().chain(&self.exclude);
        lists.chain(self.weights.keys())
    }

    pub fn weight_of(&self, test: &Found) -> Option<Points> {
        let weights = self.weights.iter();
        let matching = weights.filter(|(pattern, _)| patterns::matches(pattern, test));
        let first = matching.min_by_key(|(pattern, _)| pattern.span().start);
        first.map(|(_, weight)| **weight)
    }
}

fn any_matches(patterns: &[At<String>], test: &Found) -> bool {
    patterns.iter().any(|it| patterns::matches(it, test))
}

/// A test's own marking can hide it further than its table does, and never show it.
pub fn visibility_of(test: &Found, of_table: Visibility) -> Visibility {
    match test.visibility.as_deref().map(str::to_lowercase).as_deref() {
        None | Some("" | "visible") => of_table,
        Some(_) => Visibility::Secret,
    }
}
