//! `fairmark verify`

use super::options::Running;
use super::{Exit, console};
use crate::build::Workshop;
use crate::engine::{Session, Settings};
use crate::spec::Spec;
use crate::support::error::{Context, Error, Result};
use crate::support::parallel::lock;
use crate::support::units::Time;
use crate::workflow::verify::{self, Claim, Hunt, Manifest};
use libtest_mimic::{Arguments, ColorSetting, Conclusion, FormatSetting, Trial};
use std::io::Read;
use std::os::fd::AsRawFd;
use std::path::Path;
use std::sync::{Mutex, OnceLock, mpsc};

/// Prove a spec right: solutions, starter, samples and planted faults must get their marks
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  fairmark verify lab1 lab2\n  fairmark verify lab1 fault::\n  fairmark verify lab1 --mutants --budget 5min"
)]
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
    #[arg(
        long,
        value_name = "TIME",
        requires = "mutants",
        help_heading = "Mutants"
    )]
    budget: Option<Time>,
    /// Decides their order, and so the sample
    #[arg(
        long,
        value_name = "N",
        default_value_t = 0,
        requires = "mutants",
        help_heading = "Mutants"
    )]
    seed: u64,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    runner: TestRunner,
}

/// What `cargo test` and `cargo nextest` pass to a test target.
#[derive(clap::Args)]
struct TestRunner {
    /// A filter is meant for all targets, so it is no error if it matches nothing here.
    #[arg(long, hide = true)]
    as_test_target: bool,
    #[arg(long, hide = true)]
    ignored: bool,
    #[arg(long, hide = true, aliases = ["no-capture", "show-output", "include-ignored"], action = clap::ArgAction::Count)]
    nocapture: u8,
    #[arg(long, short, hide = true)]
    quiet: bool,
    #[arg(long, hide = true)]
    test_threads: Option<std::num::NonZeroUsize>,
    #[arg(long, hide = true)]
    format: Option<FormatSetting>,
    #[arg(long, hide = true)]
    color: Option<ColorSetting>,
}

/// A spec, and what is set up for it when the first of its trials runs.
struct Subject {
    spec: Spec,
    manifest: Manifest,
    workshop: OnceLock<Result<Workshop>>,
}

impl Subject {
    fn session(&self, settings: &Settings) -> Result<Session<'_>> {
        // Faults and mutants share most of their builds with the model, so there is a cache even under --no-cache.
        let workshop = self.workshop.get_or_init(|| {
            settings
                .workshop(self.spec.build_limits, &console::warn)
                .map(Workshop::with_some_cache)
        });
        Session::open(
            &self.spec,
            workshop.as_ref().map_err(Error::clone)?,
            &[],
            settings.jobs,
            &console::warn,
        )
    }
}

impl Args {
    pub(super) fn run(mut self) -> Result<Exit> {
        let is_spec = |word: &String| {
            word.ends_with(".toml")
                || Path::new(word).join("spec.toml").exists()
                || (word.contains('/') && !word.contains(':') && !self.mutants)
        };
        let several = self.specs.len() > 1;
        let filter = self.specs.pop_if(|last| several && !is_spec(last));
        let load = |path: &String| {
            let spec = Spec::load(Path::new(path))?;
            Ok(Subject {
                manifest: Manifest::load(&spec)?,
                spec,
                workshop: OnceLock::new(),
            })
        };
        let subjects: Vec<Subject> = self.specs.iter().map(load).collect::<Result<_>>()?;
        let secrets = subjects.iter().flat_map(|subject| {
            subject
                .spec
                .secrets()
                .into_iter()
                .chain(subject.manifest.secrets.clone())
        });
        let settings = self.running.settings(secrets.collect());
        let arguments = Arguments {
            filter,
            list: self.list,
            exact: self.exact,
            skip: self.skip.clone(),
            ignored: self.runner.ignored,
            quiet: self.runner.quiet,
            format: self.runner.format,
            color: self.runner.color,
            test_threads: Some(self.runner.test_threads.map_or(settings.jobs, usize::from)),
            ..Arguments::default()
        };
        if self.mutants {
            self.hunt(&subjects, &settings, &arguments)
        } else {
            self.try_claims(&subjects, &settings, &arguments)
        }
    }

    fn hunt(
        &self,
        subjects: &[Subject],
        settings: &Settings,
        arguments: &Arguments,
    ) -> Result<Exit> {
        let is_wanted = |name: &str| !arguments.is_filtered_out(&Trial::test(name, || Ok(())));
        let hunt = Hunt {
            seed: self.seed,
            sample: self.sample,
            budget: self.budget,
            is_wanted: &is_wanted,
        };
        let mut exit = Exit::Done;
        for subject in subjects {
            let tally = verify::hunt(
                &subject.session(settings)?,
                &subject.manifest,
                &hunt,
                |total| {
                    let bar = console::progress_bar("mutants", total);
                    move || bar.inc(1)
                },
            )?;
            tally
                .warnings
                .iter()
                .for_each(|warning| console::warn(warning));
            console::print(|out| tally.write(out, &subject.spec.name))?;
            exit = if tally.survivors.is_empty() {
                exit
            } else {
                Exit::Failure
            };
        }
        Ok(exit)
    }

