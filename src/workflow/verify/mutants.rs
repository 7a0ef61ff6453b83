//! Grades mutants of the model solutions, and finds those that every check lets through.

use super::manifest::{Harmless, Manifest, Model};
use super::mutate::{Mutation, mutations};
use crate::engine::Session;
use crate::engine::frozen::Check;
use crate::results::Status;
use crate::store::Blob;
use crate::support::error::{Error, Result};
use crate::support::parallel;
use crate::support::text::{count, escape};
use crate::support::units::Time;
use std::io::{self, Write};
use std::time::{Duration, Instant};

/// A mutant may use this many times the model's CPU time, and a second more, before it is taken to be looping.
const PATIENCE: u32 = 20;

/// Which mutants to grade.
pub struct Hunt<'a> {
    pub seed: u64,
    pub sample: Option<usize>,
    pub budget: Option<Time>,
    /// Picks by name: `MODEL/FILE:LINE`.
    pub is_wanted: &'a dyn Fn(&str) -> bool,
}

struct Mutant<'a> {
    model: &'a Model,
    /// The model's checks, cheapest first.
    checks: &'a [Check],
    file: &'a str,
    mutation: Mutation,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    NotTried,
    DoesNotCompile,
    Killed,
    TooSlow,
    Survived,
    Harmless,
}

pub struct Tally {
    fates: Vec<Fate>,
    /// Each survivor that is not marked harmless, as a diff.
    pub survivors: Vec<String>,
    pub warnings: Vec<String>,
}

impl Mutant<'_> {
    fn name(&self) -> String {
        format!("{}/{}:{}", self.model.name, self.file, self.mutation.line)
    }

    fn is(&self, harmless: &Harmless, now: &str) -> bool {
        (
            self.file,
            self.mutation.was.as_str(),
            self.mutation.now.as_str(),
        ) == (&harmless.file, harmless.was.trim(), now.trim())
    }

    fn grade(&self, session: &Session, harmless: &[Harmless]) -> Result<Fate> {
        let mut files = self.model.files.clone();
        files.insert(self.file.into(), Blob::new(&self.mutation.text));
        let builder = self.model.builder(session, files);
        let first = self
            .checks
            .iter()
            .map(|check| session.judge(&builder, check).verdict)
            .find(|verdict| !verdict.is_pass());
        Ok(match first {
            None if harmless
                .iter()
                .any(|entry| entry.now.iter().any(|now| self.is(entry, now))) =>
            {
                Fate::Harmless
            }
            None => Fate::Survived,
            Some(verdict) => match verdict.status {
                Status::GraderError => {
                    return Err(Error::Grader(format!(
                        "cannot grade the mutant at {}: {}",
                        self.name(),
                        verdict.summary
                    )));
                }
                Status::BuildFailed => Fate::DoesNotCompile,
                Status::CpuLimit => Fate::TooSlow,
                _ => Fate::Killed,
            },
        })
    }
}

/// The checks that apply to a model, cheapest first, with CPU limits that a loop soon reaches.
fn cheapest_first(session: &Session, model: &Model) -> Result<Vec<Check>> {
    let builder = model.builder(session, model.files.clone());
    let checks: Vec<&Check> = session.expected.checks_for(&model.language).collect();
    let mut costed = Vec::new();
    for (check, outcome) in checks
        .iter()
        .zip(parallel::map(&checks, session.jobs, |check| {
            session.judge(&builder, check)
        }))
    {
        if !outcome.verdict.is_pass() {
            return Err(Error::Usage(format!(
                "the model {} fails {} before it is changed: {}",
                model.name, check.name, outcome.verdict.summary
            )));
        }
        let mut check = Check::clone(check);
        check.task.limits.cpu = check
            .task
            .limits
            .cpu
            .min(Time::secs((outcome.usage.cpu * PATIENCE).as_secs() + 2));
        // Source rules come last: they cannot tell a mutant that does not compile. A sanitized build costs most.
        costed.push((
            (
                check.task.program.is_none(),
                check.task.sanitize,
                outcome.usage.cpu.as_millis() / 50,
            ),
            check,
        ));
    }
    costed.sort_by_key(|(cost, _)| *cost);
    Ok(costed.into_iter().map(|(_, check)| check).collect())
}

