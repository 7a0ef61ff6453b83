//! Grades mutants of the model solutions, and finds those that every check lets through.

use super::manifest::{Harmless, Manifest, Model};
use super::tally::{MutantOutcome, Tally};
use crate::engine::Job;
use crate::engine::frozen::Task;
use crate::language::syntax::{Mutation, mutations};
use crate::results::{Status, Verdict};
use crate::store::Blob;
use crate::support::error::{Error, Result};
use crate::support::parallel;
use crate::support::stop::Stop;
use crate::support::text::escape;
use crate::support::units::Time;
use crate::workflow::listener::Listener;
use std::time::Duration;

/// A mutant may use this many times the model's CPU time, and a second or two more, before it is
/// taken to be looping.
const PATIENCE: u32 = 20;

/// Times that differ by less than this count as equal, so that the order of tasks is steady.
const TIME_STEP: Duration = Duration::from_millis(50);

/// Which mutants to grade.
pub struct MutantChoice<'a> {
    /// Decides their order.
    pub seed: u64,
    /// Only so many are tried.
    pub sample: Option<usize>,
    /// None is started after this long.
    pub budget: Option<Time>,
    /// Picks by name: `MODEL/FILE:LINE`.
    pub is_wanted: &'a dyn Fn(&str) -> bool,
}

/// A model, with the tasks that its mutants must get through.
struct Original<'a> {
    model: &'a Model,
    /// The cheapest is first.
    tasks: Vec<Task>,
}

struct Mutant<'a> {
    original: &'a Original<'a>,
    file: &'a str,
    mutation: Mutation,
}

pub fn grade_mutants(
    job: &Job,
    manifest: &Manifest,
    choice: &MutantChoice,
    listener: &dyn Listener,
) -> Result<Tally> {
    let originals = originals(job, manifest)?;
    let mut mutants = Vec::new();
    for original in &originals {
        mutants.extend(original.mutants()?);
    }
    listener.warn_of(&stale_entries(&manifest.harmless, &mutants));

    mutants.retain(|mutant| (choice.is_wanted)(&mutant.name()));
    let wanted = mutants.len();
    let mut random = oorandom::Rand64::new(choice.seed.into());
    mutants.sort_by_cached_key(|_| random.rand_u64());
    mutants.truncate(choice.sample.unwrap_or(wanted));

    let budget = match choice.budget {
        Some(time) => Stop::after(time.0),
        None => Stop::without_deadline(),
    };
    let progress = listener.begin("mutants", mutants.len());
    let outcomes = parallel::map(&mutants, job.threads, |mutant| {
        let outcome = match budget.check() {
            Ok(()) => mutant.grade(job, &manifest.harmless),
            Err(_) => Ok(MutantOutcome::NotTried),
        };
        progress(1);
        outcome
    });
    let mut outcomes = outcomes.into_iter().collect::<Result<Vec<_>>>()?;

    let survivors = diffs_of_survivors(&mutants, &outcomes);
    outcomes.resize(wanted, MutantOutcome::NotTried);
    Ok(Tally {
        spec: manifest.spec.name.clone(),
        outcomes,
        survivors,
    })
}

/// The models, or the reference if there are none.
fn originals<'a>(job: &Job, manifest: &'a Manifest) -> Result<Vec<Original<'a>>> {
    let mut models: Vec<&Model> = manifest.models.iter().collect();
    if models.is_empty() {
        models.extend(&manifest.reference);
    }
    if models.is_empty() {
        let help = "Give the spec a `reference`, or verify.toml `models`";
        return Err(Error::Usage(format!(
            "there is no solution to change. {help}"
        )));
    }

    models
        .into_iter()
        .map(|model| Original::measure(job, model))
        .collect()
}

