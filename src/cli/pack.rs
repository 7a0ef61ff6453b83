//! `fairmark pack`

use super::options::Running;
use super::{Exit, console};
use crate::engine::Session;
use crate::spec::Spec;
use crate::support::error::{Error, Result};
use crate::support::text;
use crate::support::units::{Size, Time};
use crate::workflow::pack::{self, Platform};
use std::path::PathBuf;

/// Write the student's handout, a student repository with CI, or a Gradescope autograder
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairmark pack lab1 --for student --binary --out handout.zip
  fairmark pack lab1 --for ci --out template-repository
  fairmark pack lab1 --for gradescope --out autograder.zip")]
pub struct Args {
    /// A folder with spec.toml, or that file
    spec: PathBuf,
    /// Whom it is for
    #[arg(long = "for", value_enum, value_name = "WHOM")]
    target: Target,
    /// A new folder, or a name that ends in .zip
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// The language of the starter files [default: cpp if the spec has it, else its first]
    #[arg(long)]
    language: Option<String>,
    /// Carry a Linux binary of fairmark: the running one, or the one at PATH. Gradescope always gets one
    #[arg(long, value_name = "PATH", require_equals = true)]
    binary: Option<Option<PathBuf>>,
    /// For CI: build fairmark from this git repository, and carry no binary
    #[arg(long, value_name = "URL", conflicts_with = "binary")]
    git: Option<String>,
    /// For Gradescope: the assignment's timeout there [default: 10min]
    #[arg(long, value_name = "TIME")]
    timeout: Option<Time>,
    /// For Gradescope: the assignment's memory there [default: 768MB]
    #[arg(long, value_name = "SIZE")]
    memory: Option<Size>,
    #[command(flatten)]
    running: Running,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Target {
    Student,
    Gradescope,
    Ci,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        if (self.git.is_some() && self.target != Target::Ci)
            || ((self.timeout.is_some() || self.memory.is_some())
                && self.target != Target::Gradescope)
        {
            return Err(Error::Usage(
                "--git goes only with --for ci, and --timeout and --memory only with --for gradescope".into(),
            ));
        }
        let spec = Spec::load(&self.spec)?;
        let named = |name: &str| {
            spec.languages
                .iter()
                .find(|language| language.language.to_string() == name)
        };
        let language = match &self.language {
            Some(name) => named(name).ok_or_else(|| {
                Error::Usage(format!(
                    "the spec has no language `{name}`: {}",
                    text::suggest(name, spec.languages.iter().map(|own| own.language.name()))
                ))
            })?,
            None => named("cpp").unwrap_or(&spec.languages[0]),
        };
        let binary = || pack::portable_binary(self.binary.clone().flatten().as_deref());
        let settings = self.running.settings(spec.secrets());
        let workshop = settings.workshop(spec.build_limits, &console::warn)?;
        let session = Session::open(&spec, &workshop, &[], settings.jobs, &console::warn)?;
        let expected = &session.expected;
        if let Some(fault) = expected
            .checks()
            .find_map(|check| check.task.case.as_ref().err())
        {
            return Err(Error::Grader(format!(
                "the reference's answers cannot be worked out: {fault}"
            )));
        }
        let scratch = workshop.sandbox.scratch();
        let handout = |carries: bool| {
            pack::for_student(
                expected,
                language,
                &spec.handout,
                carries.then(binary).transpose()?,
                scratch,
            )
        };
        if self.target != Target::Gradescope {
            let reference = session.reference.as_ref().map(|reference| &reference.files);
            pack::giveaways(expected, language, &spec.handout, reference)
                .iter()
                .for_each(|line| console::warn(line));
        }
        match self.target {
            Target::Student => pack::write(&self.out, &handout(self.binary.is_some())?)?,
            Target::Ci => pack::write(
                &self.out,
                &pack::for_ci(handout(self.git.is_none())?, language, self.git.as_deref()),
            )?,
            Target::Gradescope => {
                let (files, warnings) = pack::for_gradescope(
                    expected.clone(),
                    &Platform {
                        timeout: self.timeout.unwrap_or(Time::secs(600)),
                        memory: self.memory.unwrap_or(Size(768_000_000)),
                    },
                    binary()?,
                    scratch,
                )?;
                warnings.iter().for_each(|warning| console::warn(warning));
                pack::write_zip(&self.out, &files)?;
            }
        }
        console::print(|out| writeln!(out, "Wrote {}", self.out.display()))?;
        Ok(Exit::Done)
    }
}
