//! Tries one claim. An error here is the explanation of why the claim is false.

use super::claims::Claim;
use super::manifest::{Fault, Model, Sample};
use super::marks::{Marks, declaration};
use super::workload::Workload;
use crate::engine::Job;
use crate::intake::HandIn;
use crate::report::plain_text;
use crate::results::{Explanation, Points, Status, Submission};
use crate::sandbox::{Limits, Usage};
use crate::store::Digest;
use crate::support::files::{read_bounded, write_whole};
use crate::support::parallel::lock;
use crate::support::text;
use crate::support::units::{Size, Time};
use std::io::Write;
use std::path::Path;
use std::sync::Mutex;

/// A limit should be this many times what a full-marks solution needs.
const HEADROOM: u32 = 3;

const MAX_REPORT_BYTES: u64 = 16 << 20;

/// Gives warnings if the claim holds. With `bless`, a sample's report is stored, and not compared.
/// The work that was done goes into `workload`, whether or not it holds.
pub fn try_claim(
    claim: &Claim,
    job: &Job,
    bless: bool,
    workload: &Mutex<Workload>,
) -> Result<Vec<String>, String> {
    let graded = |hand_in: &HandIn| {
        let submission = grade(hand_in, job)?;
        lock(workload).add(&job.expected.name, &submission);
        Ok::<_, String>(submission)
    };

    match claim {
        Claim::FullMarks(model) => {
            let submission = graded(&HandIn::of_files(&model.name, &model.files))?;
            compare(&submission, &Marks::default())?;
            return try_model(model, job);
        }
        Claim::Steady => return unsteady_checks(job),
        Claim::ScoresNothing(starter) => try_starter(starter, job)?,
        Claim::Sample { sample, report } => {
            try_sample(sample, graded(&sample.hand_in)?, report.as_deref(), bless)?;
        }
        Claim::Fault(fault) => {
            let submission = grade(&fault.hand_in, job)?;
            // Most faults are their model again, as far as work goes.
            if submission
                .tests
                .iter()
                .any(|test| test.status == Status::WorkLimit)
            {
                lock(workload).add(&job.expected.name, &submission);
            }
            try_fault(fault, &submission)?;
        }
    }
    Ok(Vec::new())
}

fn grade(hand_in: &HandIn, job: &Job) -> Result<Submission, String> {
    let submission = job.grade_one(hand_in);
    match submission.withheld() {
        Some(why) => Err(format!(
            "its mark is withheld: {why}\n\n{}",
            plain_text(&submission)
        )),
        None => Ok(submission),
    }
}

fn compare(submission: &Submission, marks: &Marks) -> Result<(), String> {
    let differences = marks.differences(submission);
    if differences.is_empty() {
        return Ok(());
    }
    Err(format!(
        "{}\n\n{}",
        differences.join("\n"),
        plain_text(submission)
    ))
}

/// Tries the practice tests too, and warns of each limit that leaves the model little room.
fn try_model(model: &Model, job: &Job) -> Result<Vec<String>, String> {
    let builder = job.builder(model.track.clone(), model.files.clone());
    let mut warnings = Vec::new();
    let tasks = job.expected.all_tasks();
    for task in tasks.filter(|task| task.languages.contains(&model.track.language)) {
        let outcome = job.judge().judge(&builder, task);
        if let Some(failure) = outcome.first_failure() {
            return Err(format!(
                "it fails {}: {}",
                task.name(),
                failure.explain().feedback()
            ));
        }
        for need in tight_needs(outcome.usage, task.procedure.limits) {
            let (task, model) = (task.name(), &model.name);
            warnings.push(format!(
                "{task} has less than {HEADROOM}× of headroom: {model} {need}"
            ));
        }
    }
    Ok(warnings)
}

