//! The files that turn a handout into a repository with CI, for GitHub and GitLab.

use super::archive::BINARY;
use crate::language::{BuiltIn, Track};
use crate::store::{Blob, Files};
use std::collections::BTreeSet;

const GITHUB: &str = include_str!("../../../templates/pack/github.yml");
const GITLAB: &str = include_str!("../../../templates/pack/gitlab.yml");
const IGNORED: &str =
    "*.o\n*.a\n*.class\n*.exe\n*.zip\n*.dSYM/\na.out\nfairmark.xml\n__pycache__/\n/target/\n";
const ATTRIBUTES: &str = "/.fairmark/** -text\n/fairmark binary\n";

pub const ADVICE_ON_BINARY: &str = "each student's repository will hold a copy of the fairmark \
    binary. To keep it out, publish the binary, and pack with --binary-url URL";

/// Where a repository's jobs get fairmark.
pub enum Supply {
    /// The repository holds the binary.
    Carried,
    /// They build it from the git repository at this URL.
    Git(String),
    /// They download the binary from this URL.
    Download(String),
}

impl Supply {
    /// The shell command that leaves fairmark in the current folder.
    pub(super) fn command(&self) -> String {
        match self {
            Supply::Carried => "chmod +x fairmark".into(),
            Supply::Git(url) => format!(
                "cargo install --locked --root /tmp/fairmark --git {} fairmark \
                 && cp /tmp/fairmark/bin/fairmark .",
                shlex::try_quote(url).unwrap_or_default()
            ),
            Supply::Download(url) => format!(
                "curl --fail --silent --show-error --location --output fairmark --url {} \
                 && chmod +x fairmark",
                shlex::try_quote(url).unwrap_or_default()
            ),
        }
    }
}

/// `packages` are Debian's names for what the tests need, on one line.
pub fn repository_files(track: &Track, supply: &Supply, packages: &str) -> Files {
    let get_fairmark = yaml_string(&supply.command());
    let toolchain = track
        .language
        .built_in()
        .and_then(|it| it.install_on_gitlab);
    let mut on_gitlab = String::from_iter(toolchain.map(|it| format!("  - {}\n", yaml_string(it))));
    let mut on_github = String::new();
    if !packages.is_empty() {
        let install = format!("apt-get install -y --no-install-recommends {packages}");
        on_gitlab += &format!("  - apt-get update && {install}\n");
        on_github = format!(
            "      - name: Install what the tests need\n        \
             run: sudo apt-get update && sudo {install}\n"
        );
    }

    let github = GITHUB
        .replace("      - @INSTALL@\n", &on_github)
        .replace("@GET@", &get_fairmark);
    let gitlab = GITLAB
        .replace("  - @INSTALL@\n", &on_gitlab)
        .replace("@GET@", &get_fairmark);
    Files::from([
        (".github/workflows/fairmark.yml".into(), Blob::new(github)),
        (".gitlab-ci.yml".into(), Blob::new(gitlab)),
        (".gitignore".into(), Blob::new(gitignore(track, supply))),
        (".gitattributes".into(), Blob::new(ATTRIBUTES)),
    ])
}

fn gitignore(track: &Track, supply: &Supply) -> String {
    let mut lines = String::new();
    for name in program_names(track) {
        lines += &format!("/{name}\n");
    }
    if !matches!(supply, Supply::Carried) {
        lines += "/fairmark\n";
    }

    // A folder may have a program's name, as a Rust module's or a Python package's does.
    format!("{lines}!/*/\n{IGNORED}")
}

/// What a student's own build may leave at the top: `driver1` for `driver1.cpp`, and so on.
fn program_names(track: &Track) -> BTreeSet<&str> {
    let mut names: BTreeSet<&str> = track.programs.keys().map(String::as_str).collect();
    for file in track.patterns().chain(track.provided.keys()) {
        if BuiltIn::of_file(file).is_some() {
            names.extend(file.rsplit_once('.').map(|(stem, _)| stem));
        }
    }

    names.retain(|name| {
        let is_plain = name
            .chars()
            .all(|c| c.is_alphanumeric() || "_-".contains(c));
        is_plain && *name != BINARY && !track.is_handed_in(name) && !track.is_course_file(name)
    });
    names
}

/// A JSON string is a YAML string.
fn yaml_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
