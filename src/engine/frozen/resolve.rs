//! Spec + reference → `Expected`.

use super::{Check, Expected, Task, Test};
use crate::check::{Keys, Oracle, Resolver};
use crate::results::Terms;
use crate::spec::{self, Spec};
use crate::support::error::{Error, Result};
use crate::support::parallel;
use crate::support::text;

/// For each test, whether it is one of `wanted` or is needed by one. With none wanted, all are.
pub fn select_tests(tests: &[&Terms], wanted: &[String]) -> Result<Vec<bool>> {
    let names = || tests.iter().map(|terms| &terms.name);
    if let Some(unknown) = wanted
        .iter()
        .find(|name| !names().any(|known| known == *name))
    {
        return Err(Error::Usage(format!(
            "there is no test `{unknown}`: {}",
            text::suggest(unknown, names().filter(|name| !name.starts_with('\t')))
        )));
    }
    let mut chosen: Vec<&String> = wanted.iter().collect();
    for terms in tests.iter().rev() {
        if chosen.contains(&&terms.name) {
            chosen.extend(&terms.needs);
        }
    }
    Ok(names()
        .map(|name| wanted.is_empty() || chosen.contains(&name))
        .collect())
}

/// Works out the `wanted` tests. The keys of all tests are checked first. Also gives warnings for the spec's author.
pub fn resolve(
    spec: &Spec,
    oracle: Oracle,
    wanted: &[String],
    jobs: usize,
) -> Result<(Expected, Vec<String>)> {
    let selected = select_tests(
        &spec
            .tests
            .iter()
            .map(|test| &test.terms)
            .collect::<Vec<_>>(),
        wanted,
    )?;
    let mut work = Vec::new();
    for (index, test) in spec.tests.iter().enumerate() {
        for check in &test.checks {
            work.push((index, check, Keys::read(&spec.source, check)?));
        }
    }
    work.retain(|(index, ..)| selected[*index]);
    let resolved = parallel::map(&work, jobs, |(_, check, keys)| {
        resolve_check(spec, oracle, check, keys)
    });
    let mut tests: Vec<Test> = spec
        .tests
        .iter()
        .map(|test| Test {
            terms: test.terms.clone(),
            checks: Vec::new(),
        })
        .collect();
    let mut warnings = Vec::new();
    for ((index, ..), result) in work.iter().zip(resolved) {
        let (checks, more) = result?;
        tests[*index].checks.extend(checks);
        warnings.extend(more);
    }
    tests.retain(|test| !test.checks.is_empty());
    let expected = Expected {
        name: spec.name.clone(),
        languages: spec.languages.clone(),
        build_limits: spec.build_limits,
        tokens: spec.tokens,
        tests,
    };
    Ok((expected, warnings))
}

fn resolve_check(
    spec: &Spec,
    oracle: Oracle,
    check: &spec::Check,
    keys: &Keys,
) -> Result<(Vec<Check>, Vec<String>)> {
    let resolver = Resolver {
        spec,
        check,
        oracle,
        warnings: Default::default(),
    };
    let cases = match keys.resolve(&resolver) {
        Ok(cases) => cases
            .into_iter()
            .map(|(name, case)| (name, Ok(case)))
            .collect(),
        Err(Error::Grader(fault)) => vec![(None, Err(fault))],
        Err(error) => return Err(error),
    };
    let freeze = |(name, case): (Option<String>, _)| Check {
        name: name.map_or(check.name.clone(), |name| format!("{}/{name}", check.name)),
        visibility: check.visibility,
        languages: check.languages.clone(),
        hint: check.common.hint.clone(),
        task: Task {
            program: check.common.program.as_deref().cloned(),
            sanitize: check.common.sanitize,
            limits: check.limits,
            case,
        },
    };
    Ok((
        cases.into_iter().map(freeze).collect(),
        resolver.warnings.take(),
    ))
}
