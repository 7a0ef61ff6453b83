//! Python's dependencies, which pip installs in a folder of their own.

use crate::language::plan::{Dependencies, PackageManager, Tools, run_fetcher};
use crate::store::{Blob, Files};
use crate::support::error::Result;
use std::path::Path;
use std::process::Command;

const SITE: &str = "site-packages";

/// A library of numerics would start a thread for each core, and so go over the limit on processes.
const THREAD_COUNTS: [&str; 3] = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"];

pub struct Pip;

impl PackageManager for Pip {
    fn is_file(&self, entry: &str) -> bool {
        !entry.contains("://") && (entry.ends_with(".txt") || entry.ends_with(".whl"))
    }

    fn name(&self, entry: &str) -> Result<String, String> {
        if !entry.starts_with(char::is_alphanumeric) {
            let help = "write a requirement such as \"numpy==2.2.0\", \
                        or name a requirements.txt or a wheel";
            return Err(help.into());
        }
        Ok(entry.to_owned())
    }

    fn found_in(&self, project: &Files, tests: &Files) -> Vec<String> {
        let mut entries = Vec::from_iter(project.keys().cloned());
        entries.retain(|name| name == "requirements.txt" || name.ends_with(".whl"));

        let mentions = |blob: &Blob, word: &str| blob.text().is_ok_and(|it| it.contains(word));
        let is_listed = entries
            .iter()
            .any(|name| mentions(&project[name], "gradescope"));
        if !is_listed
            && tests
                .values()
                .any(|test| mentions(test, "gradescope_utils"))
        {
            entries.push("gradescope-utils".into());
        }
        entries
    }

    fn system_packages(&self, _: &Dependencies) -> &'static [&'static str] {
        &["python3-pip"]
    }

    fn fetch(&self, wanted: &Dependencies, tools: &Tools, folder: &Path) -> Result<()> {
        let mut pip = Command::new(&tools.main[0]);
        pip.args(["-m", "pip", "install", "--quiet", "--no-input"]);
        pip.args(["--no-user", "--target", SITE]);

        for file in wanted.files.keys() {
            if file.ends_with(".txt") {
                pip.arg("--requirement");
            }
            pip.arg(format!("./{file}"));
        }
        run_fetcher(pip.args(&wanted.names), folder).map(drop)
    }

    fn attach(&self, tools: &mut Tools, folder: &Path) -> Result<()> {
        let site = folder.join(SITE);
        tools.modules.extend(super::toolchain::modules_in(&site));
        tools.set_env("PYTHONPATH", &site.to_string_lossy());
        tools.library_paths.push(site);

        for name in THREAD_COUNTS {
            tools.set_env(name, "1");
        }
        Ok(())
    }
}
