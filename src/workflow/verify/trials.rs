//! What is claimed of a spec, and the trial of each claim.

use super::manifest::{Manifest, Marks, Model};
use crate::build::Builder;
use crate::engine::frozen::{self, Oracle};
use crate::engine::{self, Session};
use crate::intake::HandIn;
use crate::report;
use crate::results::{Points, Status, Submission};
use crate::spec::Spec;
use crate::store::Digest;
use crate::support::error::Result;
use crate::support::units::{Size, Time};
use std::io::Write;
use std::path::Path;

/// A limit should be this many times what a full-marks solution needs.
const HEADROOM: u32 = 3;

pub enum Claim<'a> {
    FullMarks(&'a Model),
    ScoresNothing(HandIn),
    Sample(&'a HandIn, Option<&'a Marks>, Option<&'a Path>),
    Fault(&'a HandIn, &'a Marks),
    /// The reference gives the same answers when it is asked again.
    Steady,
}

/// Each claim, with the name of its trial.
pub fn claims<'a>(spec: &Spec, manifest: &'a Manifest) -> Vec<(String, Claim<'a>)> {
    let mut claims = Vec::new();
    if let Some(reference) = &manifest.reference {
        claims.extend([
            ("reference".into(), Claim::FullMarks(reference)),
            ("reference::steady".into(), Claim::Steady),
        ]);
    }
    claims.extend(
        manifest
            .models
            .iter()
            .map(|model| (format!("model::{}", model.name), Claim::FullMarks(model))),
    );
    for language in spec
        .languages
        .iter()
        .filter(|language| !language.starter.is_empty())
    {
        claims.push((
            format!("starter::{}", language.language.to_string()),
            Claim::ScoresNothing(HandIn::of_files("starter", &language.starter)),
        ));
    }
    for (hand_in, marks) in &manifest.samples {
        claims.push((
            format!("sample::{}", hand_in.id),
            Claim::Sample(hand_in, marks.as_ref(), manifest.explanations.as_deref()),
        ));
    }
    claims.extend(manifest.faults.iter().map(|(hand_in, marks)| {
        (
            format!("fault::{}", hand_in.id),
            Claim::Fault(hand_in, marks),
        )
    }));
    claims
        .into_iter()
        .map(|(name, claim)| (format!("{}::{name}", spec.name), claim))
        .collect()
}

/// The tests that no sample or planted fault is declared to fail.
pub fn unfailed_tests<'a>(spec: &'a Spec, manifest: &Manifest) -> Vec<&'a str> {
    let declared: Vec<&Marks> = manifest
        .samples
        .iter()
        .flat_map(|(_, marks)| marks)
        .chain(manifest.faults.iter().map(|(_, marks)| marks))
        .collect();
    let names = spec.tests.iter().map(|test| test.terms.name.as_str());
    names
        .filter(|name| {
            !declared
                .iter()
                .any(|marks| marks.failing().contains_key(name))
        })
        .collect()
}

impl Claim<'_> {
    /// Gives warnings, or why the claim is false. With `bless`, a sample's explanations are stored, and not compared.
    pub fn try_out(
        &self,
        spec: &Spec,
        session: &Session,
        bless: bool,
    ) -> Result<Vec<String>, String> {
        let graded = |hand_in: &HandIn| {
            let submission =
                engine::grade(session, std::slice::from_ref(hand_in), &|_| {}).swap_remove(0);
            submission.withheld.clone().map_or(Ok(submission), |why| {
                Err(format!("its mark is withheld: {why}"))
            })
        };
        match self {
            Claim::FullMarks(model) => {
                compare(
                    &graded(&HandIn::of_files(&model.name, &model.files))?,
                    &Marks::default(),
                )?;
                return Ok(tight_limits(session, model));
            }
            Claim::Steady => {
                return unsteady_checks(spec, session).map_err(|error| error.to_string());
            }
            Claim::ScoresNothing(starter) => {
                let earning: Vec<String> = graded(starter)?
                    .tests
                    .into_iter()
                    .filter(|test| test.score > Points::ZERO)
                    .map(|test| test.terms.name)
                    .collect();
                if !earning.is_empty() {
                    return Err(format!(
                        "the untouched starter earns points in {}",
                        crate::support::text::list(earning)
                    ));
                }
            }
            Claim::Sample(hand_in, marks, explanations) => {
                let submission = graded(hand_in)?;
                let undeclared = || {
                    format!(
                        "its marks are not declared. If these are right, add to [sample] in verify.toml:\n{}",
                        declaration(&submission)
                    )
                };
                compare(&submission, marks.ok_or_else(undeclared)?)?;
                if let Some(folder) = explanations.filter(|_| {
                    submission
                        .tests
                        .iter()
                        .any(|test| test.status != Status::Passed)
                }) {
                    snapshot(submission, folder, bless)?;
                }
            }
            Claim::Fault(hand_in, marks) => {
                let submission = graded(hand_in)?;
                let is_unbuilt = |test: &&crate::results::Test| {
                    test.status == Status::BuildFailed
                        && marks.failing().get(test.terms.name.as_str()) == Some(&None)
                };
                if let Some(test) = submission.tests.iter().find(is_unbuilt) {
                    return Err(format!(
                        "it fails {} only because it does not build:\n{}",
                        test.terms.name,
                        report::terminal::plain(&submission)
                    ));
                }
                compare(&submission, marks)?;
            }
        }
        Ok(Vec::new())
    }
}

