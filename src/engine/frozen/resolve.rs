//! Works out the cases of a spec, with the reference's help.

use super::expected::{Expected, FrozenTest};
use super::selection::Selection;
use super::task::{FrozenCheck, Procedure, Task, TaskState};
use super::work;
use crate::check::{Keys, Oracle, Part, Resolver};
use crate::language::Track;
use crate::spec::{CheckSpec, Spec};
use crate::support::error::{Error, Result};
use crate::support::{parallel, text};
use std::collections::BTreeSet;
use std::sync::Arc;

#[derive(Clone)]
pub struct Resolution {
    pub expected: Arc<Expected>,
    /// For the spec's author.
    pub warnings: Vec<String>,
}

/// One `[[test.check]]` table.
struct CheckTable<'a> {
    /// The place of its test among those that are selected.
    test: usize,
    check: &'a CheckSpec,
    keys: &'a Keys,
}

/// `keys` are those of [`Keys::read_all`].
pub fn resolve(
    spec: &Spec,
    keys: &[Vec<Keys>],
    selection: &Selection,
    oracle: Oracle,
    threads: usize,
) -> Result<Resolution> {
    let mut tests = Vec::new();
    let mut tables = Vec::new();
    for (test, keys) in spec.tests.iter().zip(keys) {
        if !selection.has(&test.terms) {
            continue;
        }
        for (check, keys) in test.checks.iter().zip(keys) {
            tables.push(CheckTable {
                test: tests.len(),
                check,
                keys,
            });
        }
        tests.push(FrozenTest {
            terms: test.terms.clone(),
            tasks: Vec::new(),
        });
    }

    let resolved = parallel::map(&tables, threads, |table| {
        let resolver = Resolver::new(spec, table.check, oracle);
        (tasks_of(table, &resolver), resolver.into_warnings())
    });

    let mut warnings = idle_sanitizers(spec, &tables);
    warnings.extend(spec.warnings_of_dot_files());
    let mut tasks_by_table: Vec<Vec<Vec<Task>>> = vec![Vec::new(); tests.len()];
    for (table, (tasks, more_warnings)) in tables.iter().zip(resolved) {
        let (mut tasks, earlier) = (tasks?, &mut tasks_by_table[table.test]);
        work::add_growth(&mut tasks, table.check, earlier, &spec.source)?;
        earlier.push(tasks);
        warnings.extend(more_warnings);
    }
    for (test, tasks) in tests.iter_mut().zip(tasks_by_table) {
        test.tasks.extend(tasks.into_iter().flatten());
    }
    let (practice, tests) = tests
        .into_iter()
        .partition(|test| selection.is_set_aside(&test.terms));

    let mut expected = Expected {
        name: spec.name.clone(),
        tracks: spec.tracks.clone(),
        build_limits: spec.build_limits,
        tokens: spec.tokens,
        tests,
        practice,
        rehearsals: Vec::new(),
        reference: None,
    };
    name_public_tests(&mut expected);
    Ok(Resolution {
        expected: Arc::new(expected),
        warnings,
    })
}

fn name_public_tests(expected: &mut Expected) {
    for index in 0..expected.tracks.len() {
        let files = expected.public_test_files(&expected.tracks[index].language);
        if !files.is_empty() {
            Arc::make_mut(&mut expected.tracks[index]).public_tests = files.into_keys().collect();
        }
    }
}

/// A warning for each program that `sanitize` is asked of, and can do nothing for.
fn idle_sanitizers(spec: &Spec, tables: &[CheckTable]) -> Vec<String> {
    let mut warnings = BTreeSet::new();
    for check in tables.iter().map(|table| table.check) {
        let (Some(name), true) = (&check.program, check.sanitize) else {
            continue;
        };
        let mut tracks: Vec<&Arc<Track>> = spec.tracks.iter().collect();
        tracks.retain(|track| check.languages.contains(&track.language));
        let serves_some = tracks.iter().any(|track| track.can_sanitize(name));

        for track in tracks.iter().filter(|track| !track.can_sanitize(name)) {
            // One check may well serve both C and Python, which has no memory errors to find.
            if !serves_some || track.programs[name.as_str()].build.is_some() {
                let (name, language) = (text::escape(name.as_str()), &track.language);
                warnings.insert(format!(
                    "`sanitize` does nothing for the {language} program {name}. It works for \
                     what is compiled under [language.c], [language.cpp] or [language.rust]"
                ));
            }
        }
    }
    Vec::from_iter(warnings)
}

/// A fault of the grader is no error here. It withholds only the marks that rest on this table.
fn tasks_of(table: &CheckTable, resolver: &Resolver) -> Result<Vec<Task>> {
    let check = table.check;
    let _in_span = tracing::info_span!("answers", check = %check.name).entered();
    match ready_tasks(table, resolver) {
        Err(Error::Grader(fault)) => {
            tracing::info!("they cannot be worked out: {fault}");
            Ok(vec![task(
                check,
                &[Part::WHOLE],
                TaskState::Unresolved(fault),
            )])
        }
        other => other,
    }
}

fn ready_tasks(table: &CheckTable, resolver: &Resolver) -> Result<Vec<Task>> {
    let mut tasks = Vec::new();
    for resolved in table.keys.resolve(resolver)? {
        if resolved.checks.is_empty() {
            return Err(resolver.error("this has nothing to check", "give it a case, or remove it"));
        }
        let most_work = work::limit_of(&resolved.case, resolver)?;
        let mut task = task(
            table.check,
            &resolved.checks,
            TaskState::Ready(resolved.case),
        );
        task.procedure.limits.work = most_work;
        tasks.push(task);
    }
    Ok(tasks)
}

fn task(table: &CheckSpec, parts: &[Part], state: TaskState) -> Task {
    let checks = parts.iter().map(|part| FrozenCheck {
        name: match &part.name {
            Some(name) => format!("{}/{name}", table.name),
            None => table.name.clone(),
        },
        visibility: part.visibility.unwrap_or(table.visibility),
        weight: part.weight,
        reference: None,
    });

    Task {
        checks: checks.collect(),
        languages: table.languages.clone(),
        hint: table.hint.clone(),
        procedure: Procedure {
            program: table.program.as_deref().cloned(),
            sanitize: table.sanitize,
            limits: table.limits,
            growth: None,
            state,
        },
    }
}
