//! The tests that `--test` picks: those that are named or hold a named check, and those that they
//! need.

use super::expected::Expected;
use super::task::Task;
use crate::results::{Terms, Visibility, covers};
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
        let of_tests = tests_named_by(wanted, &tests).map_err(|unknown| {
            let help = text::suggest(unknown, tests.iter().map(|terms| &terms.name));
            Error::Usage(format!("there is no test `{unknown}`: {help}"))
        })?;
        let mut selection = Selection::with_needs(&of_tests, &tests);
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
    /// For a student: the `wanted` tests and those that they need, or all if none is wanted. Where
    /// only some checks of a test are wanted, its others stay undecided.
    pub fn only(mut self, wanted: &[String]) -> Result<Expected> {
        self.tests.append(&mut self.rehearsals);
        if !wanted.is_empty() {
            self.tests.append(&mut self.practice);
        }
        for name in wanted {
            let mut tests = self.tests.iter().map(|test| &test.terms);
            if tests.any(|it| it.name == *name && it.manual && it.visibility == Visibility::Public)
            {
                let name = text::escape(name);
                return Err(Error::Usage(format!(
                    "`{name}` is marked by hand, and has nothing to run"
                )));
            }
            if !self.public_checks().any(|check| covers(name, check)) {
                return Err(self.not_public(name));
            }
        }

        let all = Vec::from_iter(self.tests.iter().map(|test| &test.terms));
        let of_tests = tests_named_by(wanted, &all).map_err(|name| self.not_public(name))?;
        let selection = Selection::with_needs(&of_tests, &all);
        self.tests.retain(|test| selection.has(&test.terms));

        let needed =
            HashSet::<String>::from_iter(self.tests.iter().flat_map(|it| it.terms.needs.clone()));
        for test in &mut self.tests {
            if !wanted.is_empty() && !needed.contains(&test.terms.name) {
                for task in &mut test.tasks {
                    keep_only(task, wanted);
                }
            }
        }
        Ok(self)
    }

    /// The only public check whose name ends so, as a suite's does with its test's own name.
    pub fn short_for(&self, name: &str) -> Option<&String> {
        let own = name.rsplit('/').next()?;
        let mut found = self.public_checks().filter(|check| {
            let start = check.strip_suffix(own);
            start.is_some_and(|start| start.ends_with([':', '.', '#']))
        });
        let is_a_name = self.public_checks().any(|check| covers(name, check));
        match (found.next(), found.next(), is_a_name) {
            (Some(only), None, false) => Some(only),
            _ => None,
        }
    }

    /// For a student who is shown the hidden checks' outcomes only as a whole.
    pub fn check_are_public(&self, wanted: &[String]) -> Result<()> {
        for name in wanted {
            let is_test = self.tests.iter().any(|test| test.terms.name == *name);
            if !is_test && !self.public_checks().any(|check| covers(name, check)) {
                let name = text::escape(name);
                return Err(Error::Usage(format!(
                    "`{name}` is hidden, so students are not shown it"
                )));
            }
        }
        Ok(())
    }

    fn public_checks(&self) -> impl Iterator<Item = &String> {
        let tasks = self.tasks().filter(|task| !task.is_hidden());
        let checks = tasks.flat_map(|task| &task.checks);
        checks
            .filter(|it| it.visibility == Visibility::Public)
            .map(|it| &it.name)
    }

    /// A handout does not hold the names of hidden tests.
    fn not_public(&self, name: &str) -> Error {
        let tests = self.tests.iter().map(|test| &test.terms.name);
        let tests =
            Vec::from_iter(tests.filter(|it| self.public_checks().any(|own| covers(it, own))));
        let (what, help) = match tests.iter().find(|test| covers(test, name)) {
            Some(test) => {
                let checks = self.public_checks().filter(|check| covers(test, check));
                ("check", text::suggest(name, checks))
            }
            None => ("test", text::suggest(name, tests)),
        };

        let name = text::escape(name);
        Error::Usage(match self.tasks().any(Task::is_hidden) {
            true => format!(
                "there is no {what} `{name}` among the public ones: {help}\n\
                 If it is a hidden {what}, only the course's staff can run it"
            ),
            false => format!("there is no {what} `{name}`: {help}"),
        })
    }

    /// For staff, once the names of the checks are known.
    pub fn check_names(&self, wanted: &[String]) -> Result<()> {
        let checks = Vec::from_iter(self.tasks().flat_map(|it| &it.checks).map(|it| &it.name));
        for name in wanted {
            let is_test = self.tests.iter().any(|test| test.terms.name == *name);
            if !is_test && !checks.iter().any(|check| covers(name, check)) {
                let (help, name) = (text::suggest(name, checks), text::escape(name));
                return Err(Error::Usage(format!("there is no check `{name}`: {help}")));
            }
        }
        Ok(())
    }
}

fn keep_only(task: &mut Task, wanted: &[String]) {
    let mut is_any_wanted = false;
    for check in &mut task.checks {
        if wanted.iter().any(|name| covers(name, &check.name)) {
            is_any_wanted = true;
        } else {
            check.visibility = Visibility::Secret;
        }
    }
    if !is_any_wanted {
        *task = task.hidden();
    }
}

/// The error is a name that is of no test.
fn tests_named_by<'a>(wanted: &'a [String], tests: &[&Terms]) -> Result<Vec<String>, &'a String> {
    let mut names = Vec::new();
    for name in wanted {
        let all = tests.iter().map(|it| &it.name);
        let holder = all
            .clone()
            .filter(|it| covers(it, name))
            .max_by_key(|it| it.len());

        // A rehearsal's name starts with that of the test which it stands in for.
        let named = holder.or_else(|| all.clone().find(|it| covers(name, it)));
        names.push(named.ok_or(name)?.clone());
    }
    Ok(names)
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