fn compare(submission: &Submission, marks: &Marks) -> Result<(), String> {
    let failing = marks.failing();
    let mut reasons = Vec::new();
    for test in &submission.tests {
        let (name, status) = (&test.terms.name, test.status);
        match failing.get(name.as_str()) {
            None if status != Status::Passed => reasons.push(format!(
                "{name} should pass, but is {status}. If that is right, declare it in verify.toml"
            )),
            Some(_) if status == Status::Passed => reasons.push(format!(
                "{name} should fail, but passes: no check of it catches this"
            )),
            Some(Some(declared)) if *declared != status => {
                reasons.push(format!("{name} should be {declared}, but is {status}"))
            }
            _ => {}
        }
    }
    if let Some((declared, score)) = marks
        .score
        .zip(submission.score)
        .filter(|(declared, score)| declared != score)
    {
        reasons.push(format!(
            "the score should be {}, but is {}",
            declared.in_full(),
            score.in_full()
        ));
    }
    if reasons.is_empty() {
        Ok(())
    } else {
        Err(format!(
            "{}\n\n{}",
            reasons.join("\n"),
            report::terminal::plain(submission)
        ))
    }
}

fn declaration(submission: &Submission) -> String {
    let failed = submission
        .tests
        .iter()
        .filter(|test| test.status != Status::Passed);
    let fails: Vec<String> = failed
        .map(|test| format!("{:?} = \"{}\"", test.terms.name, test.status))
        .collect();
    format!(
        "{:?} = {{ score = {}, fails = {{ {} }} }}",
        submission.id,
        submission.score.unwrap_or_default().in_full(),
        fails.join(", ")
    )
}

fn snapshot(mut submission: Submission, folder: &Path, bless: bool) -> Result<(), String> {
    // A compiler's own words differ between its versions.
    let checks = submission
        .tests
        .iter_mut()
        .flat_map(|test| &mut test.checks);
    checks
        .filter(|check| check.verdict.status == Status::BuildFailed)
        .for_each(|check| check.verdict.details.clear());
    let (path, now) = (
        folder.join(format!("{}.txt", submission.id)),
        report::terminal::plain(&submission),
    );
    if bless {
        return crate::support::files::write_whole(&path, |file| file.write_all(now.as_bytes()))
            .map_err(|error| error.to_string());
    }
    let stored = std::fs::read_to_string(&path)
        .unwrap_or_default()
        .replace("\r\n", "\n");
    let diff = similar::TextDiff::from_lines(&stored, &now)
        .unified_diff()
        .to_string();
    if diff.is_empty() {
        Ok(())
    } else {
        Err(format!(
            "its report differs from {}. If the new one is right, run with --bless.\n{diff}",
            path.display()
        ))
    }
}

impl Model {
    pub(super) fn builder<'a>(
        &self,
        session: &'a Session,
        files: crate::store::Files,
    ) -> Builder<'a> {
        let language = session
            .expected
            .languages
            .iter()
            .find(|language| language.language.to_string() == self.language);
        Builder::new(
            session.workshop,
            language.expect("a model's language is one of its spec's"),
            files,
        )
    }
}

fn tight_limits(session: &Session, model: &Model) -> Vec<String> {
    let builder = model.builder(session, model.files.clone());
    let mut warnings = Vec::new();
    for check in session.expected.checks_for(&model.language) {
        let (used, limits) = (session.judge(&builder, check).usage, check.task.limits);
        let tight = [
            (
                used.cpu * HEADROOM > limits.cpu.0,
                "CPU",
                Time(used.cpu).to_string(),
                limits.cpu.to_string(),
            ),
            (
                used.wall * HEADROOM > limits.wall.0,
                "wall-clock",
                Time(used.wall).to_string(),
                limits.wall.to_string(),
            ),
            (
                used.memory * u64::from(HEADROOM) > limits.memory.0,
                "memory",
                Size(used.memory).to_string(),
                limits.memory.to_string(),
            ),
        ];
        for (_, what, used, limit) in tight.into_iter().filter(|(is_tight, ..)| *is_tight) {
            warnings.push(format!(
                "{} has less than {HEADROOM}× of headroom: {} needs {used}, and the {what} limit is {limit}",
                check.name, model.name
            ));
        }
    }
    warnings
}

fn unsteady_checks(spec: &Spec, session: &Session) -> Result<Vec<String>> {
    let oracle = Oracle {
        reference: session.reference.as_ref(),
        scratch: session.workshop.sandbox.scratch(),
        afresh: true,
    };
    let (again, _) = frozen::resolve(spec, oracle, &[], session.jobs)?;
    let changed = session
        .expected
        .checks()
        .zip(again.checks())
        .filter(|(a, b)| Digest::of(&a.task) != Digest::of(&b.task));
    Ok(changed
        .map(|(check, _)| {
            format!(
                "the reference answered {} differently when it was asked again, so marks may be a matter of luck",
                check.name
            )
        })
        .collect())
}
