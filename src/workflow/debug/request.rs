//! Finds the failure that a student asks for, and has its folder written.

use super::makefile::makefile;
use super::plan::Plan;
use super::{debuggers, folder};
use crate::check::{Failed, Runner, Subject};
use crate::engine::frozen::Task;
use crate::engine::{Assignment, Engine, Job};
use crate::intake::Work;
use crate::language::plan::BuildMode;
use crate::results::{
    CheckResult, Choice, Note, Status, StudentView, Submission, Visibility, covers,
};
use crate::store::Files;
use crate::support::error::{Error, Result};
use crate::support::stop::Stop;
use crate::support::text::escape;
use crate::workflow::handout::Handout;
use crate::workflow::listener::{Listener, grade_with_progress, start_job};
use std::path::PathBuf;

const USUAL_FOLDER: &str = "debug";

pub struct Request {
    /// The name of a check, or of a test for its first failure. With none, it is the first of all.
    pub name: Option<String>,
    /// By default it is a folder in the handout.
    pub out: Option<PathBuf>,
}

pub struct Written {
    pub folder: PathBuf,
    pub check: String,
    pub headline: String,
    /// The file to read first.
    pub case_file: Option<String>,
    /// What else to know of it.
    pub remark: Option<&'static str>,
    /// The Makefile's targets, each with what it does.
    pub targets: Vec<(&'static str, &'static str)>,
    /// Those of the student's files that are not linked, so that an edit there does not count.
    pub copies: Vec<String>,
}

/// The names of the failing checks that have a program to debug.
pub fn possible_in(handout: &Handout, view: &StudentView) -> Vec<String> {
    let mut names = Vec::new();
    for check in view.tests.iter().flat_map(|test| &test.checks) {
        let has_run = !matches!(
            check.explanation.status,
            Status::Passed | Status::Skipped | Status::BuildFailed | Status::GraderError
        );
        if has_run
            && handout
                .expected
                .all_tasks()
                .any(|it| runs_a_program(it, &check.name))
        {
            names.push(check.name.clone());
        }
    }
    names
}

fn runs_a_program(task: &Task, check: &str) -> bool {
    task.checks.iter().any(|it| it.name == check)
        && task.case().is_some_and(|it| it.runs_a_program())
}

pub fn debug(
    engine: &Engine,
    handout: &mut Handout,
    request: &Request,
    listener: &dyn Listener,
) -> Result<Written> {
    let out = request
        .out
        .clone()
        .unwrap_or(handout.folder.join(USUAL_FOLDER));
    folder::check_is_free(&out)?;

    let name = request.name.as_ref().map(|name| handout.pick(name));
    let wanted = Vec::from_iter(name.clone());
    let assignment = Assignment::frozen(engine, handout.expected.clone().only(&wanted)?);
    let job = start_job(&assignment, Stop::without_deadline(), listener)?;
    let submission = grade_with_progress(&job, &[handout.hand_in()], listener).remove(0);
    let work = handout.work().map_err(Error::Usage)?;
    let check = first_failure(&submission, name.as_deref())?;

    let plan = plan(&job, &work, &submission, check)?;
    let (text, targets) = makefile(&plan, &folder::way_from(&out, &handout.folder)?);
    let copies = folder::write(&out, &handout.folder, &work.files, files_of(&plan), &text)?;
    Ok(Written {
        folder: out,
        check: check.name.clone(),
        headline: check.own_verdict().explain().headline(),
        case_file: plan.case_file(),
        remark: plan.remark(),
        targets,
        copies,
    })
}

/// By their paths in the folder, less the Makefile.
fn files_of(plan: &Plan) -> Files {
    let Some(program) = &plan.program else {
        return Files::new();
    };
    let each = program
        .files
        .clone()
        .into_iter()
        .chain(debuggers::own_file(plan, program));
    each.map(|(name, blob)| (format!("{}{name}", program.folder), blob))
        .collect()
}

/// The one that a report shows first.
fn first_failure<'a>(submission: &'a Submission, name: Option<&str>) -> Result<&'a CheckResult> {
    let first = submission.tests.iter().find_map(|test| {
        let failures = test.checks.iter().filter(|check| {
            let is_wanted = name.is_none_or(|name| covers(name, &check.name));
            is_wanted && check.visibility == Visibility::Public && !check.own_verdict().is_pass()
        });
        failures.min_by_key(|check| check.own_verdict().explain().rank())
    });

    match (first, name) {
        (Some(check), _) if check.own_verdict().status() == Status::GraderError => {
            Err(Error::Grader(check.own_verdict().explain().feedback()))
        }
        (Some(check), _) => Ok(check),
        (None, Some(name)) => Err(Error::Usage(format!(
            "nothing public fails in {}, so there is nothing to debug",
            escape(name)
        ))),
        (None, None) => Err(Error::Usage(
            "the public checks pass, so there is nothing to debug".into(),
        )),
    }
}

fn plan(job: &Job, work: &Work, submission: &Submission, check: &CheckResult) -> Result<Plan> {
    let mut tasks = job.expected.tasks_in(&work.track.language);
    let found = tasks.find_map(|task| {
        let index = task.checks.iter().position(|it| it.name == check.name)?;
        Some((task, task.case()?, index))
    });
    let (task, case, index) =
        found.ok_or_else(|| Error::Grader(format!("{} has no case", check.name)))?;

    let program = task.procedure.program.as_deref().unwrap_or_default();
    let runner = as_it_was_started(job, work, submission, program);
    let mut subject = Subject::new(&*runner, program, task.procedure.limits);
    subject.limits.work = None;
    if task.procedure.sanitize {
        subject.mode = BuildMode::Sanitized;
    }

    let failed = Failed {
        name: &check.name,
        index,
        verdict: check.own_verdict(),
    };
    // With no program to run, the folder still shows the verdict.
    let replay = case.replay(&subject, &failed).ok().flatten();
    Ok(Plan::of(
        &subject,
        &failed,
        replay,
        case.runs_whole_program(),
    ))
}

fn as_it_was_started(
    job: &Job,
    work: &Work,
    submission: &Submission,
    program: &str,
) -> Box<dyn Runner> {
    let builder = job.builder(work.track.clone(), work.files.clone());
    let possible = builder
        .possible_starts(program)
        .map(|it| it.files)
        .unwrap_or_default();
    for note in &submission.notes {
        if let Note::Chose(Choice::Started { file, .. }) = note
            && possible.contains(file)
        {
            return builder.starting_at(program, file);
        }
    }
    Box::new(builder)
}
