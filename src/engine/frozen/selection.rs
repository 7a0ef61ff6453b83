//! The tests that `--test` picks: those that are named, and those that they need.

use super::expected::Expected;
use super::task::Task;
use crate::results::Terms;
use crate::spec::Spec;
use crate::support::error::{Error, Result};
use crate::support::text;
use std::collections::HashSet;

pub struct Selection {
    names: HashSet<String>,
    /// The practice tests, if none was picked by name.
    set_aside: HashSet<String>,
}

impl Selection {
    pub fn in_spec(spec: &Spec, wanted: &[String]) -> Result<Selection> {
        let tests: Vec<&Terms> = spec.tests.iter().map(|test| &test.terms).collect();
        check_names(wanted, &tests)?;
        let mut selection = Selection::with_needs(wanted, &tests);
        if wanted.is_empty() {
            let practice = spec.tests.iter().filter(|test| test.is_practice);
            selection.set_aside = practice.map(|test| test.terms.name.clone()).collect();
        }
        Ok(selection)
    }

    /// With none wanted, all the tests are picked.
    fn with_needs(wanted: &[String], tests: &[&Terms]) -> Selection {
        let mut names: HashSet<String> = wanted.iter().cloned().collect();

        // A test needs only earlier ones, so one pass from the end finds them all.
        for terms in tests.iter().rev() {
            if wanted.is_empty() || names.contains(&terms.name) {
                names.insert(terms.name.clone());
                names.extend(terms.needs.iter().cloned());
            }
        }
        Selection {
            names,
            set_aside: HashSet::new(),
        }
    }

    pub fn has(&self, test: &Terms) -> bool {
        self.names.contains(&test.name)
    }

    pub fn is_set_aside(&self, test: &Terms) -> bool {
        self.set_aside.contains(&test.name)
    }
}

impl Expected {
    /// The `wanted` tests and those that they need, or all if none is wanted.
    pub fn only(mut self, wanted: &[String]) -> Result<Expected> {
        if !wanted.is_empty() {
            self.tests.append(&mut self.practice);
        }
        let mut all = Vec::new();
        let mut shown = Vec::new();
        for test in &self.tests {
            all.push(&test.terms);
            if !test.tasks.iter().all(Task::is_hidden) {
                shown.push(&test.terms);
            }
        }
        check_names(wanted, &shown)?;

        let selection = Selection::with_needs(wanted, &all);
        self.tests.retain(|test| selection.has(&test.terms));
        Ok(self)
    }
}

fn check_names(wanted: &[String], tests: &[&Terms]) -> Result<()> {
    let names: Vec<&String> = tests.iter().map(|terms| &terms.name).collect();
    match wanted.iter().find(|name| !names.contains(name)) {
        Some(unknown) => {
            let help = text::suggest(unknown, names);
            Err(Error::Usage(format!(
                "there is no test `{unknown}`: {help}"
            )))
        }
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::testing::expected_of;

    const CHECK: &str = "[[test.check]]\nkind = 'output'\nprogram = 'main'\nstdout = 'x'\n";

    fn picked(wanted: &[&str]) -> Vec<String> {
        let tests =
            [("a", "[]"), ("b", "['a']"), ("c", "[]"), ("d", "['b']")].map(|(name, needs)| {
                format!("[[test]]\nname = '{name}'\npoints = 1\nneeds = {needs}\n{CHECK}")
            });
        let wanted = crate::support::text::owned(wanted);

        let only = expected_of(&tests.concat()).only(&wanted).unwrap();
        only.tests.into_iter().map(|test| test.terms.name).collect()
    }

    #[test]
    fn a_test_brings_all_that_it_needs_however_indirectly() {
        assert_eq!(picked(&["d"]), ["a", "b", "d"]);
        assert_eq!(picked(&["c", "a"]), ["a", "c"]);
        assert_eq!(picked(&[]), ["a", "b", "c", "d"]);
    }
}
