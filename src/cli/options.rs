//! The flags that several commands share.

use super::console::Console;
use crate::course::CourseFiles;
use crate::engine::{CacheSettings, Engine, Settings};
use crate::report::{Format, Showing};
use crate::results::Points;
use crate::sandbox::{Isolation, Layer};
use crate::support::error::{Error, Result};
use crate::support::parallel::cores;
use crate::support::units::Size;
use crate::workflow::{Listener, Marking};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
pub struct RunningFlags {
    /// How many programs to build or run at once [default: one per core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Where to keep builds, verdicts and dependencies between runs [default: ~/.cache]
    #[arg(long, value_name = "DIR")]
    cache_dir: Option<PathBuf>,
    /// How large the cache may grow
    #[arg(
        long,
        value_name = "SIZE",
        default_value = "2GiB",
        hide_short_help = true
    )]
    cache_size: Size,
    /// Build and run everything afresh, and keep nothing but the dependencies
    #[arg(long)]
    no_cache: bool,
    /// Do not look for the bug behind each failure, to see what that costs
    #[arg(long, hide = true)]
    no_diagnosis: bool,
    #[command(flatten)]
    isolation: IsolationFlags,
}

impl RunningFlags {
    pub fn engine(&self) -> Result<Engine> {
        start_engine(self.settings())
    }

    /// Students run their own code, so they are never refused for want of isolation.
    pub fn engine_for_own_work(&self) -> Result<Engine> {
        let mut settings = self.settings();
        settings.isolation.may_be_unconfined = true;
        start_engine(settings)
    }

    /// Faults and mutants share most of their builds with the model, and a server's hidden checks
    /// share them with the public ones. So this one has a cache even under `--no-cache`, which goes
    /// when the run ends.
    pub fn engine_with_cache(&self) -> Result<Engine> {
        let mut settings = self.settings();
        settings.cache.or_temporary = true;
        start_engine(settings)
    }

    pub fn threads(&self) -> usize {
        match self.jobs {
            Some(jobs) => jobs.into(),
            None => cores(),
        }
    }

    fn settings(&self) -> Settings {
        let folder = self.cache_dir.clone().or_else(default_cache_folder);
        let mut cache = CacheSettings::default();
        if !self.no_cache {
            cache.lasting = folder.clone().map(|folder| (folder, self.cache_size));
        }

        Settings {
            threads: self.threads(),
            cache,
            libraries: folder,
            diagnoses: !self.no_diagnosis,
            isolation: self.isolation.isolation(),
        }
    }
}

fn start_engine(settings: Settings) -> Result<Engine> {
    let engine = Engine::new(settings)?;
    if let Some(warning) = engine.warning() {
        Console.warn(warning);
    }
    Ok(engine)
}

pub fn default_cache_folder() -> Option<PathBuf> {
    absolute_path_in("XDG_CACHE_HOME").or_else(|| Some(absolute_path_in("HOME")?.join(".cache")))
}

/// Where a student's credentials are kept.
pub fn config_folder() -> Result<PathBuf> {
    let home = absolute_path_in("HOME").map(|home| home.join(".config"));
    let problem = "there is no folder to keep a credential in. Set HOME or XDG_CONFIG_HOME";
    absolute_path_in("XDG_CONFIG_HOME")
        .or(home)
        .ok_or(Error::Usage(problem.into()))
}

fn absolute_path_in(variable: &str) -> Option<PathBuf> {
    let path = PathBuf::from(std::env::var_os(variable)?);
    path.is_absolute().then_some(path)
}

#[derive(clap::Args)]
pub struct IsolationFlags {
    /// Go on even if this machine cannot keep student code away from your files
    #[arg(long)]
    unconfined: bool,
    /// Leave these layers of the sandbox off, to see how another kind of host behaves
    #[arg(long, value_name = "LAYER", value_enum, value_delimiter = ',')]
    #[arg(env = "FAIRMARK_WITHOUT", hide = true)]
    without: Vec<Layer>,
    /// Start each program and build each source the plain way, to compare
    #[arg(long, hide = true)]
    no_shortcuts: bool,
}

impl IsolationFlags {
    pub fn isolation(&self) -> Isolation {
        Isolation {
            without: self.without.clone(),
            may_be_unconfined: self.unconfined,
            shuns_shortcuts: self.no_shortcuts,
        }
    }
}

#[derive(clap::Args)]
pub struct PrintingFlags {
    /// Run only this test or this check, and the tests that it needs; may be repeated
    #[arg(long, value_name = "NAME")]
    pub test: Vec<String>,
    /// Explain every check that fails, and not only the smallest of each cause
    #[arg(long)]
    all_failures: bool,
    /// How to print the results
    #[arg(long, value_enum, default_value = "text")]
    pub format: Format,
    /// Exit with 1 if a score that is shown is below this many points, and only then
    #[arg(long, value_name = "N")]
    pub fail_under: Option<Points>,
}

impl PrintingFlags {
    pub fn showing(&self) -> Showing {
        Showing {
            is_all: self.all_failures,
            names: self.test.clone(),
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Course")]
pub struct CourseFlags {
    /// A CSV file of the class, to list who handed in nothing. A regrade into the same --out
    /// remembers it
    #[arg(long, value_name = "CSV")]
    roster: Option<PathBuf>,
    /// The deadline, late penalty, extensions and adjustments. A regrade into the same --out
    /// remembers it
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// A course.toml, for its roster, its policy and its late days. A regrade into the same --out
    /// remembers it
    #[arg(long, value_name = "PATH")]
    course: Option<PathBuf>,
    /// A sheet of hand marks, comments and overrides; may be repeated. The --out folder keeps them
    #[arg(long, value_name = "CSV")]
    marking: Vec<PathBuf>,
    /// Show students how the hidden tests went and what was marked by hand, and so their whole
    /// score, but never a hidden input or answer. The --out folder remembers it until
    /// --reveal=false
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true")]
    reveal: Option<bool>,
}

impl CourseFlags {
    pub fn marking(self) -> Marking {
        Marking {
            files: CourseFiles {
                policy: self.policy,
                roster: self.roster,
                course: self.course,
            },
            sheets: self.marking,
            reveal: self.reveal,
        }
    }
}
