//! `fairmark new`, which writes an assignment to start from.

use super::console;
use super::exit::Exit;
use crate::language::{BUILT_IN, Language};
use crate::support::error::{Error, Result};
use crate::workflow::scaffold::scaffold;
use clap::builder::PossibleValuesParser;
use std::path::PathBuf;

/// Write a small working assignment to start from
#[derive(clap::Args)]
#[command(after_help = "Example:
  fairmark new lab1 --language python
  fairmark grade lab1 --class lab1/submissions")]
pub struct Args {
    /// A folder that does not exist yet, or is empty
    dir: PathBuf,
    /// The language that students write in
    #[arg(long, default_value = BUILT_IN[0].name, value_parser = language_names())]
    language: String,
}

fn language_names() -> PossibleValuesParser {
    PossibleValuesParser::new(BUILT_IN.iter().map(|language| language.name))
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let Language::BuiltIn(language) = Language::named(&self.language) else {
            return Err(Error::Usage(format!(
                "there is no example in {}",
                self.language
            )));
        };
        scaffold(&self.dir, language)?;

        let dir = self.dir.display();
        console::print(|out| {
            writeln!(out, "Wrote {dir}. Edit its spec.toml, and try:")?;
            writeln!(out, "  fairmark grade {dir} --class {dir}/submissions")?;
            writeln!(out, "  fairmark verify {dir}")
        })?;
        Ok(Exit::Done)
    }
}
