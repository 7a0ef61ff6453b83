//! Reads the course's files: those of a folder, or of a glob.

use super::at::At;
use super::source::Source;
use crate::store::{Blob, Files};
use crate::support::error::Result;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// What version control, systems, editors and tools leave behind.
const LITTER: [&str; 22] = [
    ".git",
    ".gitkeep",
    ".keep",
    ".hg",
    ".svn",
    ".jj",
    ".DS_Store",
    ".AppleDouble",
    ".directory",
    ".idea",
    ".vs",
    ".cache",
    ".history",
    ".venv",
    ".tox",
    ".gradle",
    ".ipynb_checkpoints",
    ".mypy_cache",
    ".pytest_cache",
    ".ruff_cache",
    ".fairmark",
    "__pycache__",
];

/// Every file under the folder that the spec names, if it names one.
pub fn load_folder(source: &Source, name: Option<&At<String>>) -> Result<Files> {
    let Some(name) = name else {
        return Ok(Files::new());
    };
    let folder = source.existing(name)?;

    if let (Ok(spec), Ok(folder)) = (source.path.canonicalize(), folder.canonicalize())
        && spec.starts_with(folder)
    {
        let help = "students get all that is in it, so move these files to a folder of their own";
        return Err(source.error(name.span(), "this folder holds the spec itself", help));
    }
    read_folder(&folder).map_err(|cause| source.unreadable(name.span(), &folder, cause))
}

pub fn read_folder(folder: &Path) -> io::Result<Files> {
    if !folder.is_dir() {
        return Err(io::ErrorKind::NotADirectory.into());
    }
    let mut files = Files::new();
    for path in files_at(folder)? {
        let name = path.strip_prefix(folder).unwrap_or(&path);
        files.insert(name.to_string_lossy().into(), Blob::from_file(&path)?);
    }
    Ok(files)
}

/// A file, or all that are under a folder. A link to a folder is followed.
fn files_at(path: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    let walk = WalkDir::new(path).follow_links(true).sort_by_file_name();
    for entry in walk
        .into_iter()
        .filter_entry(|it| it.depth() == 0 || !is_litter(it.file_name()))
    {
        let entry = entry?;
        if !entry.file_type().is_dir() {
            paths.push(entry.into_path());
        }
    }
    Ok(paths)
}

impl Source {
    /// The files that a path or a glob leads to, and all that are in such a folder. There is one.
    pub fn matching(&self, pattern: &At<String>) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for path in self.paths_matching(pattern)? {
            files.extend(
                files_at(&path).map_err(|why| self.unreadable(pattern.span(), &path, why))?,
            );
        }
        self.at_least_one(files, "file", pattern)
    }

    pub fn folders_matching(&self, pattern: &At<String>) -> Result<Vec<PathBuf>> {
        let mut paths = self.paths_matching(pattern)?;
        paths.retain(|path| path.is_dir());
        self.at_least_one(paths, "folder", pattern)
    }

    fn paths_matching(&self, pattern: &At<String>) -> Result<Vec<PathBuf>> {
        let plain = self.folder().join(pattern.as_str());
        if plain.exists() {
            return Ok(vec![plain]);
        }

        // The crate's `**` at the end stands for folders only.
        let folder = glob::Pattern::escape(&self.folder().to_string_lossy());
        let whole = Path::new(&folder).join(pattern.trim_end_matches("/**"));
        let found = glob::glob(&whole.to_string_lossy())
            .map_err(|why| self.error(pattern.span(), "this is not a valid glob", why.msg))?;

        let mut paths: Vec<PathBuf> = found.flatten().collect();
        paths.retain(|path| {
            let mut parts = path.strip_prefix(self.folder()).unwrap_or(path).iter();
            !parts.any(is_litter)
        });
        Ok(paths)
    }

    fn at_least_one(
        &self,
        paths: Vec<PathBuf>,
        what: &str,
        pattern: &At<String>,
    ) -> Result<Vec<PathBuf>> {
        if paths.is_empty() {
            let problem = format!("no {what} matches this");
            return Err(self.error(
                pattern.span(),
                problem,
                "paths start from this file's folder",
            ));
        }
        Ok(paths)
    }
}

fn is_litter(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    let is_swap_or_undo_file = name.starts_with('.')
        && [".swp", ".swo", ".swn", ".swx", ".kate-swp", "~"]
            .iter()
            .any(|it| name.ends_with(it));
    let is_left_by_an_editor = ["._", ".#", ".~lock", ".nfs"]
        .iter()
        .any(|it| name.starts_with(it));
    LITTER.contains(&&*name) || is_swap_or_undo_file || is_left_by_an_editor
}
