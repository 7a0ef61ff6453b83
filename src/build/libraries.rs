//! The folder in which the dependencies of specs are kept, each set fetched once.

use crate::language::Track;
use crate::language::plan::{PackageManager, Tools, tools};
use crate::store::{self, Digest};
use crate::support::error::{Context, Error, Result};
use crate::support::text;
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

/// Student code can read a set that its spec declares, and can change none.
#[derive(Clone)]
pub struct Libraries(pub PathBuf);

impl Libraries {
    /// The folder of a track's dependencies, if it has any to fetch. What is compiled serves only
    /// the toolchain that it was made for.
    pub fn folder_for(&self, track: &Track, toolchain: &Tools) -> Option<PathBuf> {
        let wanted = &track.dependencies;
        let made_of = (
            &wanted.names,
            &wanted.files,
            &toolchain.main,
            &toolchain.about,
        );
        let name = format!("{}-{:016x}", track.language, Digest::of(&made_of).number());
        wanted.need_fetching().then(|| self.0.join(name))
    }

    /// Adds a track's dependencies to its toolchain, and fetches them if this is the first time.
    pub fn supply(&self, track: &Track, tools: &mut Tools) -> Result<()> {
        demand_system_packages(&track.dependencies.system_packages)?;
        let (Some(folder), Some(manager)) = (
            self.folder_for(track, tools),
            track.language.package_manager(),
        ) else {
            return Ok(());
        };

        if !folder.exists() {
            self.fetch(track, manager, tools, &folder).map_err(|why| {
                let (language, wanted) = (&track.language, track.dependencies.in_words());
                Error::Grader(format!(
                    "cannot fetch the {language} dependencies ({wanted}): {why}. \
                     Check the network, and the spec's `dependencies`"
                ))
            })?;
        }
        tools.add_library(&folder);
        manager.attach(tools, &folder)
    }

    /// The folder appears whole or not at all, so several processes may fetch at once.
    fn fetch(
        &self,
        track: &Track,
        manager: &dyn PackageManager,
        tools: &Tools,
        folder: &Path,
    ) -> Result<()> {
        let making = format!("make a folder in {}", self.0.display());
        fs::create_dir_all(&self.0).or_grader(&making)?;
        let part = tempfile::tempdir_in(&self.0).or_grader(&making)?;

        store::write_folder(part.path(), &track.dependencies.files, |_| false)?;
        manager.fetch(&track.dependencies, tools, part.path())?;
        open_to_readers(part.path()).or_grader("let student code read them")?;

        match fs::rename(part.path(), folder) {
            Err(_) if folder.exists() => Ok(()),
            renamed => renamed.or_grader(&making),
        }
    }
}

/// Student code may run under a uid of its own, whatever the umask is.
fn open_to_readers(folder: &Path) -> io::Result<()> {
    for entry in walkdir::WalkDir::new(folder) {
        let entry = entry?;
        if !entry.path_is_symlink() {
            let is_executable = entry.metadata()?.permissions().mode() & 0o100 != 0;
            let mode = if is_executable { 0o755 } else { 0o644 };
            fs::set_permissions(entry.path(), Permissions::from_mode(mode))?;
        }
    }
    Ok(())
}

/// Only where there is a dpkg can Debian's names be looked up. Elsewhere a build will tell.
pub fn demand_system_packages(names: &[String]) -> Result<()> {
    let Ok(query) = which::which("dpkg-query") else {
        return Ok(());
    };

    let mut missing = names.to_vec();
    missing.retain(|name| {
        let status = tools::ask(
            &query,
            &["--show", "--showformat=${db:Status-Status}", name],
        );
        !status.is_ok_and(|status| status.starts_with("installed"))
    });
    if missing.is_empty() {
        return Ok(());
    }
    Err(Error::Grader(format!(
        "this machine lacks {}, which the spec needs. Run `sudo apt install {}`",
        text::list(&missing),
        missing.join(" ")
    )))
}
