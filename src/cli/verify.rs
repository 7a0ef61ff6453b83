//! `fairmark verify`, which tries what a spec claims, or grades its mutants.

use super::console::{self, Console};
use super::exit::Exit;
use super::options::RunningFlags;
use super::test_runner::{TestRunnerFlags, is_chosen, run_trials};
use crate::support::error::{Error, Result};
use crate::support::parallel::lock;
use crate::support::units::Time;
use crate::workflow::Listener;
use crate::workflow::verify::{
    Claim, Manifest, MutantChoice, Verifier, Workload, claims, grade_mutants, try_claim,
    unfailed_tests,
};
use libtest_mimic::{Arguments, Trial};
use std::path::Path;
use std::sync::{Arc, Mutex};

/// Prove a spec right: solutions, starter, samples and planted faults must get their marks
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairmark verify lab1 lab2
  fairmark verify lab1 fault::
  fairmark verify lab1 --mutants --budget 5min")]
pub struct Args {
    /// Specs, and perhaps after them a filter: only trials whose name holds it are run
    #[arg(required = true, value_name = "SPEC")]
    specs: Vec<String>,
    /// List the trials, and run none
    #[arg(long, conflicts_with = "mutants")]
    list: bool,
    /// The filter must be a trial's whole name
    #[arg(long)]
    exact: bool,
    /// Leave out the trials whose name holds this
    #[arg(long, value_name = "TEXT")]
    skip: Vec<String>,
    /// Store each sample's report as the expected one
    #[arg(long, conflicts_with = "mutants")]
    bless: bool,
    /// Grade small automatic changes of the model solutions, and list those that pass
    #[arg(long, help_heading = "Mutants")]
    mutants: bool,
    /// Try only this many
    #[arg(long, value_name = "N", requires = "mutants", help_heading = "Mutants")]
    sample: Option<usize>,
    /// Start no more after this long, such as 5min
    #[arg(long, value_name = "TIME")]
    #[arg(requires = "mutants", help_heading = "Mutants")]
    budget: Option<Time>,
    /// Decides their order, and so the sample
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[arg(requires = "mutants", help_heading = "Mutants")]
    seed: u64,
    #[command(flatten)]
    running: RunningFlags,
    #[command(flatten)]
    runner: TestRunnerFlags,
}

/// The trials add to it as they end.
#[derive(Default)]
struct Findings {
    warnings: Mutex<Vec<String>>,
    workload: Mutex<Workload>,
}

impl Args {
    pub fn run(mut self) -> Result<Exit> {
        let arguments = Arguments {
            filter: self.take_filter(),
            list: self.list,
            exact: self.exact,
            skip: self.skip.clone(),
            ..self.runner.arguments(self.running.threads())
        };

        let mut manifests = Vec::new();
        for path in &self.specs {
            manifests.push(Manifest::load(Path::new(path))?);
        }

        if self.mutants {
            self.grade_mutants(&manifests, &arguments)
        } else {
            self.try_claims(&manifests, &arguments)
        }
    }

    /// The last of several words is a filter, unless it looks like the path of a spec.
    fn take_filter(&mut self) -> Option<String> {
        let [_, .., last] = &self.specs[..] else {
            return None;
        };

        // The name of a mutant has a slash too.
        let looks_like_a_path = last.contains('/') && !last.contains(':') && !self.mutants;
        let is_spec = last.ends_with(".toml") || Path::new(last).join("spec.toml").exists();
        if is_spec || looks_like_a_path {
            return None;
        }
        self.specs.pop()
    }

    fn grade_mutants(&self, manifests: &[Manifest], arguments: &Arguments) -> Result<Exit> {
        let engine = self.running.engine_with_cache()?;
        let choice = MutantChoice {
            seed: self.seed,
            sample: self.sample,
            budget: self.budget,
            is_wanted: &|name| is_chosen(name, arguments),
        };

        let mut exit = Exit::Done;
        for manifest in manifests {
            let verifier = Verifier::start(&engine, manifest, manifests, &Console)?;
            let tally = grade_mutants(&verifier.job, manifest, &choice, &Console)?;
            console::print(|out| write!(out, "{tally}"))?;
            if tally.has_survivors() {
                exit = Exit::Failure;
            }
        }
        Ok(exit)
    }

    fn try_claims(&self, manifests: &[Manifest], arguments: &Arguments) -> Result<Exit> {
        let findings = Arc::default();
        let trials = self.trials(manifests, arguments, &findings)?;
        let is_any_chosen = trials.iter().any(|trial| !arguments.is_filtered_out(trial));
        if !is_any_chosen && !self.runner.as_test_target {
            return Err(nothing_to_verify(arguments.filter.as_deref()));
        }

        let conclusion = run_trials(arguments, trials)?;

        let workload = lock(&findings.workload);
        console::print(|out| write!(out, "{workload}"))?;

        let mut warnings = lock(&findings.warnings);
        warnings.extend(workload.warnings());
        if !self.list && arguments.filter.is_none() {
            warnings.extend(manifests.iter().flat_map(warnings_of_unfailed_tests));
        }
        warnings.sort();
        Console.warn_of(&warnings);

        if conclusion.has_failed() {
            return Ok(Exit::Failure);
        }
        Ok(Exit::Done)
    }

    /// A trial for each claim. A spec's answers are worked out only if one of its trials will run.
    fn trials(
        &self,
        manifests: &[Manifest],
        arguments: &Arguments,
        findings: &Arc<Findings>,
    ) -> Result<Vec<Trial>> {
        let engine = if self.list {
            None
        } else {
            Some(self.running.engine_with_cache()?)
        };
        let mut trials = Vec::new();

        for manifest in manifests {
            let claims = claims(manifest);
            let mut verifier = None;
            if let Some(engine) = &engine
                && claims.iter().any(|(name, _)| is_chosen(name, arguments))
            {
                let mut started = Verifier::start(engine, manifest, manifests, &Console)?;
                // The trials themselves fill the cores.
                started.job.threads = 1;
                verifier = Some(Arc::new(started));
            }

            for (name, claim) in claims {
                trials.push(self.trial(name, claim, verifier.clone(), Arc::clone(findings)));
            }
        }
        Ok(trials)
    }

    fn trial(
        &self,
        name: String,
        claim: Claim,
        verifier: Option<Arc<Verifier>>,
        findings: Arc<Findings>,
    ) -> Trial {
        let bless = self.bless;
        Trial::test(name, move || {
            let job = &verifier.as_ref().ok_or("this trial was not chosen")?.job;
            for warning in try_claim(&claim, job, bless, &findings.workload)? {
                lock(&findings.warnings).push(format!("{}: {warning}", job.expected.name));
            }
            Ok(())
        })
    }
}

fn nothing_to_verify(filter: Option<&str>) -> Error {
    Error::Usage(match filter {
        Some(filter) => format!(
            "`{filter}` is not a spec, and no trial's name matches it. --list shows the names"
        ),
        None => "there is nothing to verify. \
                 Give the spec a `reference`, or write a verify.toml beside it"
            .into(),
    })
}

fn warnings_of_unfailed_tests(manifest: &Manifest) -> Vec<String> {
    let spec = &manifest.spec.name;
    let warnings = unfailed_tests(manifest).into_iter().map(|test| {
        format!(
            "{spec}: nothing fails {test}, as far as verify.toml says. \
             Declare a sample or a fault that does"
        )
    });
    warnings.collect()
}
