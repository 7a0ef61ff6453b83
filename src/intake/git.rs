//! Runs git on a repository's objects and references alone.
//!
//! A repository's configuration can name programs, for filters, signatures, lazy fetches and more.
//! So git never sees it, nor any hook: it is given a folder of ours, with links to the data.

use super::limits::{MAX_BYTES, MAX_ENTRIES};
use crate::support::text::clip;
use jiff::Timestamp;
use std::fs;
use std::io::{self, Read};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;
use tempfile::TempDir;
use wait_timeout::ChildExt;

const TIME_LIMIT: Duration = Duration::from_secs(60);
const MAX_COMMITS: &str = "--max-count=100000";
const DATA: [&str; 6] = [
    "objects",
    "refs",
    "packed-refs",
    "reftable",
    "shallow",
    "HEAD",
];

pub struct Repository {
    own_folder: TempDir,
}

pub struct Commit {
    pub hash: String,
    /// The committer's, which a rebase or an amendment renews.
    pub time: Timestamp,
}

/// A file of a commit, not yet read.
#[derive(Clone)]
pub struct Committed {
    repository: Arc<Repository>,
    object: String,
    pub size: u64,
}

impl Committed {
    pub fn read(&self) -> Result<Vec<u8>, String> {
        self.repository.git(&["cat-file", "blob", &self.object])
    }
}

pub fn is_repository(folder: &Path) -> bool {
    data_folder(folder).is_some()
}

/// That of a clone or of a bare one. A `.git` that is a link or a file could lead to another
/// student's work, so it makes no repository.
fn data_folder(folder: &Path) -> Option<PathBuf> {
    [folder.join(".git"), folder.to_owned()]
        .into_iter()
        .find(|data| {
            let mut folders = [data.clone(), data.join("objects"), data.join("refs")].into_iter();
            let are_real = folders.all(|path| path.symlink_metadata().is_ok_and(|it| it.is_dir()));
            are_real && data.join("HEAD").is_file()
        })
}

impl Repository {
    pub fn open(folder: &Path) -> Result<Arc<Repository>, String> {
        let data = data_folder(folder).ok_or("it is no git repository")?;
        if data.join("objects/info/alternates").exists() {
            return Err(
                "it borrows objects from another one. Clone it again, with --dissociate".into(),
            );
        }

        let own_folder = TempDir::new().map_err(|cause| cause.to_string())?;
        link_data(&data, own_folder.path()).map_err(|cause| cause.to_string())?;
        let repository = Repository { own_folder };
        repository.state_formats(&data)?;
        Ok(Arc::new(repository))
    }

    /// Of the whole configuration, only the kinds of hash and of reference are carried over.
    fn state_formats(&self, data: &Path) -> Result<(), String> {
        let theirs = data.join("config").to_string_lossy().into_owned();
        let ask = [
            "config",
            "--no-includes",
            "--file",
            &theirs,
            "extensions.objectformat",
        ];

        let mut config = String::from("[core]\nrepositoryformatversion = 1\n[extensions]\n");
        if self
            .git(&ask)
            .is_ok_and(|hash| hash.trim_ascii() == b"sha256")
        {
            config += "objectformat = sha256\n";
        }
        if data.join("reftable").is_dir() {
            config += "refstorage = reftable\n";
        }
        fs::write(self.own_folder.path().join("config"), config).map_err(|it| it.to_string())
    }

    /// The line of first parents from `HEAD`, the newest first. A commit that was merged in later
    /// was not on the branch at its own time.
    pub fn history(&self) -> Result<Vec<Commit>, String> {
        let list = [
            "rev-list",
            "--first-parent",
            "--timestamp",
            MAX_COMMITS,
            "--ignore-missing",
            "HEAD",
            "--",
        ];
        self.commits(&list)
    }

    /// The newest commit that is on some other branch, and not on this one.
    pub fn newest_elsewhere(&self) -> Option<Commit> {
        let list = [
            "rev-list",
            "--timestamp",
            "-1",
            "--branches",
            "--remotes",
            "^HEAD",
            "--",
        ];
        self.commits(&list).ok()?.pop()
    }