fn tight_needs(used: Usage, limits: Limits) -> Vec<String> {
    let mut needs = Vec::new();
    if used.cpu * HEADROOM > limits.cpu.0 {
        needs.push(format!(
            "needs {}, and the CPU limit is {}",
            Time(used.cpu),
            limits.cpu
        ));
    }
    if used.wall * HEADROOM > limits.wall.0 {
        let used = Time(used.wall);
        needs.push(format!(
            "needs {used}, and the wall-clock limit is {}",
            limits.wall
        ));
    }
    if used.memory * u64::from(HEADROOM) > limits.memory.0 {
        let used = Size(used.memory);
        needs.push(format!(
            "needs {used}, and the memory limit is {}",
            limits.memory
        ));
    }
    needs
}

fn unsteady_checks(job: &Job) -> Result<Vec<String>, String> {
    let again = job
        .ask_reference_again()
        .map_err(|error| error.to_string())?;

    let mut warnings = Vec::new();
    for (first, second) in job.expected.tasks().zip(again.tasks()) {
        if Digest::of(&first.procedure) != Digest::of(&second.procedure) {
            warnings.push(format!(
                "the reference answered {} differently when it was asked again, \
                 so marks may be a matter of luck",
                first.name()
            ));
        }
    }
    Ok(warnings)
}

fn try_starter(starter: &HandIn, job: &Job) -> Result<(), String> {
    let mut earning = grade(starter, job)?.tests;
    earning.retain(|test| test.score > Points::ZERO);
    if earning.is_empty() {
        return Ok(());
    }

    let names = text::list(earning.iter().map(|test| &test.terms.name));
    let checks = earning.iter().flat_map(|test| &test.checks);
    let passed = checks.filter(|check| check.verdict.is_pass());
    let passed = text::first_few(passed.map(|check| check.name.clone()).collect());
    Err(format!(
        "the untouched starter earns points in {names}. It passes {passed}"
    ))
}

fn try_fault(fault: &Fault, submission: &Submission) -> Result<(), String> {
    // A fault that does not compile proves nothing of a test, unless it is declared to be that.
    let failing = fault.marks.failing();
    for test in &submission.tests {
        let name = test.terms.name.as_str();
        if test.status == Status::BuildFailed && failing.get(name) == Some(&None) {
            let report = plain_text(submission);
            return Err(format!(
                "it fails {name} only because it does not build:\n{report}"
            ));
        }
    }
    compare(submission, &fault.marks)
}

fn try_sample(
    sample: &Sample,
    submission: Submission,
    report: Option<&Path>,
    bless: bool,
) -> Result<(), String> {
    let Some(marks) = &sample.marks else {
        return Err(format!(
            "its marks are not declared. If these are right, add to [sample] in verify.toml:\n{}",
            declaration(&submission)
        ));
    };
    compare(&submission, marks)?;

    let Some(path) = report else {
        return Ok(());
    };
    if submission
        .tests
        .iter()
        .all(|test| test.status == Status::Passed)
    {
        return Ok(());
    }

    let now = portable_report(submission);
    if bless {
        write_whole(path, |file| file.write_all(now.as_bytes())).map_err(|error| error.to_string())
    } else {
        compare_report(path, &now)
    }
}

/// Without the compiler's own words and its counts of work, which differ between its versions.
fn portable_report(mut submission: Submission) -> String {
    for check in submission
        .tests
        .iter_mut()
        .flat_map(|test| &mut test.checks)
    {
        if check.verdict.status() == Status::BuildFailed {
            check.verdict.details.clear();
        }
        check.verdict.work = None;
        if let (Status::WorkLimit, Some(cause)) =
            (check.verdict.status(), check.verdict.reason.cause())
        {
            check.verdict = Explanation::brief(Status::WorkLimit, cause).into();
        }
    }
    plain_text(&submission)
}

/// A report that is not stored yet counts as empty.
fn compare_report(path: &Path, now: &str) -> Result<(), String> {
    let stored = read_bounded(path, MAX_REPORT_BYTES).unwrap_or_default();
    let stored = String::from_utf8_lossy(&stored).replace("\r\n", "\n");
    if stored == now {
        return Ok(());
    }

    let diff = similar::TextDiff::from_lines(stored.as_str(), now);
    Err(format!(
        "its report differs from {}. If the new one is right, run with --bless.\n{}",
        path.display(),
        diff.unified_diff()
    ))
}
