//! Rust's dependencies. Cargo fetches and compiles them once, and `rustc` is then told where each is.

use super::manifest::{MANIFEST, Manifest};
use crate::language::plan::{Dependencies, PackageManager, Tools, run_fetcher, tools};
use crate::store::{Blob, Files};
use crate::support::error::{Context, Result};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

const LOCK: &str = "Cargo.lock";

const PROJECT: &str = "[package]\nname = \"fairmark-dependencies\"\nversion = \"0.0.0\"\n\
    edition = \"2021\"\n[lib]\npath = \"lib.rs\"\n[workspace]\n\
    [profile.dev]\ndebug = false\nopt-level = 1\nincremental = false\n[dependencies]\n";

/// It stands in for `rustc` on the empty crate that has the dependencies, and notes its arguments.
const RECORDER: &str = "#!/bin/sh\nprintf '%s\\n' \"$@\" > arguments\nexec \"$@\"\n";

/// In the flags that are kept, this stands for the folder, which is renamed.
const HERE: &str = "@HERE@";

pub struct Cargo;

impl PackageManager for Cargo {
    fn is_file(&self, _: &str) -> bool {
        false
    }

    fn name(&self, entry: &str) -> Result<String, String> {
        let line = match entry.split_once('@') {
            _ if entry.contains('=') && !entry.contains('@') => entry.to_owned(),
            Some((name, version)) => format!("{name} = \"{version}\""),
            None => format!("{entry} = \"*\""),
        };
        let help = "write a crate as \"time@0.3\", or as a line of Cargo.toml such as \
                    'serde = { version = \"1\", features = [\"derive\"] }'";
        let table: toml::Table = line.parse().map_err(|_| help)?;
        match &lines_of(&table)?[..] {
            [only] => Ok(only.clone()),
            _ => Err(help.into()),
        }
    }

    fn manifests(&self) -> &'static [&'static str] {
        &[MANIFEST, LOCK]
    }

    fn declared_in(&self, course: &Files) -> Result<Dependencies, String> {
        let Some(manifest) = Manifest::among(course) else {
            return Ok(Dependencies::default());
        };
        let mut manifest = manifest.map_err(|why| format!("its {MANIFEST} is not valid: {why}"))?;
        manifest.dependencies.extend(manifest.dev_dependencies);

        let names = lines_of(&manifest.dependencies)?;
        let mut files = course.clone();
        files.retain(|name, _| name == LOCK && !names.is_empty());
        Ok(Dependencies {
            names,
            files,
            ..Dependencies::default()
        })
    }

    fn system_packages(&self, _: &Dependencies) -> &'static [&'static str] {
        &[]
    }

    fn fetch(&self, wanted: &Dependencies, tools: &Tools, folder: &Path) -> Result<()> {
        let recorder = folder.join("recorder");
        fs::write(
            folder.join(MANIFEST),
            PROJECT.to_owned() + &wanted.names.join("\n"),
        )
        .and_then(|()| fs::write(folder.join("lib.rs"), ""))
        .and_then(|()| fs::write(&recorder, RECORDER))
        .and_then(|()| fs::set_permissions(&recorder, fs::Permissions::from_mode(0o755)))
        .or_grader("write a crate for the dependencies")?;

        let mut build = cargo(tools)?;
        build.args(["build", "--quiet", "--target-dir", "target"]);
        build.env("CARGO_BUILD_BUILD_DIR", folder.join("target"));
        run_fetcher(build.env("RUSTC_WORKSPACE_WRAPPER", &recorder), folder)?;

        let arguments = fs::read_to_string(folder.join("arguments"));
        let flags = library_flags(&arguments.or_grader("learn where cargo put the crates")?);
        let flags = flags.join("\n").replace(&*folder.to_string_lossy(), HERE);

        // For a spec whose own command calls cargo.
        let settings = run_fetcher(cargo(tools)?.args(["vendor", "vendor"]), folder)?;
        let settings = settings.replace("\"vendor\"", &format!("'{HERE}/vendor'"));
        fs::write(folder.join("flags"), flags)
            .and_then(|()| fs::write(folder.join("settings.toml"), settings))
            .or_grader("note where the crates are")
    }

    fn attach(&self, tools: &mut Tools, folder: &Path) -> Result<()> {
        let flags = read_with_folder(folder, "flags")?;
        tools.library_flags.extend(flags.lines().map(String::from));

        let settings = Blob::new(read_with_folder(folder, "settings.toml")?);
        tools.settings.insert(".cargo/config.toml".into(), settings);
        Ok(())
    }
}

fn read_with_folder(folder: &Path, name: &str) -> Result<String> {
    let text = fs::read_to_string(folder.join(name)).or_grader("read where the crates are")?;
    Ok(text.replace(HERE, &folder.to_string_lossy()))
}

/// The crates must be made by the very compiler that is to read them.
fn cargo(tools: &Tools) -> Result<Command> {
    let beside = Path::new(&tools.main[0]).with_file_name("cargo");
    let mut cargo = Command::new(if beside.exists() {
        beside
    } else {
        tools::find(
            "cargo",
            "It fetches the spec's crates. Install Rust with rustup",
        )?
    });
    cargo.env("RUSTC", &tools.main[0]);
    cargo.env_remove("RUSTFLAGS").env_remove("RUSTC_WRAPPER");
    Ok(cargo)
}

/// Each as a line of a manifest.
fn lines_of(dependencies: &toml::Table) -> Result<Vec<String>, String> {
    let mut lines = Vec::new();
    for (name, terms) in dependencies {
        if terms.get("path").is_some() || terms.get("workspace").is_some() {
            return Err(format!(
                "the crate {name} is not in a registry or a git repository. \
                 Give it a version, or make it a module in the `provided` folder"
            ));
        }
        lines.push(format!("{} = {terms}", toml::Value::from(name.as_str())));
    }
    Ok(lines)
}

/// Of all of `rustc`'s arguments, a line each, those that name libraries.
fn library_flags(arguments: &str) -> Vec<String> {
    let lines: Vec<&str> = arguments.lines().collect();
    let mut flags = Vec::new();
    for pair in lines.windows(2) {
        match pair[0] {
            // A program needs the whole library, where another library needs only its metadata.
            "--extern" => flags.push(format!("--extern={}", pair[1].replace(".rmeta", ".rlib"))),
            "-L" => flags.push(format!("-L{}", pair[1])),
            _ => {}
        }
    }
    flags
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crate_is_named_in_any_of_three_ways() {
        assert_eq!(Cargo.name("time@0.3").unwrap(), r#""time" = "0.3""#);
        assert_eq!(Cargo.name("itoa").unwrap(), r#""itoa" = "*""#);
        assert_eq!(
            Cargo.name("a = { version = '1' }").unwrap(),
            r#""a" = { version = "1" }"#
        );
    }

    #[test]
    fn an_entry_is_one_crate_from_a_registry() {
        for entry in ["a = '1'\n[patch]\nb = 1", "a b", "a = { path = '..' }"] {
            assert!(Cargo.name(entry).is_err(), "{entry}");
        }
    }
}