    fn commits(&self, list: &[&str]) -> Result<Vec<Commit>, String> {
        let mut commits = Vec::new();
        for line in String::from_utf8_lossy(&self.git(list)?).lines() {
            let (seconds, hash) = line.split_once(' ').unwrap_or_default();
            let time = seconds
                .parse()
                .ok()
                .and_then(|it| Timestamp::from_second(it).ok());
            commits.push(Commit {
                hash: hash.to_owned(),
                time: time.unwrap_or(Timestamp::MAX),
            });
        }
        Ok(commits)
    }

    /// Each path, with its file as it was committed: no filter is applied. A link or a submodule
    /// has none.
    pub fn files(
        self: &Arc<Self>,
        commit: &Commit,
    ) -> Result<Vec<(String, Option<Committed>)>, String> {
        let listing = self.git(&["ls-tree", "-r", "-l", "-z", "--full-tree", &commit.hash])?;
        let mut files = Vec::new();
        for entry in String::from_utf8_lossy(&listing).split_terminator('\0') {
            let (facts, path) = entry.split_once('\t').unwrap_or_default();
            files.push((path.to_owned(), self.file(facts)?));
        }
        if files.len() > MAX_ENTRIES {
            return Err("the commit has more than 500,000 files".into());
        }
        Ok(files)
    }

    fn file(self: &Arc<Self>, facts: &str) -> Result<Option<Committed>, String> {
        let facts: Vec<&str> = facts.split_whitespace().collect();
        let ["100644" | "100755", _, object, size] = facts[..] else {
            return Ok(None);
        };
        let size = size
            .parse()
            .or(Err("it lacks some files. Clone it without --filter"))?;
        let (repository, object) = (self.clone(), object.to_owned());
        Ok(Some(Committed {
            repository,
            object,
            size,
        }))
    }

    /// What it prints.
    fn git(&self, args: &[&str]) -> Result<Vec<u8>, String> {
        let mut command = Command::new("git");
        command
            .args(["--no-replace-objects", "-c", "core.commitGraph=false"])
            .args(args)
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
            .env("GIT_DIR", self.own_folder.path())
            .env("GIT_CONFIG_NOSYSTEM", "1");
        output_of(command)
    }
}

fn link_data(data: &Path, own_folder: &Path) -> io::Result<()> {
    let data = data.canonicalize()?;
    for name in DATA {
        let (theirs, ours) = (data.join(name), own_folder.join(name));
        // git takes a `HEAD` that is a link for the name of a branch.
        if name == "HEAD" {
            io::copy(
                &mut fs::File::open(theirs)?.take(4096),
                &mut fs::File::create(ours)?,
            )?;
        } else if theirs.exists() {
            symlink(theirs, ours)?;
        }
    }
    Ok(())
}

/// Within limits on its time and its length.
fn output_of(mut command: Command) -> Result<Vec<u8>, String> {
    command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command
        .spawn()
        .map_err(|cause| format!("git cannot be run ({cause}). Install it"))?;
    let (stdout, stderr) = (child.stdout.take(), child.stderr.take());

    std::thread::scope(|scope| {
        let printed = scope.spawn(|| start_of(stdout, MAX_BYTES + 1));
        let complaint = scope.spawn(|| start_of(stderr, 1 << 16));
        let status = child.wait_timeout(TIME_LIMIT).ok().flatten();
        let _ = (child.kill(), child.wait());

        let [printed, complaint] = [printed, complaint].map(|it| it.join().unwrap_or_default());
        match status {
            None => Err("git took more than a minute".into()),
            _ if printed.len() as u64 > MAX_BYTES => Err("it is too large to list".into()),
            Some(status) if status.success() => Ok(printed),
            Some(_) => Err(format!("git says: {}", clip(complaint.trim_ascii(), 200))),
        }
    })
}

fn start_of(stream: Option<impl Read>, most: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    if let Some(stream) = stream {
        // A stream that breaks shows in how git ends.
        let _ = stream.take(most).read_to_end(&mut bytes);
    }
    bytes
}
