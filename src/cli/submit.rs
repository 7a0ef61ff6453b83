//! `fairmark submit`

use super::handout::Handout;
use super::options::Running;
use super::{Exit, console};
use crate::build::{self, Builder};
use crate::course::tokens::REQUEST_FILE;
use crate::intake;
use crate::results::{Status, Verdict};
use crate::store::Blob;
use crate::support::error::{Error, Result};
use crate::support::parallel;
use crate::support::text;
use crate::workflow::pack;
use std::path::PathBuf;

/// Check that your files are there and build, and write the archive to hand in
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  fairmark submit\n  fairmark submit --release --out ~/lab1.zip"
)]
pub struct Args {
    /// The handout, or any folder in it
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// The zip to write [default: hand-in.zip in the handout]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Ask Gradescope to spend a release token on this hand-in
    #[arg(long)]
    release: bool,
    /// Write the archive even if a file is missing or does not build
    #[arg(long)]
    anyway: bool,
    #[command(flatten)]
    running: Running,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        let handout = Handout::find(&self.dir)?;
        let out = self
            .out
            .clone()
            .unwrap_or(handout.folder.join(intake::ARCHIVE));
        if out.extension().is_none_or(|end| end != "zip") {
            return Err(Error::in_file(&out, "the archive's name must end in .zip"));
        }
        if self.release && !handout.expected.has_release_checks() {
            return Err(Error::Usage(
                "this assignment has no release tests, so leave --release out".into(),
            ));
        }
        let work =
            intake::open(&handout.hand_in(), &handout.expected.languages).map_err(Error::Usage)?;
        work.notes.iter().for_each(|note| console::note(note));
        let (workshop, jobs) = handout.workshop(&self.running)?;
        let (language, mut files) = (work.language, work.files);
        let builder = Builder::new(&workshop, language, files.clone());
        let is_left_out = |source: &String| {
            language.optional.contains(source)
                && !files
                    .keys()
                    .any(|name| crate::language::matches(source, name))
        };
        let programs: Vec<&String> = language
            .programs
            .iter()
            .filter(|(_, program)| !program.sources.iter().any(is_left_out))
            .map(|(name, _)| name)
            .collect();
        let mut problems: Vec<Verdict> = language
            .lacking(&files)
            .map(|name| build::missing(name))
            .collect();
        for problem in parallel::map(&programs, jobs, |name| builder.build(name, false).err())
            .into_iter()
            .flatten()
        {
            if !problems
                .iter()
                .any(|known| known.summary == problem.summary)
            {
                problems.push(*problem);
            }
        }
        console::print(|out| {
            problems.iter().try_for_each(|problem| {
                writeln!(out, "✗ {}", problem.feedback().replace('\n', "\n    "))
            })
        })?;
        if !problems.is_empty() && !self.anyway {
            console::print(|out| {
                writeln!(
                    out,
                    "Nothing was written. Mend that, or give --anyway to hand in your work as it is."
                )
            })?;
            return Ok(
                if problems
                    .iter()
                    .any(|problem| problem.status == Status::GraderError)
                {
                    Exit::Withheld
                } else {
                    Exit::Failure
                },
            );
        }
        files.extend(self.release.then(|| (REQUEST_FILE.into(), Blob::new(""))));
        pack::write_zip(&out, &files)?;
        console::print(|to| {
            writeln!(
                to,
                "Wrote {} with {}. Upload it to hand it in.",
                out.display(),
                text::list(files.keys())
            )
        })?;
        Ok(Exit::Done)
    }
}
