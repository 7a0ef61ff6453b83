//! The `--out` folder of `similar`: its pages, and the files as JPlag and MOSS take them.

use super::comparison::Comparison;
use super::pages::{MOST_PAGES, class_page, pair_page};
use crate::report::page_name;
use crate::store::{self, Files};
use crate::support::error::{Context, Error, Result};
use crate::support::files::{is_new_or_empty, update_whole};
use crate::support::parallel;
use std::fs::{self, DirBuilder};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

/// It shows that the folders below were written here, and may be replaced.
const MARKER: &str = ".fairmark-similar";
const PAIRS: &str = "pairs";
const CURRENT: &str = "submissions";
const EARLIER: &str = "earlier";
const GIVEN: &str = "base";

pub struct SimilarFolder(PathBuf);

impl SimilarFolder {
    /// Refuses a folder in which anything else could be lost, or be taken for part of this.
    pub fn at(path: &Path) -> Result<SimilarFolder> {
        if is_new_or_empty(path) || path.join(MARKER).is_file() {
            return Ok(SimilarFolder(path.to_owned()));
        }
        let problem =
            "this is there already, and `similar` did not write it. Give --out a new folder";
        Err(Error::in_file(path, problem))
    }

    /// Gives the path of the class's page.
    pub fn write(&self, comparison: &Comparison, threads: usize) -> Result<PathBuf> {
        self.clear()?;
        let index = self.0.join("index.html");
        update_whole(&index, &class_page(comparison)?)?;

        let pairs = Vec::from_iter(comparison.listed(false).iter().zip(1..=MOST_PAGES));
        let written = parallel::map(&pairs, threads, |(pair, number)| {
            let path = self.0.join(PAIRS).join(format!("{number}.html"));
            update_whole(&path, &pair_page(comparison, pair)?)
        });
        written.into_iter().collect::<Result<()>>()?;

        self.write_layout(comparison)?;
        Ok(index)
    }

    /// The folder is its owner's alone, since it holds every student's code.
    fn clear(&self) -> Result<()> {
        let made = DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(&self.0);
        made.map_err(|cause| Error::in_file(&self.0, format!("cannot make this folder: {cause}")))?;
        update_whole(&self.0.join(MARKER), "format = 1\n")?;

        for folder in [PAIRS, CURRENT, EARLIER, GIVEN].map(|name| self.0.join(name)) {
            if folder.exists() {
                fs::remove_dir_all(&folder)
                    .or_grader(format_args!("remove {}", folder.display()))?;
            }
        }
        Ok(())
    }

    fn write_layout(&self, comparison: &Comparison) -> Result<()> {
        let mut given = Files::new();
        for track in &comparison.tracks {
            given.extend(store::overlay([&track.starter, &track.provided]));
        }
        write_files(&self.0.join(GIVEN), &given)?;

        for entrant in &comparison.entrants {
            let term = self
                .0
                .join(if entrant.is_earlier { EARLIER } else { CURRENT });
            write_files(
                &term.join(page_name(&entrant.id)).with_extension(""),
                &entrant.files,
            )?;
        }
        Ok(())
    }
}

fn write_files(folder: &Path, files: &Files) -> Result<()> {
    let doing = format!("write {}", folder.display());
    fs::create_dir_all(folder).or_grader(&doing)?;
    store::write_folder(folder, files, |_| false).or_grader(doing)
}