    fn try_claims(
        &self,
        subjects: &[Subject],
        settings: &Settings,
        arguments: &Arguments,
    ) -> Result<Exit> {
        // A trial must own all that it uses, and a session borrows. So a trial only asks for its claim to be tried.
        let (ask, asked) = mpsc::channel::<(usize, mpsc::Sender<Result<(), String>>)>();
        let mut claims: Vec<(usize, Claim)> = Vec::new();
        let mut trials = Vec::new();
        for (owner, subject) in subjects.iter().enumerate() {
            for (name, claim) in verify::claims(&subject.spec, &subject.manifest) {
                let (ask, index) = (ask.clone(), claims.len());
                claims.push((owner, claim));
                trials.push(Trial::test(name, move || {
                    let (reply, answer) = mpsc::channel();
                    ask.send((index, reply))?;
                    Ok(answer.recv()??)
                }));
            }
        }
        drop(ask);
        let chosen = |owner| {
            trials
                .iter()
                .zip(&claims)
                .any(|(trial, claim)| claim.0 == owner && !arguments.is_filtered_out(trial))
        };
        if !(0..subjects.len()).any(chosen) && !self.runner.as_test_target {
            return Err(Error::Usage(match &arguments.filter {
                Some(filter) => {
                    format!("`{filter}` is not a spec, and no trial's name matches it. --list shows the names")
                }
                None => {
                    "there is nothing to verify. Give the spec a `reference`, or write a verify.toml beside it".into()
                }
            }));
        }
        let open = |(owner, subject)| {
            (chosen(owner) && !self.list)
                .then(|| Subject::session(subject, settings))
                .transpose()
        };
        let mut sessions: Vec<Option<Session>> = subjects
            .iter()
            .enumerate()
            .map(open)
            .collect::<Result<_>>()?;
        // The trials themselves fill the cores.
        sessions
            .iter_mut()
            .flatten()
            .for_each(|session| session.jobs = 1);
        let warnings = Mutex::new(Vec::new());
        let try_out = |index: usize| {
            let (owner, claim) = &claims[index];
            let found = claim.try_out(
                &subjects[*owner].spec,
                sessions[*owner].as_ref().ok_or("its spec is not open")?,
                self.bless,
            )?;
            lock(&warnings).extend(
                found
                    .into_iter()
                    .map(|warning| format!("{}: {warning}", subjects[*owner].spec.name)),
            );
            Ok(())
        };
        let try_out = &try_out;
        let conclusion = std::thread::scope(|scope| {
            scope.spawn(move || {
                asked.into_iter().for_each(|(index, reply)| {
                    drop(scope.spawn(move || reply.send(try_out(index))))
                })
            });
            run_trials(arguments, trials)
        })?;
        let mut warnings = std::mem::take(&mut *lock(&warnings));
        for Subject { spec, manifest, .. } in subjects
            .iter()
            .filter(|_| !self.list && arguments.filter.is_none())
        {
            let unfailed = verify::unfailed_tests(spec, manifest).into_iter();
            warnings.extend(unfailed.map(|test| {
                format!(
                    "{}: nothing fails {test}, as far as verify.toml says. Declare a sample or a fault that does",
                    spec.name
                )
            }));
        }
        warnings.sort();
        warnings.iter().for_each(|warning| console::warn(warning));
        Ok(if conclusion.has_failed() {
            Exit::Failure
        } else {
            Exit::Done
        })
    }
}

/// libtest-mimic panics if it cannot write, as under `| head`. So it writes to a pipe of ours, which is always read.
fn run_trials(arguments: &Arguments, trials: Vec<Trial>) -> Result<Conclusion> {
    let (mut reader, writer) = std::io::pipe().or_grader("make a pipe")?;
    // The stream that it is passed on to strips the colour where there is no terminal.
    let color = arguments
        .color
        .filter(|color| *color == ColorSetting::Never)
        .or(Some(ColorSetting::Always));
    let arguments = Arguments {
        logfile: Some(format!("/dev/fd/{}", writer.as_raw_fd())),
        color,
        ..arguments.clone()
    };
    let pass_on = std::thread::spawn(move || {
        // One stream for all of it, since a piece may end inside a colour code or a character.
        let printed = console::print(|out| {
            let mut piece = [0; 4096];
            while let count @ 1.. = reader.read(&mut piece)? {
                out.write_all(&piece[..count]).and_then(|()| out.flush())?;
            }
            Ok(())
        });
        let _ = std::io::copy(&mut reader, &mut std::io::sink());
        printed
    });
    let conclusion = libtest_mimic::run(&arguments, trials);
    drop(writer);
    pass_on.join().unwrap_or(Ok(())).map(|()| conclusion)
}
