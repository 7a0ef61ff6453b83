//! `fairmark new`

use super::{Exit, console};
use crate::store;
use crate::support::error::{Error, Result};
use crate::workflow::scaffold::EXAMPLES;
use clap::builder::PossibleValuesParser;
use std::path::PathBuf;

/// Write a small working assignment to start from
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  fairmark new lab1 --language python\n  fairmark grade lab1 --class lab1/submissions"
)]
pub struct Args {
    /// A folder that does not exist yet, or is empty
    dir: PathBuf,
    /// The language that students write in
    #[arg(long, default_value = "c", value_parser = PossibleValuesParser::new(EXAMPLES.map(|example| example.language)))]
    language: String,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit> {
        let Some(example) = EXAMPLES
            .iter()
            .find(|example| example.language == self.language)
        else {
            return Err(Error::Usage(format!(
                "there is no example in {}",
                self.language
            )));
        };
        let whole = std::path::absolute(&self.dir).unwrap_or_default();
        let name = whole
            .file_name()
            .map_or("assignment".into(), |name| name.to_string_lossy());
        store::write_folder(&self.dir, &example.files(&name), |_| false)?;
        let dir = self.dir.display();
        console::print(|out| {
            writeln!(
                out,
                "Wrote {dir}. Edit its spec.toml, and try:\n  fairmark grade {dir} --class {dir}/submissions\n  fairmark verify {dir}"
            )
        })?;
        Ok(Exit::Done)
    }
}
