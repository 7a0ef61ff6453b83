//! Imports a project, and tries the new spec on its own solution.

use super::draft::Draft;
use super::outcome::{Imported, SPEC, Tried, start};
use super::scripts::Scripts;
use super::survey::Survey;
use super::{kattis, project};
use crate::engine::Engine;
use crate::store::{self, Blob};
use crate::support::error::{Error, Result};
use crate::support::files::update_whole;
use crate::support::text;
use crate::workflow::listener::Listener;
use crate::workflow::reference;
use crate::workflow::scaffold::name_of;
use std::path::Path;

/// `folder` must be new or empty.
pub fn import(
    engine: &Engine,
    from: &Path,
    folder: &Path,
    listener: &dyn Listener,
) -> Result<Imported> {
    let project = project::read(from)?;
    if kattis::is_package(&project) {
        return kattis::import(engine, from, &project, folder, listener);
    }
    let scripts = Scripts::among(&project)?;
    let Some(survey) = Survey::of(&project, &scripts)? else {
        let problem = "this has no tests of unittest, pytest, doctest, JUnit, GoogleTest, Catch2 or \
                       cargo. Name the folder or the zip that holds both a solution and its tests";
        return Err(Error::in_file(from, problem));
    };
    let draft = Draft::of(name_of(folder), survey, scripts)?;
    if draft.handed_in().is_empty() {
        let problem = "nothing here shows which files students hand in. \
                       Put a solution in a folder called `solution` beside the tests";
        return Err(Error::in_file(from, problem));
    }

    let mut files = draft.files();
    files.insert(SPEC.into(), Blob::new(draft.spec(&[])));
    store::write_folder(folder, &files, |_| false)?;

    let helpers = draft.helpers()?;
    if !helpers.is_empty() {
        listener.warn(&format!(
            "students get what the public tests use, so make sure that none of these gives a \
             solution away: {}",
            text::list(helpers)
        ));
    }

    let trial = if draft.has_solution() {
        try_spec(engine, folder, listener).map_err(|error| error.to_string())
    } else {
        let names = text::list(draft.handed_in().iter().map(text::escape));
        Err(format!(
            "there is no solution, and the tests are found by running them on one. \
             Put {names} in {}, and set `points`",
            folder.join(draft.reference_folder()).display()
        ))
    };
    if let Ok(tried) = &trial {
        update_whole(&folder.join(SPEC), &draft.spec(&tried.points))?;
    }

    Ok(Imported {
        framework: draft.framework_title(),
        reference_folder: draft.reference_folder(),
        has_text: false,
        wanted_starter: draft.wanted_starter(),
        likely_text: draft.likely_text(),
        left_behind: draft.left_behind,
        trial,
    })
}

/// With as many points as the weights come to, each test is worth what it was.
fn try_spec(engine: &Engine, folder: &Path, listener: &dyn Listener) -> Result<Tried> {
    let job = start(engine, folder, listener)?;
    if let Some(fault) = job.expected.first_fault() {
        return Err(Error::Grader(format!("{fault}. Then set `points`")));
    }

    job.try_reference();
    let failures = reference::warning(&job);

    let mut points = Vec::new();
    for test in &job.expected.tests {
        let checks = test.tasks.iter().flat_map(|task| &task.checks);
        points.push(checks.map(|check| check.weight).sum());
    }
    Ok(Tried {
        tests: job.expected.tasks().map(|task| task.checks.len()).sum(),
        samples_borne_out: 0,
        failures,
        points,
    })
}
