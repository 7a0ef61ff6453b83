//! Flags that several commands share.

use super::console;
use crate::course::{Course, OutFolder};
use crate::engine::Settings;
use crate::report;
pub use crate::report::Format;
use crate::results::{Points, Results, Reveal};
use crate::sandbox::Layer;
use crate::support::error::{Context, Result};
use crate::support::units::Size;
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
pub struct Running {
    /// How many programs to build or run at once [default: one per core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Where to keep builds and verdicts between runs [default: ~/.cache]
    #[arg(long, value_name = "DIR")]
    cache_dir: Option<PathBuf>,
    /// How large the cache may be when a run ends
    #[arg(
        long,
        value_name = "SIZE",
        default_value = "2GiB",
        hide_short_help = true
    )]
    cache_size: Size,
    /// Build and run everything afresh, and keep nothing
    #[arg(long)]
    no_cache: bool,
    #[command(flatten)]
    isolation: Isolation,
}

#[derive(clap::Args)]
pub struct Isolation {
    /// Go on even if this machine cannot keep student code away from your files
    #[arg(long)]
    unconfined: bool,
    /// Leave these layers of the sandbox off, to see how another kind of host behaves
    #[arg(
        long,
        value_name = "LAYER",
        value_enum,
        value_delimiter = ',',
        env = "FAIRMARK_WITHOUT",
        hide = true
    )]
    without: Vec<Layer>,
}

impl Isolation {
    pub fn isolation(&self) -> crate::sandbox::Isolation {
        crate::sandbox::Isolation {
            without: self.without.clone(),
            may_be_unconfined: self.unconfined,
        }
    }
}

impl Running {
    pub fn settings(&self, secrets: Vec<PathBuf>) -> Settings {
        let from = |variable: &str| {
            std::env::var_os(variable)
                .map(PathBuf::from)
                .filter(|path| path.is_absolute())
        };
        let folder = self
            .cache_dir
            .clone()
            .or(from("XDG_CACHE_HOME"))
            .or(from("HOME").map(|home| home.join(".cache")));
        Settings {
            isolation: self.isolation.isolation(),
            secrets,
            stop: crate::support::stop::Stop::without_deadline(),
            jobs: self.jobs.map_or_else(
                || std::thread::available_parallelism().map_or(1, usize::from),
                usize::from,
            ),
            cache: folder
                .filter(|_| !self.no_cache)
                .map(|folder| (folder, self.cache_size)),
        }
    }
}

#[derive(clap::Args)]
pub struct Printing {
    /// Run only this test and those that it needs; may be repeated
    #[arg(long, value_name = "NAME")]
    pub test: Vec<String>,
    /// How to print the results
    #[arg(long, value_enum, default_value = "text")]
    pub format: Format,
    /// Exit with 1 if a score that is shown is below this many points, and only then
    #[arg(long, value_name = "N")]
    pub fail_under: Option<Points>,
}

impl Format {
    pub(super) fn print(self, results: &Results) -> Result<()> {
        console::print(|out| self.write(out, results))?;
        let append = |variable: &str, text: fn(&Results) -> String| match std::env::var_os(variable)
            .filter(|path| self == Format::Github && !path.is_empty())
        {
            Some(path) => std::fs::File::options()
                .append(true)
                .create(true)
                .open(path)
                .and_then(|mut file| file.write_all(text(results).as_bytes()))
                .or_grader(format_args!("write to {variable}")),
            None => Ok(()),
        };
        append("GITHUB_STEP_SUMMARY", report::github::summary)
            .and_then(|()| append("GITHUB_OUTPUT", report::github::outputs))
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Course")]
pub struct Marking {
    /// A CSV file of the class, to list who handed in nothing. A regrade into the same --out remembers it
    #[arg(long, value_name = "CSV")]
    roster: Option<PathBuf>,
    /// The deadline, late penalty, extensions and adjustments. A regrade into the same --out remembers it
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// Show students how the hidden tests went, and so their whole score, but never a hidden input or answer. The --out folder remembers it until --reveal=false
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    reveal: Option<bool>,
}

impl Marking {
    pub fn course(&self, earlier: Option<&Results>) -> Result<Course> {
        Course::load(self.policy.clone(), self.roster.clone(), earlier)
    }

    pub fn reveal(&self) -> Reveal {
        if self.reveal == Some(true) {
            Reveal::Outcomes
        } else {
            Reveal::Nothing
        }
    }

    /// Saves, tells what changed, and gives all the results that the folder now holds.
    pub fn save(
        &self,
        out: &OutFolder,
        results: Results,
        course: &Course,
        jobs: usize,
    ) -> Result<Results> {
        let (whole, warnings, changes) = out.save(results, course, self.reveal, jobs)?;
        warnings.iter().for_each(|warning| console::warn(warning));
        changes.iter().for_each(|change| console::note(change));
        Ok(whole)
    }
}
