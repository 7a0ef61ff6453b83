//! Finds installed programs, and the folders that they need in order to run.

use crate::support::error::{Error, Result};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

/// An installed toolchain.
#[derive(Clone, Default)]
pub struct Tools {
    /// The compiler or interpreter, with any arguments that come first.
    pub main: Vec<String>,
    /// Its own first line about itself.
    pub version: String,
    /// Changes whenever what it builds might.
    pub identity: String,
    /// All that a sandboxed run of it must be able to read.
    pub folders: Vec<PathBuf>,
    pub env: Vec<(String, String)>,
    /// What comes before the system's folders on the sandbox's PATH.
    pub path: Vec<PathBuf>,
}

impl Tools {
    /// The toolchain whose main program is at `program`, and names its version when given `flag`.
    pub fn new(program: &Path, first_arguments: &[String], flag: &str) -> Result<Tools> {
        let about = ask(program, &[first_arguments, &[flag.to_owned()]].concat())?;
        let mut main = vec![program.display().to_string()];
        main.extend_from_slice(first_arguments);
        let version = about.lines().next().unwrap_or_default().to_owned();
        let mut tools = Tools {
            main,
            version,
            identity: about,
            ..Tools::default()
        };
        tools.add(program);
        Ok(tools)
    }

    /// Puts a program on the sandbox's PATH, and makes readable the parts of the place where it is installed.
    pub fn add(&mut self, program: &Path) {
        let real = program
            .canonicalize()
            .unwrap_or_else(|_| program.to_owned());
        let stamp = real
            .metadata()
            .map(|found| (found.len(), found.modified().ok()))
            .ok();
        self.identity += &format!("{}{stamp:?}", real.display());
        self.path.extend(
            program
                .parent()
                .map(Path::to_owned)
                .filter(|folder| !self.path.contains(folder)),
        );
        for file in [program, &real] {
            match file
                .parent()
                .filter(|folder| folder.ends_with("bin"))
                .and_then(Path::parent)
            {
                Some(prefix) => self.add_prefix(prefix),
                None => self.folders.push(file.to_owned()),
            }
        }
        self.folders.sort();
        self.folders.dedup();
    }

    /// Not the whole prefix: that may be a home folder, or hold a package manager's credentials.
    pub fn add_prefix(&mut self, prefix: &Path) {
        if prefix == Path::new("/usr") || prefix == Path::new("/") {
            return;
        }
        let parts = [
            "bin",
            "lib",
            "lib64",
            "libexec",
            "include",
            "conf",
            "jmods",
            "pyvenv.cfg",
        ];
        for entry in std::fs::read_dir(prefix).into_iter().flatten().flatten() {
            if entry
                .file_name()
                .to_str()
                .is_some_and(|name| parts.contains(&name) || name.contains("-linux-"))
            {
                self.folders.push(entry.path());
            }
        }
    }

    /// Whether the sandbox's PATH already leads to a program of this name.
    pub fn has(&self, name: &str) -> bool {
        self.path
            .iter()
            .any(|folder| is_program(&folder.join(name)))
    }

    /// The environment of a run, beside the sandbox's own.
    pub fn environment(&self) -> Vec<(String, String)> {
        let own = self
            .path
            .iter()
            .filter_map(|folder| folder.to_str())
            .filter(|folder| !SYSTEM_PATH.contains(folder));
        let path = own.chain(SYSTEM_PATH).collect::<Vec<_>>().join(":");
        self.env
            .iter()
            .cloned()
            .chain([("PATH".into(), path)])
            .collect()
    }
}

fn is_program(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|found| found.is_file() && found.permissions().mode() & 0o111 != 0)
}

/// The program that a shell would run for `name`. `install` says how to get it.
pub fn find(name: &str, install: &str) -> Result<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let found = match name.contains('/') {
        true => Some(PathBuf::from(name)).filter(|path| is_program(path)),
        false => std::env::split_paths(&path)
            .map(|folder| folder.join(name))
            .find(|path| is_program(path)),
    };
    let found = found.and_then(|path| std::path::absolute(path).ok());
    found.ok_or_else(|| {
        Error::Grader(format!(
            "`{name}` is not installed, or not on PATH. {install}"
        ))
    })
}

/// What an installed program prints. No student's file is involved, so it runs outside the sandbox.
pub fn ask(program: &Path, arguments: &[impl AsRef<std::ffi::OsStr>]) -> Result<String> {
    // Started from the root, so that no settings file in a hand-in's folder can pick the toolchain.
    let output = Command::new(program)
        .args(arguments)
        .current_dir("/")
        .stdin(Stdio::null())
        .output();
    let broken = |why: String| Error::Grader(format!("{} does not work: {why}", program.display()));
    let output = output.map_err(|cause| broken(cause.to_string()))?;
    if !output.status.success() {
        return Err(broken(format!(
            "{} {}",
            output.status,
            crate::support::text::clip(output.stderr.trim_ascii(), 300)
        )));
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