impl<'a> Original<'a> {
    /// Runs the model's tasks, to order them and to give them CPU limits that a loop soon reaches.
    fn measure(job: &Job, model: &'a Model) -> Result<Original<'a>> {
        let builder = job.builder(model.track.clone(), model.files.clone());
        let tasks: Vec<&Task> = job.expected.tasks_in(&model.track.language).collect();
        let outcomes = parallel::map(&tasks, job.threads, |task| {
            job.judge().judge(&builder, task)
        });

        let mut timed = Vec::new();
        for (task, outcome) in tasks.into_iter().zip(outcomes) {
            if let Some(failure) = outcome.first_failure() {
                let (model, task, reason) = (&model.name, task.name(), &failure.reason);
                return Err(Error::Usage(format!(
                    "the model {model} fails {task} before it is changed: {reason}"
                )));
            }

            let mut task = task.clone();
            let patience = Time::secs((outcome.usage.cpu * PATIENCE).as_secs() + 2);
            task.procedure.limits.cpu = task.procedure.limits.cpu.min(patience);
            timed.push((task, outcome.usage.cpu));
        }

        // Source rules come last, since they cannot tell a mutant that does not compile. Of the
        // others, a sanitized build costs most.
        timed.sort_by_key(|(task, cpu)| {
            let is_source_rule = task.procedure.program.is_none();
            (
                is_source_rule,
                task.procedure.sanitize,
                cpu.as_millis() / TIME_STEP.as_millis(),
            )
        });
        let tasks = timed.into_iter().map(|(task, _)| task).collect();
        Ok(Original { model, tasks })
    }

    fn mutants(&self) -> Result<Vec<Mutant<'_>>> {
        let mut mutants = Vec::new();
        let Some(grammar) = self.model.track.language.grammar() else {
            return Ok(mutants);
        };

        for (file, blob) in &self.model.files {
            let mut cases = self.tasks.iter().filter_map(Task::case);
            if cases.any(|case| case.takes_as_tests(file)) {
                continue;
            }
            for mutation in mutations(grammar, blob.text()?) {
                mutants.push(Mutant {
                    original: self,
                    file,
                    mutation,
                });
            }
        }
        Ok(mutants)
    }
}

impl Mutant<'_> {
    fn name(&self) -> String {
        format!(
            "{}/{}:{}",
            self.original.model.name, self.file, self.mutation.line
        )
    }

    /// Whether it is the form `now` of the entry's line.
    fn is(&self, entry: &Harmless, now: &str) -> bool {
        self.file == entry.file
            && self.mutation.was == entry.was.trim()
            && self.mutation.now == now.trim()
    }

    fn is_listed_in(&self, entry: &Harmless) -> bool {
        entry.now.iter().any(|now| self.is(entry, now))
    }

    fn grade(&self, job: &Job, harmless: &[Harmless]) -> Result<MutantOutcome> {
        let Some(failure) = self.first_failure(job) else {
            if harmless.iter().any(|entry| self.is_listed_in(entry)) {
                return Ok(MutantOutcome::Harmless);
            }
            return Ok(MutantOutcome::Survived);
        };

        match failure.status() {
            Status::GraderError => {
                let (name, reason) = (self.name(), failure.reason);
                Err(Error::Grader(format!(
                    "cannot grade the mutant at {name}: {reason}"
                )))
            }
            Status::BuildFailed => Ok(MutantOutcome::DoesNotCompile),
            Status::CpuLimit => Ok(MutantOutcome::TooSlow),
            _ => Ok(MutantOutcome::Killed),
        }
    }

    fn first_failure(&self, job: &Job) -> Option<Verdict> {
        let _in_span = tracing::info_span!("mutant", at = %escape(self.name())).entered();
        let model = self.original.model;
        let mut files = model.files.clone();
        files.insert(self.file.into(), Blob::new(&self.mutation.text));
        let builder = job.builder(model.track.clone(), files);

        for task in &self.original.tasks {
            if let Some(failure) = job.judge().judge(&builder, task).first_failure() {
                return Some(failure.clone());
            }
        }
        None
    }
}

fn stale_entries(harmless: &[Harmless], mutants: &[Mutant]) -> Vec<String> {
    let mut warnings = Vec::new();
    for entry in harmless {
        for now in &entry.now {
            if !mutants.iter().any(|mutant| mutant.is(entry, now)) {
                let (file, now) = (&entry.file, escape(now));
                warnings.push(format!(
                    "no mutant of {file} is `{now}`, so its [[harmless]] entry is stale"
                ));
            }
        }
    }
    warnings
}

/// In the order of their places in the models.
fn diffs_of_survivors(mutants: &[Mutant], outcomes: &[MutantOutcome]) -> Vec<String> {
    let mut survivors = Vec::new();
    for (mutant, outcome) in mutants.iter().zip(outcomes) {
        if *outcome == MutantOutcome::Survived {
            survivors.push(mutant);
        }
    }
    survivors.sort_by_key(|mutant| {
        (
            &mutant.original.model.name,
            mutant.file,
            mutant.mutation.line,
        )
    });

    let diffs = survivors.iter().map(|mutant| {
        let (was, now) = (escape(&mutant.mutation.was), escape(&mutant.mutation.now));
        format!("{}\n  - {was}\n  + {now}", mutant.name())
    });
    diffs.collect()
}
