//! `fairmark pack`, which writes a handout, a student repository or a Gradescope bundle.

use super::console::{self, Console};
use super::exit::Exit;
use super::options::RunningFlags;
use crate::support::error::{Error, Result};
use crate::support::units::{Size, Time};
use crate::workflow::pack::{Platform, Request, Supply, Target, pack};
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
    whom: Whom,
    /// A new folder, or a name that ends in .zip
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// The language of the starter files [default: cpp if the spec has it, else its first]
    #[arg(long)]
    language: Option<String>,
    /// Carry a Linux binary of fairmark: the running one, or the one at PATH. Gradescope always
    /// gets one
    #[arg(long, value_name = "PATH", require_equals = true)]
    binary: Option<Option<PathBuf>>,
    /// For CI: build fairmark from this git repository, and carry no binary
    #[arg(long, value_name = "URL", conflicts_with = "binary")]
    git: Option<String>,
    /// For CI: download a Linux binary of fairmark from here, and carry none
    #[arg(long, value_name = "URL", conflicts_with_all = ["binary", "git"])]
    binary_url: Option<String>,
    /// For Gradescope: the assignment's timeout there [default: 10min]
    #[arg(long, value_name = "TIME")]
    timeout: Option<Time>,
    /// For Gradescope: the assignment's memory there [default: 768MB]
    #[arg(long, value_name = "SIZE")]
    memory: Option<Size>,
    /// Pack it even if the reference lacks full marks
    #[arg(long)]
    anyway: bool,
    #[command(flatten)]
    running: RunningFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Whom {
    Student,
    Gradescope,
    Ci,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let request = Request {
            target: self.target()?,
            spec: self.spec,
            out: self.out,
            language: self.language,
            binary: self.binary.flatten(),
            anyway: self.anyway,
        };
        pack(&self.running.engine()?, &request, &Console)?;

        console::print(|out| writeln!(out, "Wrote {}", request.out.display()))?;
        Ok(Exit::Done)
    }

    fn supply(&self) -> Supply {
        match (&self.git, &self.binary_url) {
            (Some(url), _) => Supply::Git(url.clone()),
            (_, Some(url)) => Supply::Download(url.clone()),
            _ => Supply::Carried,
        }
    }

    fn target(&self) -> Result<Target> {
        let has_url = self.git.is_some() || self.binary_url.is_some();
        let has_platform = self.timeout.is_some() || self.memory.is_some();

        match self.whom {
            Whom::Student if !has_url && !has_platform => Ok(Target::Student {
                carries_binary: self.binary.is_some(),
            }),
            Whom::Ci if !has_platform => Ok(Target::Ci(self.supply())),
            Whom::Gradescope if !has_url => {
                let usual = Platform::default();
                Ok(Target::Gradescope(Platform {
                    timeout: self.timeout.unwrap_or(usual.timeout),
                    memory: self.memory.unwrap_or(usual.memory),
                }))
            }
            _ => {
                let problem = "--git and --binary-url go only with --for ci, \
                               and --timeout and --memory only with --for gradescope";
                Err(Error::Usage(problem.into()))
            }
        }
    }
}