/// `start` is told how many mutants there are, and gives a function to call after each.
pub fn hunt<P: Fn() + Sync>(
    session: &Session,
    manifest: &Manifest,
    hunt: &Hunt,
    start: impl FnOnce(usize) -> P,
) -> Result<Tally> {
    let models: Vec<&Model> = manifest
        .solutions()
        .take(manifest.models.len().max(1))
        .collect();
    if models.is_empty() {
        return Err(Error::Usage(
            "there is no solution to change. Give the spec a `reference`, or verify.toml `models`"
                .into(),
        ));
    }
    let checks: Vec<Vec<Check>> = models
        .iter()
        .map(|model| cheapest_first(session, model))
        .collect::<Result<_>>()?;
    let mut mutants = Vec::new();
    for (model, checks) in models.iter().zip(&checks) {
        for (file, blob) in &model.files {
            mutants.extend(
                {
                    let text = blob.text()?;
                    crate::language::Language::named(&model.language)
                        .grammar()
                        .map_or(Vec::new(), |grammar| mutations(grammar, text))
                }
                .into_iter()
                .map(|mutation| Mutant {
                    model,
                    checks,
                    file,
                    mutation,
                }),
            );
        }
    }
    let entries = manifest
        .harmless
        .iter()
        .flat_map(|entry| entry.now.iter().map(move |now| (entry, now)));
    let stale = entries.filter(|(entry, now)| !mutants.iter().any(|mutant| mutant.is(entry, now)));
    let warnings = stale
        .map(|(entry, now)| {
            format!(
                "no mutant of {} is `{}`, so its [[harmless]] entry is stale",
                entry.file,
                escape(now)
            )
        })
        .collect();
    mutants.retain(|mutant| (hunt.is_wanted)(&mutant.name()));
    let mut random = oorandom::Rand64::new(hunt.seed.into());
    mutants.sort_by_cached_key(|_| random.rand_u64());
    let (total, began) = (mutants.len(), Instant::now());
    mutants.truncate(hunt.sample.unwrap_or(total));
    let (done, budget) = (
        start(mutants.len()),
        hunt.budget.map_or(Duration::MAX, |budget| budget.0),
    );
    let fates = parallel::map(&mutants, session.jobs, |mutant| {
        let fate = if began.elapsed() < budget {
            mutant.grade(session, &manifest.harmless)
        } else {
            Ok(Fate::NotTried)
        };
        done();
        fate
    });
    let mut fates: Vec<Fate> = fates.into_iter().collect::<Result<_>>()?;
    let mut survivors: Vec<&Mutant> = mutants
        .iter()
        .zip(&fates)
        .filter(|(_, fate)| **fate == Fate::Survived)
        .map(|(mutant, _)| mutant)
        .collect();
    survivors.sort_by_key(|mutant| (&mutant.model.name, mutant.file, mutant.mutation.line));
    let diff = |mutant: &&Mutant| {
        format!(
            "{}\n  - {}\n  + {}",
            mutant.name(),
            escape(&mutant.mutation.was),
            escape(&mutant.mutation.now)
        )
    };
    fates.resize(total, Fate::NotTried);
    Ok(Tally {
        fates,
        survivors: survivors.iter().map(diff).collect(),
        warnings,
    })
}

impl Tally {
    pub fn write(&self, out: &mut dyn Write, spec: &str) -> io::Result<()> {
        let with = |fate| self.fates.iter().filter(|&&own| own == fate).count();
        self.survivors
            .iter()
            .try_for_each(|diff| writeln!(out, "survived: {diff}"))?;
        let (killed, slow, harmless, survived) = (
            with(Fate::Killed),
            with(Fate::TooSlow),
            with(Fate::Harmless),
            with(Fate::Survived),
        );
        let counted = count(killed + slow + harmless + survived, "mutant");
        writeln!(
            out,
            "{spec}: {counted}: {} killed ({slow} by time), {harmless} harmless, {survived} survived",
            killed + slow
        )?;
        writeln!(
            out,
            "  not counted: {} that do not compile, {} not tried",
            with(Fate::DoesNotCompile),
            with(Fate::NotTried)
        )?;
        if survived > 0 {
            writeln!(
                out,
                "Add a case that tells each survivor from the model, or mark it [[harmless]] in verify.toml, with the reason."
            )?;
        }
        Ok(())
    }
}
