//! Checks that a student's files are there and build, and writes the archive to hand in.

use super::check::SelfCheck;
use super::handout::Handout;
use super::listener::Listener;
use super::pack::write_zip;
use crate::build::{self, Builder};
use crate::check::Subject;
use crate::course::tokens::REQUEST_FILE;
use crate::engine::Engine;
use crate::engine::frozen::Expected;
use crate::intake::SUBMIT_ARCHIVE;
use crate::language::matches;
use crate::language::plan::BuildMode;
use crate::results::Verdict;
use crate::store::Blob;
use crate::support::error::{Error, Result};
use crate::support::parallel;
use crate::support::stop::Stop;
use crate::support::text;
use std::path::PathBuf;
use std::sync::Arc;

pub struct Request {
    /// By default the archive is written in the handout.
    pub out: Option<PathBuf>,
    /// Ask Gradescope to spend a release token on this hand-in.
    pub spends_token: bool,
    /// Write the archive whatever the problems.
    pub anyway: bool,
}

pub struct Submitted {
    /// The files that are missing, and the programs that do not build.
    pub problems: Vec<Verdict>,
    /// `None` if the problems kept it from being written.
    pub archive: Option<Archive>,
}

pub struct Archive {
    pub path: PathBuf,
    pub file_names: Vec<String>,
}

pub fn submit(
    engine: &Engine,
    handout: &Handout,
    request: &Request,
    listener: &dyn Listener,
) -> Result<Submitted> {
    let path = request
        .out
        .clone()
        .unwrap_or(handout.folder.join(SUBMIT_ARCHIVE));
    if path.extension().is_none_or(|extension| extension != "zip") {
        return Err(Error::in_file(&path, "the archive's name must end in .zip"));
    }
    if request.spends_token && !handout.expected.has_release_checks() {
        let problem = "this assignment has no release tests, so leave --release out";
        return Err(Error::Usage(problem.into()));
    }

    let work = handout.work().map_err(Error::Usage)?;
    for note in &work.notes {
        listener.note(&note.to_string());
    }

    let context = engine.build_context(handout.expected.build_limits, Stop::without_deadline())?;
    let builder = Builder::new(&Arc::new(context), work.track, work.files.clone());
    let problems = problems_of(&builder, &handout.expected, engine.threads());
    if !problems.is_empty() && !request.anyway {
        return Ok(Submitted {
            problems,
            archive: None,
        });
    }

    let mut files = work.files;
    if request.spends_token {
        warn_of_public_failures(engine, handout, listener)?;
        files.insert(REQUEST_FILE.into(), Blob::new(""));
    }
    write_zip(&path, &files)?;

    let file_names = files.into_keys().collect();
    let archive = Some(Archive { path, file_names });
    Ok(Submitted { problems, archive })
}

fn warn_of_public_failures(
    engine: &Engine,
    handout: &Handout,
    listener: &dyn Listener,
) -> Result<()> {
    let view = SelfCheck::new(engine, handout, &[])?.run(Stop::without_deadline(), listener)?;
    let tests = view.submissions.iter().flat_map(|own| &own.tests);
    let failing = tests.filter(|test| test.status.is_failure());
    let mut names = Vec::from_iter(failing.map(|test| test.terms.name.clone()));
    names.retain(|name| !handout.is_rehearsal(name));
    if names.is_empty() {
        return Ok(());
    }

    let cost = match handout.expected.tokens.needs_public {
        true => "Until they pass, you will see no release test, and no token will be spent",
        false => "A token will be spent all the same",
    };
    listener.warn(&format!(
        "public tests fail: {}. {cost}. `fairmark check` shows why they fail",
        text::first_few(names)
    ));
    Ok(())
}

/// Each is listed once, however many programs it breaks.
fn problems_of(builder: &Builder, expected: &Expected, threads: usize) -> Vec<Verdict> {
    let lacking = builder.track.lacking(&builder.files);
    let mut problems: Vec<Verdict> = lacking.map(|pattern| build::missing(pattern)).collect();

    let mut programs = Vec::new();
    for (name, program) in &builder.track.programs {
        if !program
            .sources
            .iter()
            .any(|source| is_left_out(source, builder))
        {
            programs.push(name);
        }
    }

    let failures = parallel::map(&programs, threads, |name| {
        builder.build(name, BuildMode::Plain).err()
    });
    let mut failures: Vec<Verdict> = failures.into_iter().flatten().map(|it| *it).collect();
    let rehearsals = expected.rehearsals.iter().flat_map(|test| &test.tasks);
    for task in expected.tasks().chain(rehearsals) {
        if !task.languages.contains(&builder.track.language) {
            continue;
        }
        let subject = Subject::new(builder, "", task.procedure.limits);
        if let Some(case) = task.case() {
            failures.extend(case.build_failures(&subject).unwrap_or_else(|it| vec![*it]));
        }
    }

    for failure in failures {
        let is_known = |known: &Verdict| match &known.location {
            Some(_) => known.location == failure.location,
            None => known.reason == failure.reason,
        };
        if !problems.iter().any(is_known) {
            problems.push(failure);
        }
    }
    problems
}

/// Whether this is an optional file that the student has not written.
fn is_left_out(source: &String, builder: &Builder) -> bool {
    let is_there = builder.files.keys().any(|name| matches(source, name));
    builder.track.optional.contains(source) && !is_there
}
