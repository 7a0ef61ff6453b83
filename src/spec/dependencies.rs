//! The keys `dependencies` and `system_packages` of a language.

use super::at::{At, plain};
use super::source::Source;
use crate::language::Track;
use crate::language::plan::Dependencies;
use crate::store::{Blob, Files, overlay};
use crate::support::error::Result;
use crate::support::files::base_name;

pub struct Declared<'a> {
    pub language: &'a At<String>,
    pub entries: &'a [At<String>],
    pub system_packages: &'a [At<String>],
}

impl Declared<'_> {
    pub fn load(&self, source: &Source, track: &Track) -> Result<Dependencies> {
        let mut dependencies = self.of_courses_files(source, track)?;
        for entry in self.entries {
            add_entry(&mut dependencies, entry, source, track)?;
        }

        if let Some(odd) = self.system_packages.iter().find(|it| !is_package(it)) {
            let help = "write one name as `apt install` takes it, such as \"libgmp-dev\"";
            return Err(source.error(odd.span(), "this is not the name of a package", help));
        }
        dependencies.system_packages = plain(self.system_packages);
        Ok(dependencies)
    }

    /// A spec's own `build` command may get at the libraries in a way of its own.
    fn of_courses_files(&self, source: &Source, track: &Track) -> Result<Dependencies> {
        let has_own_build = track.programs.values().any(|it| it.build.is_some());
        let (Some(manager), false) = (track.language.package_manager(), has_own_build) else {
            return Ok(Dependencies::default());
        };

        let course: Files = overlay([&track.starter, &track.provided]);
        manager.declared_in(&course).map_err(|why| {
            let problem = "the course's files for this language cannot be used";
            source.error(self.language.span(), problem, why)
        })
    }
}

fn add_entry(
    dependencies: &mut Dependencies,
    entry: &At<String>,
    source: &Source,
    track: &Track,
) -> Result<()> {
    let Some(manager) = track.language.package_manager() else {
        let problem = format!("nothing fetches libraries for {}", track.language);
        let help = "name its package in `system_packages`, and link it in `flags`";
        return Err(source.error(entry.span(), problem, help));
    };

    if !manager.is_file(entry) {
        let name = manager
            .name(entry)
            .map_err(|help| source.error(entry.span(), "this is not a dependency", help))?;
        if !dependencies.names.contains(&name) {
            dependencies.names.push(name);
        }
        return Ok(());
    }

    for path in source.matching(entry)? {
        let blob =
            Blob::from_file(&path).map_err(|why| source.unreadable(entry.span(), &path, why))?;
        let name = base_name(&path.to_string_lossy()).to_owned();
        if dependencies.files.get(&name).is_some_and(|it| *it != blob) {
            let problem = format!("two of these files are called {name}");
            return Err(source.error(entry.span(), problem, "rename one"));
        }
        dependencies.files.insert(name, blob);
    }
    Ok(())
}

/// It goes into shell scripts as it is.
fn is_package(name: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "+-.".contains(c);
    name.starts_with(|c: char| c.is_ascii_alphanumeric()) && name.chars().all(is_allowed)
}
