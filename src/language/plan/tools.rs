//! Finds installed programs, and the folders that they need in order to run.

use super::installed::{self, Depth};
use crate::store::Files;
use crate::support::error::{Error, Result};
use crate::support::text;
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

/// What a toolchain needs of the place where it is installed.
const PARTS_OF_A_PREFIX: [&str; 8] = [
    "bin",
    "lib",
    "lib64",
    "libexec",
    "include",
    "conf",
    "jmods",
    "pyvenv.cfg",
];

/// An installed toolchain.
#[derive(Clone, Default)]
pub struct Tools {
    /// The compiler or interpreter, with any arguments that come first.
    pub main: Vec<String>,
    /// What it prints when it is asked for its version.
    pub about: String,
    /// Changes whenever what it builds, or how that runs, might.
    pub identity: String,
    /// All that a sandboxed run of it must be able to read.
    pub folders: Vec<PathBuf>,
    pub env: Vec<(String, String)>,
    /// What comes before the system's folders on the sandbox's PATH.
    pub path: Vec<PathBuf>,
    /// The library's modules, where a file of the same name would be found before one.
    pub modules: BTreeSet<String>,
    /// The jars, or the folders of modules, of the dependencies and the test framework.
    pub library_paths: Vec<PathBuf>,
    /// The compiler's flags that lead to those.
    pub library_flags: Vec<String>,
    /// Files that lead the spec's own `build` command to those.
    pub settings: Files,
    /// As `main`, for tests that are in another language than the code.
    pub test_compiler: Vec<String>,
    /// The places where it is installed, beside the system's own.
    prefixes: Vec<PathBuf>,
}

impl Tools {
    /// No toolchain: only what the system has.
    pub fn of_system() -> Tools {
        Tools {
            identity: installed::of_system(),
            ..Tools::default()
        }
    }

    /// The toolchain whose main program is at `program`.
    pub fn new(program: &Path, first_arguments: &[String], version_flag: &str) -> Result<Tools> {
        let about = ask(
            program,
            &[first_arguments, &[version_flag.to_owned()]].concat(),
        )?;
        let main = [&[program.display().to_string()], first_arguments].concat();

        let mut tools = Tools::of_system();
        tools.identity += &about;
        (tools.main, tools.about) = (main, about);
        tools.add(program);
        Ok(tools)
    }

    pub fn version(&self) -> &str {
        self.about.lines().next().unwrap_or_default()
    }

    /// Puts a program on the sandbox's PATH, and makes readable the place where it is installed.
    pub fn add(&mut self, program: &Path) {
        let real = program
            .canonicalize()
            .unwrap_or_else(|_| program.to_owned());
        self.identity += &installed::of_path(program, Depth::Top);
        self.identity += &real.to_string_lossy();

        if let Some(folder) = program.parent()
            && !self.path.iter().any(|known| known == folder)
        {
            self.path.push(folder.to_owned());
        }

        for file in [program, &real] {
            match prefix_of(file) {
                Some(prefix) => self.add_prefix(prefix),
                None => self.folders.push(file.to_owned()),
            }
        }
        self.folders.sort();
        self.folders.dedup();
    }

    /// Adds the parts of a prefix, and not all of it: it may be a home folder, or hold a package
    /// manager's credentials.
    pub fn add_prefix(&mut self, prefix: &Path) {
        let is_systems = prefix == Path::new("/usr") || prefix == Path::new("/");
        if is_systems || self.prefixes.iter().any(|known| known == prefix) {
            return;
        }
        self.prefixes.push(prefix.to_owned());
        self.identity += &installed::of_libraries(prefix, Depth::USUAL);
        self.identity += &installed::of_path(&prefix.join("pyvenv.cfg"), Depth::Top);

        for entry in std::fs::read_dir(prefix).into_iter().flatten().flatten() {
            let Ok(name) = entry.file_name().into_string() else {
                continue;
            };
            // A folder such as x86_64-conda-linux-gnu holds a compiler's own system root.
            if PARTS_OF_A_PREFIX.contains(&name.as_str()) || name.contains("-linux-") {
                self.folders.push(entry.path());
            }
        }
    }

    /// Makes readable a file or a folder that the spec names, and lets any change in it count.
    pub fn add_library(&mut self, path: &Path) {
        self.folders.push(path.to_owned());
        self.depend_on(path);
    }

    /// The same for a folder that a package manager fills, of which the top shows any change.
    pub fn add_installed(&mut self, folder: &Path) {
        self.folders.push(folder.to_owned());
        self.identity += &installed::of_path(folder, Depth::USUAL);
    }

    /// Lets a change in a file or a folder count, should a run be able to read it.
    pub fn depend_on(&mut self, path: &Path) {
        self.identity += &installed::of_path(path, Depth::THOROUGH);
    }

    /// Lets a change in any program on the sandbox's PATH count.
    pub fn depend_on_all_programs(&mut self) {
        let mut folders = self.path.clone();
        folders.extend(SYSTEM_PATH.map(PathBuf::from));
        folders.extend(self.prefixes.iter().map(|prefix| prefix.join("bin")));

        let real = folders.iter().filter_map(|it| it.canonicalize().ok());
        for folder in BTreeSet::from_iter(real) {
            self.identity += &installed::of_path(&folder, Depth::Top);
        }
    }

    pub fn set_env(&mut self, name: &str, value: &str) {
        self.env.push((name.to_owned(), value.to_owned()));
    }

    /// Whether the toolchain's own folders hold a program of this name.
    pub fn has(&self, name: &str) -> bool {
        self.path
            .iter()
            .any(|folder| which::which(folder.join(name)).is_ok())
    }

    /// The environment of a run, beside the sandbox's own.
    pub fn environment(&self) -> Vec<(String, String)> {
        let mut path: Vec<&str> = self
            .path
            .iter()
            .filter_map(|folder| folder.to_str())
            .collect();
        path.retain(|folder| !SYSTEM_PATH.contains(folder));
        path.extend(SYSTEM_PATH);

        let mut env = self.env.clone();
        env.push(("PATH".into(), path.join(":")));
        env
    }
}

/// `/opt/x` for `/opt/x/bin/tool`.
fn prefix_of(program: &Path) -> Option<&Path> {
    let folder = program.parent()?;
    if folder.ends_with("bin") {
        folder.parent()
    } else {
        None
    }
}

/// The program that a shell would run for `name`. `advice` says how to get it.
pub fn find(name: &str, advice: &str) -> Result<PathBuf> {
    let found = which::which(name)
        .ok()
        .and_then(|path| std::path::absolute(path).ok());
    found.ok_or_else(|| {
        Error::Grader(format!(
            "`{name}` is not installed, or not on PATH. {advice}"
        ))
    })
}

/// What an installed program prints. No student's file is involved, so it runs outside the sandbox.
pub fn ask(program: &Path, arguments: &[impl AsRef<OsStr>]) -> Result<String> {
    // Started from the root, so that no settings file in a hand-in's folder can pick the toolchain.
    let output = Command::new(program)
        .args(arguments)
        .current_dir("/")
        .stdin(Stdio::null())
        .output()
        .map_err(|cause| broken(program, cause))?;

    if !output.status.success() {
        let said = text::clip(output.stderr.trim_ascii(), 300);
        return Err(broken(program, format!("{} {said}", output.status)));
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn broken(program: &Path, why: impl Display) -> Error {
    Error::Grader(format!("{} does not work: {why}", program.display()))
}
