//! `fairmark new`, which writes an assignment or a course to start from.

use super::console::{self, Console};
use super::exit::Exit;
use super::options::RunningFlags;
use crate::language::{BUILT_IN, Language};
use crate::results::Points;
use crate::support::error::{Error, Result};
use crate::support::text::count;
use crate::workflow::import::{Imported, import};
use crate::workflow::sample_course;
use crate::workflow::scaffold::{Style, scaffold};
use clap::builder::PossibleValuesParser;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Write a small working assignment to start from, or make one of the tests that you have
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairmark new lab1 --language python --style call
  fairmark grade lab1 --class lab1/submissions
  fairmark new lab2 --from autograder.zip
  fairmark new cs101 --around lab1")]
pub struct Args {
    /// A folder that does not exist yet, or is empty. A course's may hold its assignments
    dir: PathBuf,
    /// The language that students write in
    #[arg(long, default_value = BUILT_IN[0].name, value_parser = language_names())]
    language: String,
    /// How the assignment is tested
    #[arg(long, value_enum, default_value_t = Style::Output)]
    style: Style,
    /// A folder or a zip: a Gradescope autograder, a Kattis problem package, or a solution with its
    /// tests
    #[arg(long, value_name = "PATH", conflicts_with_all = ["language", "style"])]
    from: Option<PathBuf>,
    /// Write a sample course around this assignment, for `serve`; may be repeated
    #[arg(long, value_name = "SPEC", conflicts_with_all = ["language", "style", "from"])]
    around: Vec<PathBuf>,
    #[command(flatten)]
    running: RunningFlags,
}

fn language_names() -> PossibleValuesParser {
    PossibleValuesParser::new(BUILT_IN.iter().map(|language| language.name))
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        if !self.around.is_empty() {
            return self.write_course();
        }
        let Some(from) = &self.from else {
            return self.write_example();
        };
        let imported = import(&self.running.engine()?, from, &self.dir, &Console)?;

        console::print(|out| write_outcome(out, &imported, &self.dir))?;
        Ok(
            if imported.trial.is_ok_and(|tried| tried.failures.is_none()) {
                Exit::Done
            } else {
                Exit::Failure
            },
        )
    }

    fn write_course(&self) -> Result<Exit> {
        sample_course::write(&self.dir, &self.around)?;

        let dir = self.dir.display();
        console::print(|out| {
            writeln!(
                out,
                "Wrote {dir}, with a made-up roster and a deadline in two weeks. Run it:"
            )?;
            writeln!(out, "  fairmark serve {dir}")
        })?;
        Ok(Exit::Done)
    }

    fn write_example(&self) -> Result<Exit> {
        let Language::BuiltIn(language) = Language::named(&self.language) else {
            return Err(Error::Usage(format!(
                "there is no example in {}",
                self.language
            )));
        };
        scaffold(&self.dir, language, self.style)?;

        let dir = self.dir.display();
        console::print(|out| {
            writeln!(out, "Wrote {dir}. Edit its spec.toml, and try:")?;
            writeln!(out, "  fairmark grade {dir} --class {dir}/submissions")?;
            writeln!(out, "  fairmark verify {dir}")
        })?;
        Ok(Exit::Done)
    }
}

fn write_outcome(out: &mut dyn Write, imported: &Imported, dir: &Path) -> io::Result<()> {
    let (dir, framework) = (dir.display(), imported.framework);
    match &imported.trial {
        Ok(tried) => {
            let tests = count(tried.tests, "test");
            let points = tried.points.iter().copied().sum::<Points>().in_full();
            writeln!(
                out,
                "Wrote {dir}, with {tests} in {framework}. Its points: {points}."
            )?;
            if tried.samples_borne_out > 0 {
                writeln!(
                    out,
                    "Sample solutions that get their folder's verdict: {}.",
                    tried.samples_borne_out
                )?;
            }
            if let Some(failures) = &tried.failures {
                writeln!(out, "But {failures}.")?;
            }
        }
        Err(why) => writeln!(out, "Wrote {dir}, but its spec does not work yet: {why}")?,
    }

    if !imported.left_behind.is_empty() {
        writeln!(out, "Not carried over:")?;
    }
    for line in &imported.left_behind {
        writeln!(out, "  - {line}")?;
    }
    if !imported.has_text {
        writeln!(
            out,
            "Students get no text yet. Write it as {dir}/handout.md."
        )?;
    }
    if let Some(name) = &imported.likely_text {
        writeln!(
            out,
            "If the project's {name} is for students, copy it there."
        )?;
    }
    if let Some(path) = &imported.wanted_starter {
        writeln!(
            out,
            "Students get no starter yet. Write its files with paths such as \
             {dir}/starter/{path}, and set `starter`."
        )?;
    }
    writeln!(out, "Read its spec.toml, and try:")?;
    writeln!(
        out,
        "  fairmark grade {dir} {dir}/{}",
        imported.reference_folder
    )
}
